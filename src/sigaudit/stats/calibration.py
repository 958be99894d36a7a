"""Are a frozen score's hazards and chances right?"""

import math

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.cox import FINITE
from sigaudit.stats.cox import maximise, standard_errors
from sigaudit.stats.curves import survival_curve
from sigaudit.stats.intervals import normal_interval


def slope(score: Floats, outcome: Outcome) -> tuple[float, float]:
    """The Cox coefficient of the score and its error; NaN if it is constant or has no limit."""
    fit = maximise(score[:, None], outcome.risk_sets())
    if fit.status[0] != FINITE:
        return math.nan, math.nan
    return float(fit.coef[0]), float(standard_errors(fit)[0])


def calibration_points(survival: Floats, outcome: Outcome, at: float) -> list[dict[str, float]]:
    """Predicted and observed risk by `at`, in up to five groups of like prediction."""
    count = int(np.clip(np.count_nonzero(outcome.event & (outcome.time <= at)) // 8, 2, 5))
    band = np.searchsorted(np.quantile(survival, np.arange(1, count) / count), survival)
    points = []
    for label in np.unique(band)[::-1]:
        rows = np.flatnonzero(band == label)
        curve = survival_curve(outcome.take(rows))
        if curve.time[-1] < at and curve.survival[-1] > 0:
            continue  # Nobody was followed that long.
        step = np.searchsorted(curve.time, at, "right")
        free, se = np.append(1.0, curve.survival)[step], np.append(0.0, curve.se)[step]
        observed = normal_interval(1 - free, se).within(0.0, 1.0)
        predicted = float(1 - survival[rows].mean())
        points.append({"patients": len(rows), "predicted": predicted, **observed._asdict()})
    return points


def time_trend_z(score: Floats, outcome: Outcome) -> float:
    """The score test that a score's coefficient changes with 1 - Kaplan–Meier, in one stratum.

    It is negative where the effect fades. The ties are Efron's.
    """
    coef, sets = slope(score, outcome)[0], outcome.risk_sets()
    if math.isnan(coef) or len(sets.end) < 3:
        return math.nan
    x = score[sets.order] - score.mean()
    weight = np.exp(coef * x - np.max(coef * x))
    sums = np.pad(np.cumsum([weight, weight * x, weight * x * x], axis=1), ((0, 0), (1, 0)))
    dead = np.flatnonzero(outcome.event[sets.order])
    end, deaths = np.repeat(sets.end, sets.deaths), np.repeat(sets.deaths, sets.deaths)
    present = (dead + 1 - (end - deaths)) / deaths
    total, first, second = sums[:, end - deaths] + present * (sums[:, end] - sums[:, end - deaths])
    residual, variance = x[dead] - first / total, second / total - (first / total) ** 2
    curve = survival_curve(outcome)
    clock = (
        1
        - np.append(1.0, curve.survival)[
            np.searchsorted(curve.time, outcome.time[sets.order][dead])
        ]
    )
    clock -= variance @ clock / variance.sum()
    spread = float(variance @ clock**2)
    return float(residual @ clock / math.sqrt(spread)) if spread > 0 else math.nan
