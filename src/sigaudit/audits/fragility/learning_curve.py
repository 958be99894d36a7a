"""Honest C, and the overlap of two independent gene lists, against the size of the training set."""

from dataclasses import dataclass

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.fragility.splits import Splits, scored
from sigaudit.results.fragility import LearningPoint
from sigaudit.runner.runner import Key
from sigaudit.sampling.folds import hold_out, stratified_order
from sigaudit.stats.genes import GeneSurvey
from sigaudit.stats.stability import represented

_SIXTHS = range(1, 6)
_FEWEST_EVENTS = 10


@dataclass(frozen=True)
class _Point:
    c: list[float]
    # The two lists' mean length, their shared genes, those with a stand-in, and those by chance.
    counts: tuple[float, float, float, float] | None


def learning_curve(splits: Splits, survey: GeneSurvey | None) -> tuple[LearningPoint, ...]:
    """Up to half the patients, two training sets fit side by side. No `survey`, no overlap."""
    plan, cohort = splits.plan, splits.cohort
    recipe, runner, total = plan.recipe, plan.runner, len(cohort)

    def trial(key: Key, rng: np.random.Generator) -> _Point:
        size = key[0] * total // 6
        order = stratified_order(cohort.event, runner.rng("learning order", key[1:]))
        rebuilds = []
        for rows in (order[:size], order[-size:])[: 1 + (2 * size <= total)]:
            training, test = hold_out(cohort, ~np.isin(np.arange(total), rows))
            rebuilds.append(scored(recipe.rebuild(training, seed=rng), recipe, training, test))
        lists = [rebuild.genes for rebuild in rebuilds if rebuild.genes is not None]
        if survey is None or len(lists) < 2:
            return _Point([rebuild.c for rebuild in rebuilds], None)
        first, second = lists
        similar = (
            represented(survey, first, [second]).sum() + represented(survey, second, [first]).sum()
        )
        counts = (
            (len(first) + len(second)) / 2,
            len(np.intersect1d(first, second)),
            similar / 2,
            len(first) * len(second) / survey.usable.sum(),
        )
        return _Point([rebuild.c for rebuild in rebuilds], counts)

    events = cohort.outcome.events
    sixths = [sixth for sixth in _SIXTHS if sixth == 3 or sixth * events >= 6 * _FEWEST_EVENTS]
    keys = [(sixth, repeat) for sixth in sixths for repeat in range(plan.effort.splits // 2)]
    records = runner.run(stages.LEARNING_CURVE, trial, keys).records
    rows = []
    for sixth in sixths:
        if points := [point for key, point in records.items() if key[0] == sixth]:
            rows.append(_summary(points, sixth * total // 6, is_half=sixth == 3))
    return tuple(rows)


def _summary(points: list[_Point], patients: int, *, is_half: bool) -> LearningPoint:
    c = [value for point in points for value in point.c]
    length, *shared = np.array([point.counts or (0, 0, 0, 0) for point in points]).sum(axis=0)
    same, with_stand_ins, by_chance = (count / length if length else None for count in shared)
    return LearningPoint(
        patients=patients,
        half=is_half,
        rebuilds=len(c),
        c=float(np.mean(c)),
        low=float(np.quantile(c, 0.1)),
        high=float(np.quantile(c, 0.9)),
        overlap=same,
        overlap_with_stand_ins=with_stand_ins,
        overlap_by_chance=by_chance,
    )
