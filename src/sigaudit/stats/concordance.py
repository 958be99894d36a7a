"""Harrell's C and Uno's."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.values import finite_vector
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.concordance import pairs_by_patient
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.messages import InputError
from sigaudit.stats.censoring import Censoring
from sigaudit.stats.intervals import Interval, normal_interval


@dataclass(frozen=True, eq=False)
class Concordance:
    """Pairs of patients whose order of failure is known, by how a risk score orders them.

    `se` and `interval` hold for a score that was fixed before these patients were seen.
    """

    value: float  # NaN if there is no such pair
    se: float
    concordant: int
    discordant: int
    tied: int
    influence: Floats = field(repr=False)

    @property
    def pairs(self) -> int:
        return self.concordant + self.discordant + self.tied

    @property
    def interval(self) -> Interval:
        return normal_interval(self.value, self.se).within(0.0, 1.0)

    def gain_over(self, other: "Concordance") -> Interval:
        """The paired difference between two scores on the same patients."""
        return normal_interval(self.value - other.value, self.se_against(other))

    def se_against(self, other: "Concordance") -> float:
        return float(np.linalg.norm(self.influence - other.influence))


def harrell_c(risk: Floats, outcome: Outcome) -> Concordance:
    sets = outcome.risk_sets()
    return _weighted(risk, sets, np.ones(len(sets.end)))


def uno_c(risk: Floats, outcome: Outcome, horizon: float = math.inf) -> Concordance:
    """Each pair weighs 1 / G² at its event, up to the horizon. `se` takes G as known."""
    sets = outcome.risk_sets()
    times = outcome.time[sets.order[sets.end - 1]]
    return _weighted(risk, sets, (times <= horizon) / Censoring(outcome).just_before(times) ** 2)


def _weighted(risk: Floats, sets: RiskSets, weights: Floats) -> Concordance:
    levels, rank = np.unique(risk[sets.order], return_inverse=True)
    counts = pairs_by_patient(rank, len(levels), sets, weights)
    concordant, discordant, tied = (counts.sum(axis=1) / 2).tolist()
    pairs = concordant + discordant + tied
    influence = np.zeros(len(risk))
    if pairs == 0:
        return Concordance(math.nan, math.nan, 0, 0, 0, influence)
    value = (concordant + tied / 2) / pairs
    influence[sets.order] = (counts[0] + counts[2] / 2 - value * counts.sum(axis=0)) / pairs
    se = float(np.linalg.norm(influence))
    return Concordance(value, se, round(concordant), round(discordant), round(tied), influence)


def concordance(
    risk: ArrayLike,
    time: ArrayLike,
    event: ArrayLike,
    *,
    uno: bool = False,
    at: float | None = None,
) -> Concordance:
    """Harrell's C: how often, of two patients, the one with the higher score has the event first.

    Tied scores count half.

    Parameters
    ----------
    risk
        Each patient's score. Higher means higher hazard.
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".
    uno
        Give Uno's C, which weighs the pairs to undo censoring.
    at
        For Uno's C, count only the events up to this time.

    Returns
    -------
    Concordance
        With `value`, `se`, `interval`, the counts of pairs, and `gain_over(other)`.

    Examples
    --------
    >>> round(sa.concordance([4, 2, 3, 1], [1, 2, 3, 4], [1, 1, 1, 1]).value, 3)
    0.833
    """
    outcome = Outcome.checked(time, event)
    outcome.require_events(purpose="the concordance")
    score = finite_vector(risk, "risk", len(outcome))
    if at is not None and not uno:
        raise InputError("at is the horizon of Uno's C, and needs uno=True.")
    return (
        uno_c(score, outcome, math.inf if at is None else at) if uno else harrell_c(score, outcome)
    )


def pooled_c(folds: Iterable[Concordance]) -> float:
    """Pairs are counted inside folds, since each fold's scores are on a scale of their own."""
    counts = np.array([(fold.concordant + fold.tied / 2, fold.pairs) for fold in folds])
    right, pairs = counts.reshape(-1, 2).sum(axis=0)
    return float(right / pairs) if pairs else np.nan
