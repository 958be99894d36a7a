"""Other people's survival estimators, through scikit-learn's public interface."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, RebuildError
from sigaudit.recipes.signature import as_patients


@contextmanager
def own_code(label: str, seed: int) -> Iterator[None]:
    """Seed the global generators for the code inside, and report its crash in its own words."""
    states = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    random.seed(seed)
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise RebuildError(f"{label} failed: {type(error).__name__}: {error}") from error
    finally:
        np.random.set_state(states[0])  # noqa: NPY002
        random.setstate(states[1])


def new_seed(rng: np.random.Generator) -> int:
    """One that R, NumPy's old interface and scikit-learn all accept."""
    return int(rng.integers(2**31 - 1))


def is_estimator(candidate: object) -> bool:
    methods = all(hasattr(candidate, name) for name in ("fit", "predict", "get_params"))
    return methods and not isinstance(candidate, type)


def survival_forest() -> Any:
    if find_spec("sksurv") is None:
        raise InputError("The forest needs scikit-survival: install sigaudit's 'forest' extra.")
    from sksurv.ensemble import RandomSurvivalForest

    return RandomSurvivalForest(200, min_samples_leaf=7, oob_score=True, low_memory=True)


def fitted_copy(estimator: Any, features: pd.DataFrame, outcome: Outcome, seed: int) -> Any:
    from sklearn.base import clone

    y = np.empty(len(outcome), [("event", np.bool_), ("time", np.float64)])
    y["event"], y["time"] = outcome.event, outcome.time
    with own_code(type(estimator).__name__, seed):
        copy = clone(estimator)
        settings = copy.get_params().items()
        copy.set_params(
            **{k: seed for k, v in settings if k.endswith("random_state") and v is None}
        )
        copy.fit(features, y)
    return copy


def predicted_risk(estimator: Any, features: pd.DataFrame) -> Floats:
    with own_code(type(estimator).__name__, 0):
        predicted = np.asarray(estimator.predict(features), np.float64)
    last = estimator
    while hasattr(last, "best_estimator_") or isinstance(getattr(last, "steps", None), list):
        last = last.best_estimator_ if hasattr(last, "best_estimator_") else last.steps[-1][1]
    # scikit-survival marks in this way the few estimators that predict a time, not a risk.
    return predicted if getattr(last, "_predict_risk_score", True) else -predicted


@dataclass(frozen=True, eq=False)
class Learnt:
    """A fitted estimator, and the way from patients to its columns."""

    estimator: Any
    features: Callable[[Patients], pd.DataFrame]

    def risk(self, patients: Patients | Cohort) -> Floats:
        return predicted_risk(self.estimator, self.features(as_patients(patients)))
