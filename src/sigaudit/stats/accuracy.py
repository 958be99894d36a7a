"""How well the event by one time is predicted: AUC, Brier score and net benefit."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.values import finite_vector
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.messages import InputError
from sigaudit.stats.censoring import Horizon
from sigaudit.stats.intervals import Interval, normal_interval


@dataclass(frozen=True, eq=False)
class Accuracy:
    """`se` and `interval` hold for predictions that were fixed before these patients were seen."""

    value: float
    pull: Floats = field(repr=False)
    horizon: Horizon = field(repr=False)

    @property
    def se(self) -> float:
        return self.horizon.standard_error(self.pull)

    @property
    def interval(self) -> Interval:
        return normal_interval(self.value, self.se).within(0.0, 1.0)

    def gain_over(self, other: "Accuracy") -> Interval:
        """The paired difference on the same patients."""
        se = self.horizon.standard_error(self.pull - other.pull)
        return normal_interval(self.value - other.value, se)


def ordered_pairs(risk: Floats, cases: Floats, controls: Floats) -> Floats:
    """For each patient, the weight of their case-control pairs that the score orders rightly."""
    rank = np.unique(risk, return_inverse=True)[1]
    case_at, control_at = np.bincount(rank, cases), np.bincount(rank, controls)
    below = np.cumsum(control_at) - control_at / 2
    above = case_at.sum() - np.cumsum(case_at) + case_at / 2
    right: Floats = cases * below[rank] + controls * above[rank]
    return right


def time_auc(risk: Floats, horizon: Horizon) -> Accuracy:
    cases, controls = horizon.weight * horizon.case, horizon.weight * horizon.control
    if not (pairs := float(cases.sum() * controls.sum())):
        return Accuracy(math.nan, np.zeros(len(risk)), horizon)
    right = ordered_pairs(risk, cases, controls) / pairs
    value = min(float(right.sum()) / 2, 1.0)
    return Accuracy(
        value, right - value * (cases / cases.sum() + controls / controls.sum()), horizon
    )


def _mean(values: Floats, horizon: Horizon) -> Accuracy:
    share = horizon.weight / horizon.weight.sum()
    value = float(share @ values)
    return Accuracy(value, share * (values - value), horizon)


def brier_score(survival: Floats, horizon: Horizon) -> Accuracy:
    return _mean(np.where(horizon.control, 1 - survival, survival) ** 2, horizon)


def event_share(horizon: Horizon) -> Accuracy:
    """This equals 1 less the Kaplan–Meier curve."""
    return _mean(horizon.case.astype(np.float64), horizon)


def net_benefit(treated: Flags, threshold: float, horizon: Horizon) -> Interval:
    """Events among the treated, less the others treated at the odds of the threshold."""
    found = _mean(np.where(horizon.case, 1.0, -threshold / (1 - threshold)) * treated, horizon)
    return normal_interval(found.value, found.se)


def checked_horizon(outcome: Outcome, at: float) -> Horizon:
    horizon = Horizon(outcome, float(at))
    if not horizon.case.any() or not horizon.control.any():
        lacking = "has had the event" if horizon.control.any() else "is still followed"
        raise InputError(f"At the time {at:g} no patient {lacking}. Choose another.")
    return horizon


def usual_time(outcomes: list[Outcome], unit: str | None, limit: float = math.inf) -> float:
    """A round time by which most events have happened, with a fifth of the patients followed."""
    latest = min(
        float(min(np.quantile(one.time[one.event], 0.75), np.quantile(one.time, 0.8)))
        for one in outcomes
        if one.events
    )
    latest = min(latest, limit)
    first = max(float(one.time[one.event].min()) for one in outcomes if one.events)
    year = {"days": 365.0, "weeks": 52.0, "months": 12.0}.get(unit or "", 1.0)
    year = year if latest >= year else 1.0
    step = year * 10.0 ** math.floor(math.log10(latest / year)) if latest > 0 else 1.0
    return max(round(math.floor(latest / step) * step, 12), first)


def auc(risk: ArrayLike, time: ArrayLike, event: ArrayLike, *, at: float) -> Accuracy:
    """How often a patient with the event by `at` has a higher score than one without it.

    Parameters
    ----------
    risk
        Each patient's score. Higher means higher hazard.
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".
    at
        The time at which patients are compared.

    Returns
    -------
    Accuracy
        With `value`, `se`, `interval`, and `gain_over(other)` to compare two scores of the same
        patients.

    Examples
    --------
    >>> sa.auc([4, 2, 3, 1], [1, 2, 3, 4], [1, 1, 1, 1], at=2.5).value
    0.75
    """
    outcome = Outcome.checked(time, event)
    return time_auc(finite_vector(risk, "risk", len(outcome)), checked_horizon(outcome, at))


def brier(survival: ArrayLike, time: ArrayLike, event: ArrayLike, *, at: float) -> Accuracy:
    """The mean squared error of the predicted chances of being free of the event at `at`.

    Parameters
    ----------
    survival
        Each patient's predicted chance, from 0 to 1.
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".
    at
        The time that the chances are for.

    Returns
    -------
    Accuracy
        With `value`, `se`, `interval`, and `gain_over(other)` to compare two scores of the same
        patients.

    Examples
    --------
    >>> sa.brier([0.5, 0.5, 0.5, 0.5], [1, 2, 3, 4], [1, 1, 1, 1], at=2.5).value
    0.25
    """
    outcome = Outcome.checked(time, event)
    chances = finite_vector(survival, "survival", len(outcome))
    if chances.min() < 0 or chances.max() > 1:
        raise InputError("survival must hold probabilities, from 0 to 1.")
    return brier_score(chances, checked_horizon(outcome, at))
