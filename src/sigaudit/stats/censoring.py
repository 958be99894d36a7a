"""Weights that let the patients who were followed stand in for those who were censored."""

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats


class Censoring:
    """The Kaplan–Meier curve of censoring, G. Where the two tie, an event comes first."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.times, self.place, leaving = np.unique(
            outcome.time, return_inverse=True, return_counts=True
        )
        censored = np.bincount(self.place[~outcome.event], minlength=len(leaving))
        self.staying = len(outcome) - np.cumsum(leaving)
        self.hazard = censored / np.maximum(self.staying + censored, 1)
        self.before = np.concatenate(([1.0], np.cumprod(1.0 - self.hazard)))

    def just_before(self, times: Floats) -> Floats:
        return self.before[np.searchsorted(self.times, times)]


class Horizon:
    """Who has had the event by the time `at`, and who is known not to have.

    A patient censored at that very time counts as free of it. One censored earlier has weight 0.
    """

    def __init__(self, outcome: Outcome, at: float) -> None:
        self.at, self.censoring = at, Censoring(outcome)
        self.case = outcome.event & (outcome.time <= at)
        self.control = ~self.case & (outcome.time >= at)
        # How many of the distinct times lie before the moment that each patient's fate was known.
        self._steps = np.minimum(self.censoring.place, np.searchsorted(self.censoring.times, at))
        followed = self.censoring.before[self._steps]
        self.weight = np.where(self.case | self.control, 1.0 / followed, 0.0)

    def standard_error(self, pull: Floats) -> float:
        """From a statistic's derivative in each patient's log weight, and allowing for G."""
        curve, size = self.censoring, len(self.censoring.times)
        later = pull.sum() - np.cumsum(np.bincount(self._steps, pull, size + 1))[:size]
        each = later / np.maximum(curve.staying, 1)
        exposure = np.cumsum(each * curve.hazard)
        own = np.where(curve.outcome.event, (each * curve.hazard)[curve.place], each[curve.place])
        return float(np.linalg.norm(pull + own - exposure[curve.place]))
