"""The hazard over time of a patient whose score is 0."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sigaudit.cohort.covariates import level_key
from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.rounding import round_step, significant
from sigaudit.stats.cox import hazard_increments

# Nothing that is published rests on fewer patients, or on fewer events, than this.
FEWEST_TO_PUBLISH = 5
# A group needs this many events, which give four points, for a baseline of its own shape.
_FEWEST_FOR_A_SHAPE = 4 * FEWEST_TO_PUBLISH
# A published baseline is this coarse, so that it shows no patient's own time or score.
_MOST_ROUND_TIMES = 60
_HAZARD_DIGITS = 3
# The exponential of a larger number would overflow. Terms of a sum are held well below that.
LARGEST_EXPONENT = 700.0
_LARGEST_EXPONENT_IN_A_SUM = 50.0


@dataclass(frozen=True, eq=False)
class Baseline:
    """The cumulative `hazard` at some `times`.

    As fitted, it steps up at each event time, and `events` counts the events there. Once rounded it
    runs straight from each time to the next, and `events` is None. After `followed_until` only a
    few patients are left, and each step is large and says little.
    """

    times: Floats = field(default_factory=lambda: np.empty(0))
    hazard: Floats = field(default_factory=lambda: np.empty(0))
    events: Ints | None = None
    followed_until: float = math.inf

    @property
    def reach(self) -> float:
        """The last time for which the hazard is known."""
        return float(self.times.max(initial=-np.inf))

    def at(self, times: ArrayLike) -> Floats:
        """The cumulative hazard at these times. Beyond `reach` it stays at its last value."""
        times, hazard = np.asarray(times, np.float64), np.append(0.0, self.hazard)
        if self.events is None:
            from_zero = np.append(np.nextafter(0, -1), self.times)
            return np.asarray(np.interp(times, from_zero, hazard))
        return hazard.take(np.searchsorted(self.times, times, "right"))

    def rounded(self) -> "Baseline":
        """A copy that can be published: it has round times, with several events between them.

        The steps as fitted give away each event's time, and their heights that patient's score.
        """
        if self.events is None:
            return self
        end = min(self.reach, self.followed_until)
        if self.well_followed_events < FEWEST_TO_PUBLISH or end <= 0:
            return Baseline()
        step = round_step(end / _MOST_ROUND_TIMES)
        grid = significant(np.arange(math.ceil(end / step) + 1) * step, 12)
        grid[-1] = max(grid[-1], end)  # They may differ in the last bit.
        counts = np.append(0, np.cumsum(self.events))[np.searchsorted(self.times, grid, "right")]
        kept, counted = [], 0
        for time, count in zip(grid[:-1], counts[:-1], strict=True):
            if min(count - counted, counts[-1] - count) >= FEWEST_TO_PUBLISH:
                kept.append(time)
                counted = count
        times = np.array([*kept, grid[-1]])
        return Baseline(times, significant(self.at(times), _HAZARD_DIGITS))

    @property
    def well_followed_events(self) -> int:
        """Before rounding, the number of events while several patients were still followed."""
        assert self.events is not None
        return int(self.events[self.times <= self.followed_until].sum())


@dataclass(frozen=True, eq=False)
class Baselines:
    """The baseline of all the training patients together and, if they had groups, of each."""

    overall: Baseline = field(default_factory=Baseline)
    by_group: dict[str, Baseline] = field(default_factory=dict)

    def of(self, group: str | None) -> Baseline:
        if group is None:
            return self.overall
        key = level_key(group)
        matches = (baseline for name, baseline in self.by_group.items() if level_key(name) == key)
        return next(matches, self.overall)

    def rounded(self) -> Self:
        by_group = {name: baseline.rounded() for name, baseline in self.by_group.items()}
        return type(self)(self.overall.rounded(), by_group)

    def in_other_unit(self, factor: float) -> Self:
        def scaled(baseline: Baseline) -> Baseline:
            return replace(
                baseline,
                times=baseline.times * factor,
                followed_until=baseline.followed_until * factor,
            )

        by_group = {name: scaled(baseline) for name, baseline in self.by_group.items()}
        return type(self)(scaled(self.overall), by_group)


def estimate_baselines(
    log_hazard: Floats, outcome: Outcome, ties: Ties, sets: RiskSets | None = None
) -> Baselines:
    """Breslow's estimate, or Efron's. Pass the outcome's risk `sets` if they are at hand."""
    if sets is None or outcome.group is not None:
        sets = Outcome(outcome.time, outcome.event).risk_sets(ties)
    overall, by_group = _fitted(log_hazard, outcome, sets), {}
    for rows in [] if outcome.group is None else outcome.by_group():
        members = outcome.take(rows)
        name = (members.group_labels or [""])[0]
        if len(members) < FEWEST_TO_PUBLISH:  # It shares the overall baseline.
            continue
        by_group[name] = _fitted(log_hazard[rows], members, members.risk_sets(ties))
        if by_group[name].well_followed_events < _FEWEST_FOR_A_SHAPE:
            # So few events give a level but no shape, so the overall baseline is scaled by observed
            # over expected events. Adding a half to each keeps that ratio above 0.
            relative_hazard = np.exp(np.minimum(log_hazard[rows], _LARGEST_EXPONENT_IN_A_SUM))
            expected = overall.at(members.time) @ relative_hazard
            level = (members.events + 0.5) / (expected + 0.5)
            by_group[name] = replace(overall, hazard=overall.hazard * level)
    return Baselines(overall, by_group)


def _fitted(log_hazard: Floats, outcome: Outcome, sets: RiskSets) -> Baseline:
    rows, increments = hazard_increments(log_hazard, sets)
    followed_until = float(np.sort(outcome.time)[-FEWEST_TO_PUBLISH:][0])
    return Baseline(outcome.time[rows], np.cumsum(increments), sets.deaths[::-1], followed_until)


def survival_from(cumulative_hazard: Floats, log_hazard: Floats) -> Floats:
    """Patients × times, from a baseline's values at those times."""
    with np.errstate(over="ignore"):
        return np.exp(
            -cumulative_hazard * np.exp(np.minimum(log_hazard, LARGEST_EXPONENT))[:, None]
        )
