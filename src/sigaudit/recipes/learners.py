"""Run the user's code and other packages' survival estimators, with seeds and time limits."""

import errno
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Patients
from sigaudit.interrupts import never_swallowed
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, MachineError, RebuildError, mention
from sigaudit.recipes.direction import MARK, direction_of
from sigaudit.recipes.signature import as_patients
from sigaudit.recipes.time_limit import time_limit

_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


@contextmanager
def own_code(label: str, seed: int, timeout: float | None = None) -> Iterator[None]:
    """Seed the global generators for the code inside, and report its crash in its own words."""
    with _same_working_folder(), _seeded(seed), never_swallowed(), time_limit(label, timeout):
        try:
            yield
        except (MemoryError, MachineError):
            raise
        except ModuleNotFoundError as error:
            # A missing module is the machine's fault, so it must not count as a failed trial.
            raise MachineError(
                f"{label} failed: ModuleNotFoundError: {error}. Install it wherever the code "
                "runs. A module of your own reaches a cluster if it is imported at the top."
            ) from error
        except (Exception, SystemExit) as error:
            if isinstance(error, OSError) and error.errno in _SHORTAGES:
                raise MachineError(
                    f"{label} was stopped by the machine: {error}. Make room or lower "
                    f"{mention('jobs')}, and run it again."
                ) from error
            raise RebuildError(f"{label} failed: {type(error).__name__}: {error}") from error


@contextmanager
def _same_working_folder() -> Iterator[None]:
    """Code that changed it for good would send the result to another place."""
    with ExitStack() as stack:
        with suppress(OSError):  # A worker can outlive the folder that it was started in.
            stack.enter_context(chdir("."))
        yield


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
    try:
        np.random.seed(seed)  # noqa: NPY002
        random.seed(seed)
        yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)


def new_seed(rng: np.random.Generator) -> int:
    """Draw a seed that R, NumPy's old interface and scikit-learn all accept."""
    return int(rng.integers(2**31 - 1))


def survival_forest() -> Any:
    if find_spec("sksurv") is None:
        raise InputError("The forest needs scikit-survival: install sigaudit's 'forest' extra.")
    from sksurv.ensemble import RandomSurvivalForest

    return RandomSurvivalForest(
        n_estimators=200, min_samples_leaf=7, oob_score=True, low_memory=True
    )


@dataclass(frozen=True, eq=False)
class Fitted:
    """A fitted estimator. Its predictions times `sign` are risks, and `timeout` limits a call."""

    estimator: Any
    sign: int
    timeout: float | None


def fitted_copy(
    estimator: Any,
    features: pd.DataFrame,
    outcome: Outcome,
    seed: int,
    timeout: float | None = None,
) -> Fitted:
    from sklearn.base import clone

    name = type(estimator).__name__
    y = np.empty(len(outcome), [("event", np.bool_), ("time", np.float64)])
    y["event"], y["time"] = outcome.event, outcome.time
    with own_code(name, seed, timeout):
        copy = clone(estimator)
        unseeded = [
            parameter
            for parameter, value in copy.get_params().items()
            if parameter.endswith("random_state") and value is None
        ]
        copy.set_params(**dict.fromkeys(unseeded, seed))
        copy.fit(features, y)
        sign = direction_of(copy, features)
    if sign is None:
        raise InputError(
            f"Cannot tell whether {name} predicts a risk or a time. It holds or extends an "
            "estimator that predicts a time, and mixes that with risks, does not pass its "
            "predictions on, or replaces its predict(). Use estimators of one kind, or give your "
            f"class the attribute {MARK}: True if higher predictions mean higher hazard, and "
            "False if they mean longer survival."
        )
    return Fitted(copy, sign, timeout)


def predicted_risk(fitted: Fitted, features: pd.DataFrame) -> Floats:
    with own_code(type(fitted.estimator).__name__, 0, fitted.timeout):
        return fitted.sign * np.asarray(fitted.estimator.predict(features), np.float64)


@dataclass(frozen=True, eq=False)
class Learnt:
    """A fitted estimator as a model. `features` makes its input table from any patients."""

    fitted: Fitted
    features: Callable[[Patients], pd.DataFrame]

    @property
    def estimator(self) -> Any:
        return self.fitted.estimator

    def risk(self, patients: Patients | Cohort) -> Floats:
        return predicted_risk(self.fitted, self.features(as_patients(patients)))
