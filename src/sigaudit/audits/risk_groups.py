"""Kaplan–Meier curves of the low- and high-risk groups, ready to draw."""

import math

import numpy as np

from sigaudit.audits.plan import Summary
from sigaudit.audits.scoring import high_risk_among
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Model
from sigaudit.stats.curves import compare_groups, survival_curve


def group_curves(high_risk: Flags, outcome: Outcome) -> Summary:
    marks = _round_times(float(outcome.time.max()))
    groups = {}
    for name, members in (("low", ~high_risk), ("high", high_risk)):
        curve = survival_curve(outcome.take(np.flatnonzero(members)))
        groups[name] = {
            "patients": members.sum(),
            "events": curve.events.sum(),
            "time": curve.time,
            "survival": curve.survival,
            "censored": -np.diff(curve.at_risk, append=0) - curve.events,
            "at_risk": curve.at_risk_at(marks),
        }
    return {"at_risk_times": marks, **groups}


def frozen_curves(model: Model, recipe: Recipe, training: Cohort, scored: Cohort) -> Summary:
    """Groups at the training cut-point, with the ordinary log-rank p. Genes alone."""
    high_risk = high_risk_among(model, recipe, training, scored)
    divided = high_risk.any() and not high_risk.all()
    p = compare_groups(high_risk, scored.outcome).p if divided else None
    return {**group_curves(high_risk, scored.outcome), "logrank_p": p}


def _round_times(longest: float) -> Floats:
    """Up to six round times from 0, for the numbers at risk."""
    if longest == 0:
        return np.zeros(1)
    unit = 10.0 ** math.floor(math.log10(longest / 6))
    step = next(unit * size for size in (1, 2, 2.5, 5, 10) if 6 * unit * size > longest)
    return np.arange(longest // step + 1) * step
