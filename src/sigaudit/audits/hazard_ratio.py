"""The hazard of the high-risk group against that of the low-risk one, from the genes alone."""

import math

import numpy as np

from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.performance import Performance
from sigaudit.audits.scoring import high_risk_among
from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.kernels.arrays import Flags
from sigaudit.kernels.cox import FINITE
from sigaudit.results.performance import GroupHazardRatios
from sigaudit.stats.cox import maximise, standard_errors
from sigaudit.stats.intervals import normal_interval


def group_hazard_ratios(performance: Performance) -> GroupHazardRatios:
    """Either is None if the groups do not exist, or put no limit on the ratio."""
    plan, cohort = performance.plan, performance.plan.cohort.without_covariates()
    groups = high_risk_among(performance.models["genes"], plan.recipe, cohort, cohort)
    estimate, se = log_ratio(groups, cohort.outcome, plan.recipe.ties)
    repeats = np.array(
        [
            log_ratio(np.concatenate([r.high_risk for r in records]), outcome, plan.recipe.ties)
            for outcome, records in performance.by_repeat()
        ]
    ).reshape(-1, 2)
    honest = None
    if np.isfinite(repeats[:, 1]).any() and not np.isinf(repeats[:, 1]).any():
        # Doubled, as for C: each patient's outcome also helped to group the other folds.
        variance = 2.0 * np.nanmean(repeats[:, 1] ** 2)
        honest = as_estimate(
            normal_interval(float(repeats[:, 0].mean()), math.sqrt(variance)).exp()
        )
    apparent = as_estimate(normal_interval(estimate, se).exp()) if math.isfinite(se) else None
    return GroupHazardRatios(apparent=apparent, honest=honest)


def log_ratio(high_risk: Flags, outcome: Outcome, ties: Ties) -> tuple[float, float]:
    """With one group only, the estimate is 0 and its error NaN."""
    fit = maximise(high_risk.astype(np.float64)[:, None], outcome.risk_sets(ties))
    return (float(fit.coef[0]) if fit.status[0] == FINITE else 0.0), float(standard_errors(fit)[0])
