"""Kaplan–Meier curves, the log-rank test and cut-points."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.logrank import logrank_z
from sigaudit.messages import InputError
from sigaudit.stats.cox import two_sided_p

SMALLEST_GROUP = 0.1
_MOST_CUTS = 1000


@dataclass(frozen=True, eq=False)
class KaplanMeier:
    """The curve just after each distinct time, with Greenwood's standard error."""

    time: Floats
    survival: Floats
    se: Floats = field(repr=False)
    at_risk: Ints = field(repr=False)
    events: Ints = field(repr=False)

    def at_risk_at(self, times: ArrayLike) -> Ints:
        return np.append(self.at_risk, 0)[np.searchsorted(self.time, np.asarray(times))]


def survival_curve(outcome: Outcome) -> KaplanMeier:
    time, position, leaving = np.unique(outcome.time, return_inverse=True, return_counts=True)
    events = np.bincount(position[outcome.event], minlength=len(time))
    at_risk = np.cumsum(leaving[::-1])[::-1]
    survival = np.cumprod(1.0 - events / at_risk, dtype=np.float64)
    greenwood = np.cumsum(events / at_risk / np.maximum(at_risk - events, 1))
    se = np.where(survival > 0, survival * np.sqrt(greenwood), np.nan)
    return KaplanMeier(time, survival, se, at_risk, events)


def kaplan_meier(time: ArrayLike, event: ArrayLike) -> KaplanMeier:
    """The Kaplan–Meier estimate of survival.

    Parameters
    ----------
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".

    Returns
    -------
    KaplanMeier
        With `time`, `survival`, `se` and `at_risk`.

    Examples
    --------
    >>> sa.kaplan_meier([1, 2, 3, 4], [1, 1, 1, 1]).survival
    array([0.75, 0.5 , 0.25, 0.  ])
    """
    return survival_curve(Outcome.checked(time, event))


@dataclass(frozen=True)
class LogRank:
    """`z` is positive when the second group, in sorted order, has the higher hazard."""

    z: float

    @property
    def chi2(self) -> float:
        return self.z**2

    @property
    def p(self) -> float:
        return float(two_sided_p(self.z))


def compare_groups(high_risk: Flags, outcome: Outcome) -> LogRank:
    sets = outcome.risk_sets()
    z = logrank_z(high_risk[sets.order].astype(np.float64), np.array([0.5]), sets)
    return LogRank(float(z[0]))


def logrank(group: ArrayLike, time: ArrayLike, event: ArrayLike) -> LogRank:
    """The log-rank test of two groups.

    Parameters
    ----------
    group
        Each patient's group. There must be two.
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".

    Returns
    -------
    LogRank
        With `z`, `chi2` and `p`.

    Examples
    --------
    >>> round(sa.logrank(["a", "a", "b", "b"], [1, 2, 3, 4], [1, 1, 1, 1]).chi2, 2)
    2.88
    """
    outcome = Outcome.checked(time, event)
    outcome.require_events(purpose="the log-rank test")
    code, labels = pd.factorize(np.asarray(group).ravel(), sort=True)
    if len(labels) != 2 or len(code) != len(outcome) or code.min() < 0:
        raise InputError(
            f"group must put each of the {len(outcome):,} patients in one of two groups."
        )
    return compare_groups(code == 1, outcome)


def best_cutpoint(score: Floats, outcome: Outcome) -> float:
    """The cut with the largest log-rank statistic that leaves a tenth of patients on each side."""
    values, counts = np.unique(score, return_counts=True)
    below = np.cumsum(counts)[:-1]
    allowed = np.minimum(below, len(score) - below) >= SMALLEST_GROUP * len(score)
    cuts = ((values[:-1] + values[1:]) / 2)[allowed]
    if len(cuts) == 0:
        return float(np.median(score))
    cuts = np.ascontiguousarray(cuts[:: -(-len(cuts) // _MOST_CUTS)])
    sets = outcome.risk_sets()
    return float(cuts[np.argmax(logrank_z(score[sets.order], cuts, sets))])
