"""Kaplan–Meier curves of the low- and high-risk groups, ready to draw."""

import math

import numpy as np

from sigaudit.audits.scoring import high_risk_among
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Model
from sigaudit.results.curves import ComparedCurves, Curve, GroupCurves
from sigaudit.stats.curves import compare_groups, survival_curve


def group_curves(high_risk: Flags, outcome: Outcome) -> GroupCurves:
    marks = _round_times(float(outcome.time.max()))
    low, high = (
        _curve(outcome.take(np.flatnonzero(rows)), marks) for rows in (~high_risk, high_risk)
    )
    return GroupCurves(at_risk_times=tuple(marks.tolist()), low=low, high=high)


def compared_curves(high_risk: Flags, outcome: Outcome) -> ComparedCurves:
    divided = high_risk.any() and not high_risk.all()
    p = compare_groups(high_risk, outcome).p if divided else None
    return ComparedCurves(**dict(group_curves(high_risk, outcome)), logrank_p=p)


def frozen_curves(model: Model, recipe: Recipe, training: Cohort, scored: Cohort) -> ComparedCurves:
    """Groups at the training cut-point, with the ordinary log-rank p. Genes alone."""
    return compared_curves(high_risk_among(model, recipe, training, scored), scored.outcome)


def _curve(outcome: Outcome, marks: Floats) -> Curve:
    curve = survival_curve(outcome)
    censored = -np.diff(curve.at_risk, append=0) - curve.events
    return Curve(
        patients=len(outcome),
        events=outcome.events,
        time=tuple(curve.time.tolist()),
        survival=tuple(curve.survival.tolist()),
        censored=tuple(censored.tolist()),
        at_risk=tuple(curve.at_risk_at(marks).tolist()),
    )


def _round_times(longest: float) -> Floats:
    """Up to six round times from 0, for the numbers at risk."""
    if longest == 0:
        return np.zeros(1)
    unit = 10.0 ** math.floor(math.log10(longest / 6))
    step = next(unit * size for size in (1, 2, 2.5, 5, 10) if 6 * unit * size > longest)
    return np.arange(longest // step + 1) * step
