"""Whether a fitted estimator predicts a risk or a time. No outcome has a say in that.

scikit-survival marks the estimators that predict a time, but a wrapper hides the mark, and may or
may not reverse the predictions itself. So a wrapper is tried out: the predictions of each survival
estimator inside it are raised in turn, to see which way its own predictions move.
"""

import dataclasses
import inspect
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config

from sigaudit.kernels.arrays import Floats
from sigaudit.recipes.recipe import Recipe

RISK, TIME = 1, -1
# Private to scikit-survival, which has no public way to ask. tests/test_direction.py guards it.
MARK = "_predict_risk_score"
_ROWS = 40  # enough to see a direction, and quick to predict
_ROUNDING = 1e-9


def direction_of(estimator: Any, features: pd.DataFrame) -> int | None:
    """RISK or TIME, which is also the sign that makes a risk. None if it cannot be told."""
    last = _last_step(estimator)
    if (marked := _marked(last)) is not None:
        return marked
    parts = _predictors(last, set())
    if all(_marked(part) != TIME for part in parts):
        return RISK
    with parallel_config(backend="sequential"):  # Other processes could not be watched.
        return _tried_out(partial(estimator.predict, features.iloc[:_ROWS]), parts)


def _tried_out(predict: Callable[[], Any], parts: list[Any]) -> int | None:
    recorded: dict[int, list[Any]] = {id(part): [] for part in parts}

    def recording(part: Any, real: Callable[..., Any], *given: Any, **options: Any) -> Any:
        predicted = real(*given, **options)
        recorded[id(part)].append(np.array(predicted))
        return predicted

    with _intercepted(parts, recording):
        usual = np.array(predict(), np.float64).ravel()
    used = [part for part in parts if recorded[id(part)]]
    if not used:  # It reads their coefficients, perhaps, and could do anything with them.
        return None
    learners = [part for part in used if _is_survival_learner(part)]
    if all(_marked(part) != TIME for part in learners):
        return RISK  # The time was predicted only while fitting, as in choosing genes.

    # Other parts may combine the learners' predictions. One that adds its own is of unknown kind.
    independent = {id(part) for part in used if not _is_survival_learner(part)}

    def effect_of(raised: Any) -> int:
        # The others repeat what they said, so an estimator that only feeds another has no effect.
        answers = {key: deque(calls) for key, calls in recorded.items()}

        def replaying(part: Any, real: Callable[..., Any], *given: Any, **options: Any) -> Any:
            predicted = answers[id(part)].popleft()
            if not _is_survival_learner(part):
                if not np.array_equal(combined := real(*given, **options), predicted):
                    independent.discard(id(part))
                return combined
            predicted = predicted.astype(np.float64)
            if part is raised:
                predicted[::2] += np.ptp(predicted) or 1.0
            return predicted

        with _intercepted(used, replaying):
            return _movement(usual, np.array(predict(), np.float64).ravel())

    votes = [(_marked(part) or RISK, effect_of(part)) for part in learners]
    if independent and any(kind == TIME and effect for kind, effect in votes):
        return None
    directions = {kind * effect for kind, effect in votes if effect}
    return directions.pop() if len(directions) == 1 else None


def _movement(before: Floats, after: Floats) -> int:
    """Of the rows that were raised against the rest, since a wrapper may centre or rank them."""
    change = after - before
    contrast = change[::2].mean() - change[1::2].mean()
    return int(np.sign(contrast)) if abs(contrast) > _ROUNDING * np.abs(change).max() else 0


@contextmanager
def _intercepted(parts: list[Any], stand_in: Callable[..., Any]) -> Iterator[None]:
    with ExitStack() as restore:
        for part in parts:
            attributes, real = vars(part), part.predict
            if "predict" in attributes:
                restore.callback(attributes.__setitem__, "predict", real)
            else:
                restore.callback(attributes.pop, "predict")
            attributes["predict"] = partial(stand_in, part, real)
        yield


def _predictors(value: Any, seen: set[int]) -> list[Any]:
    """The estimators in `value`, without the wrappers around those that predict a time."""
    value = _last_step(value)
    if id(value) in seen or isinstance(value, type):
        return []
    seen.add(id(value))
    if _marked(value) is not None:
        return [value]
    inside = [part for content in _contents(value) for part in _predictors(content, seen)]
    hides_a_time = any(_marked(part) == TIME for part in inside)
    can_be_watched = hasattr(value, "__dict__") and hasattr(value, "predict")
    if can_be_watched and not hides_a_time and (not inside or _is_survival_learner(value)):
        return [value]
    return inside


def _contents(value: Any) -> list[Any]:
    if isinstance(value, dict):
        contents = list(value.values())
    elif isinstance(value, list | tuple):
        contents = list(value)
    elif isinstance(value, np.ndarray):
        contents = list(value.flat) if value.dtype == object else []
    elif (
        hasattr(value, "fit")
        or hasattr(value, "predict")
        or isinstance(value, SimpleNamespace)
        or dataclasses.is_dataclass(value)
    ):
        contents = list(getattr(value, "__dict__", {}).values())
    else:
        contents = []
    return [content for content in contents if not isinstance(content, str | int | float | None)]


def _last_step(estimator: Any) -> Any:
    while _is_pipeline(estimator) and type(estimator).__module__.startswith("sklearn."):
        estimator = estimator.steps[-1][1]
    return estimator


def _is_pipeline(value: Any) -> bool:
    pipelines = sys.modules.get("sklearn.pipeline")
    return pipelines is not None and isinstance(value, pipelines.Pipeline)


def _marked(value: Any) -> int | None:
    # A mark that is only passed on from inside, by __getattr__ or a pipeline, proves nothing.
    mark = inspect.getattr_static(value, MARK, None)
    if mark is None or (_is_pipeline(value) and not isinstance(mark, bool)):
        return None
    return RISK if getattr(value, MARK, True) else TIME


def _is_survival_learner(value: Any) -> bool:
    """Whether it learns its own direction from the outcome, as a mere average does not."""
    base = sys.modules.get("sksurv.base")
    from_sksurv = base is not None and isinstance(value, base.SurvivalAnalysisMixin)
    return from_sksurv or isinstance(value, Recipe) or _marked(value) is not None
