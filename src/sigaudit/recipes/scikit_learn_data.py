"""`X` and `y`, as scikit-learn and scikit-survival pass them.

The messages use scikit-learn's wording, which its users know and its checks look for. Its own
validation is not called, so that a recipe can be fitted to `X` and `y` without it.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

from sigaudit.cohort.outcome import Outcome
from sigaudit.messages import InputError

_MOST_NAMES_LISTED = 5


def expression_of(x: ArrayLike) -> ArrayLike:
    """`X` as a cohort takes it, which checks the rest."""
    if issparse(x):
        raise InputError("X is sparse, which is not supported. Pass X.toarray().")
    if isinstance(x, pd.DataFrame):
        # scikit-learn goes by position, and a bootstrap sample repeats its row labels.
        return x.reset_index(drop=True)
    if isinstance(x, np.ndarray) and np.iscomplexobj(x):
        raise InputError("Complex data not supported.")
    return x


def outcome_of(y: object) -> Outcome:
    expected = "fit() takes a Cohort, or X and a structured array y of (event as bool, time)."
    if y is None:
        raise InputError(f"{expected} X requires y to be passed, but the target y is None.")
    records = np.asarray(y)
    fields = records.dtype.names or ()
    if len(fields) != 2 or records[fields[0]].dtype != bool:
        raise InputError(expected)
    return Outcome.checked(time=records[fields[1]], event=records[fields[0]])


def feature_names(x: ArrayLike) -> NDArray[np.object_] | None:
    """Column labels count as names only if all of them are text."""
    if isinstance(x, pd.DataFrame) and all(isinstance(label, str) for label in x.columns):
        return np.asarray(x.columns, dtype=object)
    return None


def check_features(fitted: Any, names: NDArray[np.object_] | None, count: int) -> None:
    """Refuse columns other than those that the estimator was fitted to."""
    estimator, expected = type(fitted).__name__, getattr(fitted, "feature_names_in_", None)
    if names is not None and expected is not None and not np.array_equal(names, expected):
        unseen = _listed("unseen at fit time", set(names) - set(expected))
        missing = _listed("seen at fit time, yet now missing", set(expected) - set(names))
        reason = (
            unseen + missing or "Feature names must be in the same order as they were in fit.\n"
        )
        raise InputError(
            f"The feature names should match those that were passed during fit.\n{reason}"
        )
    if count != fitted.n_features_in_:
        raise InputError(
            f"X has {count} features, but {estimator} is expecting {fitted.n_features_in_} "
            "features as input."
        )
    if (names is None) != (expected is None):
        warnings.warn(
            "X has feature names in only one of fit and predict, so columns are taken by position.",
            stacklevel=3,
        )


def _listed(heading: str, names: set[str]) -> str:
    if not names:
        return ""
    shown = sorted(names)[:_MOST_NAMES_LISTED]
    if len(names) > len(shown):
        shown.append("...")
    return f"Feature names {heading}:\n" + "".join(f"- {name}\n" for name in shown)
