"""Whether a fitted estimator predicts a risk or a time. No outcome has a say in that.

scikit-survival marks the estimators that predict a time, but a wrapper hides the mark, and may or
may not reverse the predictions itself. So a wrapper is tried out: the predictions of each survival
estimator inside it are raised in turn, to see which way its own predictions move.
"""

import gc
import inspect
import logging
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config

from sigaudit.kernels.arrays import Floats
from sigaudit.recipes.recipe import Recipe

RISK, TIME = 1, -1
# Private to scikit-survival, which has no public way to ask. test_direction.py guards it.
MARK = "_predict_risk_score"
_ROWS = 40  # enough to see a direction, and quick to predict
_ROUNDING = 1e-9
# These lead to the rest of the program, and so to estimators that are no part of the wrapper.
_SHARED = (type, ModuleType, FrameType, logging.Logger)


def direction_of(estimator: Any, features: pd.DataFrame) -> int | None:
    """RISK or TIME, which is also the sign that makes a risk. None if it cannot be told."""
    last = _last_step(estimator)
    parts = _predictors(last, set())
    if any(map(_inherits_a_doubtful_mark, parts)):
        return None
    if (marked := _marked(last)) is not None:
        return marked
    if all(_marked(part) != TIME for part in parts):
        return RISK
    with parallel_config(backend="sequential"):  # Other processes could not be watched.
        return _tried_out(estimator, features.iloc[:_ROWS], parts)


def _tried_out(estimator: Any, features: pd.DataFrame, parts: list[Any]) -> int | None:
    def predict(rows: pd.DataFrame = features) -> Floats:
        return np.array(estimator.predict(rows), np.float64).ravel()

    recorded: dict[int, list[Any]] = {id(part): [] for part in parts}

    def recording(part: Any, real: Callable[..., Any], *given: Any, **options: Any) -> Any:
        predicted = real(*given, **options)
        recorded[id(part)].append(np.array(predicted))
        return predicted

    with _intercepted(parts, recording):
        usual = predict()
    used = [part for part in parts if recorded[id(part)]]

    # If its parts say the same of other patients, so must the wrapper. Otherwise it goes round
    # them, as by reading their coefficients, and could do anything with those.
    repeats = {key: deque(calls) for key, calls in recorded.items()}
    with _intercepted(used, lambda part, *_, **__: repeats[id(part)].popleft().copy()):
        if not used or not np.allclose(predict(features.iloc[::-1]), usual, _ROUNDING, 0, True):
            return None

    # Other parts may combine the learners' predictions. One that adds its own is of unknown kind.
    learners = [part for part in used if _is_survival_learner(part)] or used
    others = {id(part) for part in used} - {id(part) for part in learners}
    independent = set(others)

    def effect_of(raised: Any) -> int:
        # The others repeat what they said, so an estimator that only feeds another has no effect.
        answers = {key: deque(calls) for key, calls in recorded.items()}

        def replaying(part: Any, real: Callable[..., Any], *given: Any, **options: Any) -> Any:
            predicted = answers[id(part)].popleft()
            if id(part) in others:
                if not np.array_equal(combined := real(*given, **options), predicted):
                    independent.discard(id(part))
                return combined
            predicted = predicted.astype(np.float64)
            if part is raised:
                predicted[::2] += np.ptp(predicted) or 1.0
            return predicted

        with _intercepted(used, replaying):
            return _movement(usual, predict())

    votes = [(_marked(part) or RISK, effect_of(part)) for part in learners]
    if independent and any(effect and TIME in (kind, effect) for kind, effect in votes):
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
    if id(value) in seen or isinstance(value, _SHARED):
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
    """All that it holds: attributes, items, a method's object, a partial's arguments, a closure."""
    if isinstance(value, np.ndarray):
        contents = list(value.flat) if value.dtype == object else []
    elif isinstance(value, FunctionType):  # Not its globals.
        contents = [value.__closure__, value.__defaults__, value.__kwdefaults__]
    else:
        contents = gc.get_referents(value)
    return [content for content in contents if not isinstance(content, str | int | float | None)]


def _last_step(estimator: Any) -> Any:
    while _is_pipeline(estimator) and type(estimator).__module__.startswith("sklearn."):
        estimator = estimator.steps[-1][1]
    return estimator


def _is_pipeline(value: Any) -> bool:
    pipelines = sys.modules.get("sklearn.pipeline")
    return pipelines is not None and isinstance(value, pipelines.Pipeline)


def _marked(value: Any) -> int | None:
    if isinstance(value, Recipe):
        return RISK
    # A mark that is only passed on from inside, by __getattr__ or a pipeline, proves nothing.
    mark = inspect.getattr_static(value, MARK, None)
    if mark is None or (_is_pipeline(value) and not isinstance(mark, bool)):
        return None
    return RISK if getattr(value, MARK, True) else TIME


def _inherits_a_doubtful_mark(value: Any) -> bool:
    """scikit-survival's mark speaks of its own `predict`, which a subclass may have reversed."""

    def is_from_sksurv(name: str) -> bool:
        owners = (kind.__module__ for kind in type(value).__mro__ if name in vars(kind))
        return next(owners, "").startswith("sksurv.") and name not in vars(value)

    return _marked(value) == TIME and is_from_sksurv(MARK) and not is_from_sksurv("predict")


def _is_survival_learner(value: Any) -> bool:
    """Whether it learns its own direction from the outcome, as a mere average does not."""
    base = sys.modules.get("sksurv.base")
    from_sksurv = base is not None and isinstance(value, base.SurvivalAnalysisMixin)
    return from_sksurv or _marked(value) is not None
