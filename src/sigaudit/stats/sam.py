"""Significance analysis of microarrays, for survival (docs/methods.md, "SAM")."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.shuffled_scores import shuffled_scores
from sigaudit.stats.cox import evaluate
from sigaudit.stats.genes import GeneSurvey

_DELTAS = 50
_FEWEST_FOR_SEARCH = 500


class Scorer:
    """The usable genes' scores, for the real outcomes and for shuffled ones."""

    def __init__(self, survey: GeneSurvey, outcome: Outcome) -> None:
        self.survey, self.genes = survey, np.flatnonzero(survey.usable)
        self._strata = [_stratum(outcome, rows) for rows in outcome.by_group()]
        score, sd = (part[0] for part in self._parts(np.arange(len(outcome))[None]))
        self.fudge = fudge_factor(score, sd)
        self.observed: Floats = score / (sd + self.fudge)

    def sorted_scores(self, shuffles: Ints) -> Floats:
        """Shuffles × genes. Outcome i goes to the patient `shuffles[., i]`."""
        score, sd = self._parts(shuffles)
        sd += self.fudge
        score /= sd
        score.sort(axis=1)
        return score

    def _parts(self, shuffles: Ints) -> tuple[Floats, Floats]:
        patients, fill = self.survey.patients, self.survey.fill[self.genes]
        strata = (
            shuffled_scores(
                patients.table.matrix,
                patients.rows,
                self.genes,
                fill,
                shuffles.take(order, axis=1),
                weights,
            )
            for order, weights in self._strata
        )
        return reduce(lambda a, b: (a[0] + b[0], np.hypot(a[1], b[1])), strata)


def _stratum(outcome: Outcome, rows: Ints) -> tuple[Ints, Floats]:
    """The sorted rows of one group, and their weights for `shuffled_scores`."""
    sets = outcome.take(rows).risk_sets("breslow")
    size, residual = len(sets.order), evaluate(np.zeros(len(rows)), sets)[1].residual
    weights = np.zeros((3, size + -size % 4))
    weights[:2, :size] = residual, outcome.event[rows[sets.order]] - residual
    weights[2, sets.end - 1] = sets.deaths / sets.end**2
    return np.pad(rows[sets.order], (0, -size % 4)), weights


def fudge_factor(score: Floats, sd: Floats) -> float:
    """The quantile of `sd` that, added to it, makes the scores' spread depend on it least."""
    positive = sd[sd > 0] if (sd > 0).any() else np.ones(1)
    edges = np.unique(np.quantile(sd, np.linspace(0, 1, 101)))
    if len(sd) < _FEWEST_FOR_SEARCH or len(edges) < 3:
        return float(np.quantile(positive, 0.05))
    levels = np.linspace(0, 1, 21)
    candidates = np.append(0.0, np.quantile(sd, levels[1:]))
    bins = np.maximum(np.searchsorted(edges, sd), 1)
    spreads = []
    for label in np.unique(bins[sd > 0]):
        genes = (bins == label) & (sd > 0)
        scores = score[genes] / (sd[genes] + candidates[:, None])
        spreads.append(np.median(np.abs(scores - np.median(scores, axis=1)[:, None]), axis=1))
    variation = np.std(spreads, axis=0) / np.maximum(np.mean(spreads, axis=0), 1e-300)
    return float(np.quantile(positive, levels[variation.argmin()]))


@dataclass(frozen=True, eq=False)
class Sam:
    """`expected` and `q` go with the genes of `observed`. `table` has a row for each delta."""

    observed: Floats
    expected: Floats
    q: Floats
    null_share: float
    table: dict[str, Floats]


# Gives a function's result for each batch of sorted shuffled scores: the same batches every time.
Sweep = Callable[[Callable[[Floats], tuple[Floats, ...]]], Iterable[tuple[Floats, ...]]]


def analyse(observed: Floats, edges: Floats, sweep: Sweep) -> Sam:
    """Goes over the shuffles twice, so that they need never be held together.

    The first time gives the expected scores, which set the cut-offs, and narrows the quartiles of
    all shuffled scores down to a gap between `edges`, the sorted scores of any one shuffle.
    """
    edges = np.concatenate(([-np.inf], edges, [np.inf]))

    def totals(batch: Floats) -> tuple[Floats, ...]:
        return batch.sum(axis=0), np.searchsorted(np.sort(batch, axis=None), edges).astype(float)

    total, below = np.zeros(len(observed)), np.zeros(len(edges))
    for sums, counts in sweep(totals):
        total, below = total + sums, below + counts
    ranked, expected = np.sort(observed), total * len(observed) / below[-1]
    deltas, low, high = _cut_offs(ranked, expected)
    places = (below[-1] - 1) * np.array([0.25, 0.75])
    first = np.searchsorted(below, np.floor(places), "right") - 1
    last = np.searchsorted(below, np.ceil(places), "right")

    def tails(batch: Floats) -> tuple[Floats, ...]:
        beyond = [
            np.searchsorted(row, low) + len(row) - np.searchsorted(row, high, "right")
            for row in batch
        ]
        gaps = zip(edges[first], edges[last], strict=True)
        return np.array(beyond, float), *(batch[(batch >= a) & (batch < b)] for a, b in gaps)

    false, *near = (np.concatenate(parts) for parts in zip(*sweep(tails), strict=True))
    lower, upper = (
        np.interp(place - below[start], np.arange(len(values)), np.sort(values))
        for place, start, values in zip(places, first, near, strict=True)
    )
    null_share = 2 * float(np.mean((observed > lower) & (observed < upper)))
    table = _delta_table(ranked, low, high, false, null_share)
    q = np.ones(len(observed))
    for rate, at_most, at_least in zip(table["fdr"], low, high, strict=True):
        called = (observed <= at_most) | (observed >= at_least)
        q[called] = np.minimum(q[called], rate)
    rank = np.argsort(np.argsort(observed, kind="stable"))
    return Sam(observed, expected[rank], q, null_share, {"delta": deltas, **table})


def _cut_offs(ranked: Floats, expected: Floats) -> tuple[Floats, Floats, Floats]:
    """Each delta, and the least extreme score called on either side; infinite if none is."""
    excess = ranked - expected
    deltas = np.linspace(0, 1, _DELTAS) ** 2 * np.abs(excess).max()

    def first_past(scores: Floats, lead: Floats, side: Floats) -> Floats:
        furthest = np.maximum.accumulate(np.where(side > 0, lead, -np.inf))
        return np.asarray(np.append(scores, np.inf)[np.searchsorted(furthest, deltas, "right")])

    low = -first_past(-ranked[::-1], -excess[::-1], -expected[::-1])
    return deltas, low, first_past(ranked, excess, expected)


def _delta_table(
    ranked: Floats, low: Floats, high: Floats, false: Floats, null_share: float
) -> dict[str, Floats]:
    called = np.searchsorted(ranked, low, "right") + len(ranked) - np.searchsorted(ranked, high)
    some = np.where(called > 0, called, np.nan)
    median, p90 = null_share * np.quantile(false, [0.5, 0.9], axis=0)
    # The real outcomes count as one more shuffle, so that a short list never gets a rate of 0.
    mean = (
        min(max(null_share, 2 / len(ranked)), 1.0) * (false.sum(axis=0) + called) / (len(false) + 1)
    )
    return {
        "called": called.astype(float),
        "low": low,
        "high": high,
        "false_median": median,
        "false_p90": p90,
        "false_mean": mean,
        "fdr_median": median / some,
        "fdr_p90": p90 / some,
        "fdr": np.minimum(mean / some, 1.0),
    }
