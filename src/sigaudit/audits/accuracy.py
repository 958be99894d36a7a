"""The honest AUC, Brier score and calibration, from the folds that the audit already has.

The chances are recalibrated as those of the final models are.
"""

import numpy as np

from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.performance import Performance
from sigaudit.audits.recalibration import Recalibration
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.results.by_model import Role
from sigaudit.results.estimates import CalibrationPoint, Estimate
from sigaudit.results.performance import Accuracy, ModelAccuracy
from sigaudit.stats.accuracy import ordered_pairs
from sigaudit.stats.calibration import calibration_points
from sigaudit.stats.censoring import Horizon
from sigaudit.stats.intervals import cross_validation_interval


def honest_accuracy(performance: Performance) -> Accuracy:
    """Weights for censoring are from everyone in a group: they judge predictions, and make none."""
    outcome, at = performance.plan.cohort.outcome, performance.plan.at
    weight, case = np.zeros(len(outcome)), outcome.event & (outcome.time <= at)
    for rows in outcome.by_group():
        if (horizon := Horizon(outcome.take(rows), at)).control.any():
            weight[rows] = horizon.weight
    brier_without_model = None
    if total := weight.sum():
        shares = [
            (weight[r].sum(), np.average(case[r], weights=weight[r]))
            for r in outcome.by_group()
            if weight[r].any()
        ]
        brier_without_model = sum(size * share * (1 - share) for size, share in shares) / total
    by_model = {role: _of_model(performance, role, weight, case) for role in performance.models}
    return Accuracy(
        at=at,
        brier_without_model=brier_without_model,
        genes=by_model["genes"],
        clinical=by_model.get("clinical"),
        combined=by_model.get("combined"),
    )


def _of_model(performance: Performance, role: Role, weight: Floats, case: Flags) -> ModelAccuracy:
    outcome, folds = performance.plan.cohort.outcome, performance.plan.effort.folds
    pairs, errors = [], []
    chances = np.full((len(performance.folds), len(outcome)), np.nan)
    recalibration = Recalibration(performance, role)
    for (repeat, label), record in performance.results.records.items():
        rows = np.flatnonzero(performance.folds[repeat] == label)
        chances[repeat, rows] = recalibration.held_out_chances(repeat, label, performance.plan.at)
        for within in outcome.take(rows).by_group():
            cases, controls = (weight[rows] * side for side in (case[rows], ~case[rows]))
            right = (
                ordered_pairs(record.risk[role][within], cases[within], controls[within]).sum() / 2
            )
            pairs.append(
                (repeat * folds + label, right, cases[within].sum() * controls[within].sum())
            )
        error = weight[rows] @ (~case[rows] - chances[repeat, rows]) ** 2
        errors.append((repeat * folds + label, float(error), weight[rows].sum()))

    def estimate(parts: list[tuple[int, float, float]]) -> Estimate | None:
        fold, above, below = np.array(parts).reshape(-1, 3).T
        above, below = (np.bincount(fold.astype(int), part) for part in (above, below))
        if not below.any() or np.isnan(above).any():
            return None
        by_fold = above[below > 0] / below[below > 0]
        pooled = above.sum() / below.sum()
        return as_estimate(cross_validation_interval(pooled, by_fold, folds).within(0, 1))

    brier, known = estimate(errors), np.flatnonzero(~np.isnan(chances).all(axis=0))
    points = []
    if brier is not None:
        points = calibration_points(
            np.nanmean(chances[:, known], axis=0), outcome.take(known), performance.plan.at
        )
    slope = recalibration.slope() if len(known) else None  # Only a signature gives log hazards.
    return ModelAccuracy(
        auc=estimate(pairs),
        brier=brier,
        slope=None if slope is None else as_estimate(slope),
        points=tuple(map(CalibrationPoint.model_validate, points)),
    )
