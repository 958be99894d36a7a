"""Every measure of frozen models in one cohort."""

from collections.abc import Mapping
from typing import Literal, Protocol

import numpy as np

from sigaudit.audits.added_value import adjusted_z
from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.hazard_ratio import log_ratio
from sigaudit.audits.risk_groups import compared_curves
from sigaudit.cohort.coding import learn_coding
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.recipes.baseline import estimate_baselines, survival_from
from sigaudit.recipes.signature import Signature
from sigaudit.results.by_model import ROLES, Role
from sigaudit.results.estimates import CalibrationPoint, NormalTest
from sigaudit.results.validated_cohort import (
    AdjustedTest,
    Calibration,
    Calibrations,
    CohortMeasures,
    Gains,
    Measured,
    Measures,
    NetBenefit,
    ValidatedGroups,
)
from sigaudit.stats.accuracy import brier_score, event_share, net_benefit, time_auc
from sigaudit.stats.calibration import calibration_points, slope, time_trend_z
from sigaudit.stats.censoring import Horizon
from sigaudit.stats.concordance import harrell_c, uno_c
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.intervals import Interval, normal_interval

_THRESHOLDS = np.arange(2, 91, 4) / 100


class _Statistic(Protocol):
    @property
    def interval(self) -> Interval: ...

    @property
    def se(self) -> float: ...


def measure(
    models: dict[Role, Signature], cohort: Cohort, horizon: Horizon, *, has_scale: bool
) -> CohortMeasures:
    """`has_scale` says that the scores are log hazards, and so should have a slope of 1."""
    outcome, at = cohort.outcome, horizon.at
    risks = {role: model.risk(cohort) for role, model in models.items()}
    chances = {role: model.survival(cohort, [at])[:, 0] for role, model in models.items()}
    chances = {role: chance for role, chance in chances.items() if not np.isnan(chance).any()}
    harrell = {role: harrell_c(risk, outcome) for role, risk in risks.items()}
    uno = {role: uno_c(risk, outcome, at) for role, risk in risks.items()}
    auc = {role: time_auc(risk, horizon) for role, risk in risks.items()}
    brier = {role: brier_score(chance, horizon) for role, chance in chances.items()}
    gains = None
    if "combined" in models and "clinical" in models:
        in_brier = {}
        if "combined" in brier and "clinical" in brier:
            in_brier["brier"] = as_estimate(brier["combined"].gain_over(brier["clinical"]))
        gains = Gains(
            concordance=Measured(
                **harrell["combined"].gain_over(harrell["clinical"])._asdict(),
                se=harrell["combined"].se_against(harrell["clinical"]),
            ),
            uno_concordance=as_estimate(uno["combined"].gain_over(uno["clinical"])),
            auc=as_estimate(auc["combined"].gain_over(auc["clinical"])),
            **in_brier,
        )
    calibrations = {
        role: _calibration(model, risks[role], chances.get(role), cohort, at, has_scale)
        for role, model in models.items()
    }
    share, main = event_share(horizon), next(iter(models))
    return CohortMeasures(
        concordance=_by_model(harrell),
        uno_concordance=_by_model(uno),
        auc=_by_model(auc),
        brier=_by_model(brier),
        gain=gains,
        event_share=as_estimate(share.interval),
        brier_without_model=share.value * (1 - share.value),
        calibration=Calibrations(**{role: calibrations.get(role) for role in ROLES}),
        decision_curves=_decision_curves(chances, horizon) if chances else None,
        risk_groups=_risk_groups(main, risks[main] > models[main].cutpoint, cohort),
        adjusted=_adjusted_test(risks["genes"], cohort) if "genes" in risks else None,
    )


def _by_model(statistics: Mapping[Role, _Statistic]) -> Measures:
    measured = {
        role: Measured(**statistic.interval._asdict(), se=statistic.se)
        for role, statistic in statistics.items()
    }
    return Measures(**{role: measured.get(role) for role in ROLES})


def _adjusted_test(risk: Floats, cohort: Cohort) -> AdjustedTest | None:
    if not cohort.covariate_names:
        return None
    clinical = learn_coding(cohort.patients.covariates, cohort.outcome).design(cohort.patients)
    z = adjusted_z(risk, clinical, cohort.outcome.risk_sets())
    return AdjustedTest(z=z, p=float(two_sided_p(z)), covariates=tuple(cohort.covariate_names))


def _calibration(
    model: Signature,
    risk: Floats,
    survival: Floats | None,
    cohort: Cohort,
    at: float,
    has_scale: bool,
) -> Calibration:
    """`slope` is that of the chances, and so of the score after any recalibration."""
    (coef, se), trend = slope(risk, cohort.outcome), time_trend_z(risk, cohort.outcome)
    spread = float(risk.std(ddof=1))

    def slope_after(factor: float) -> Measured | None:
        if not (has_scale and se > 0 and factor > 0):
            return None
        return Measured(**normal_interval(coef / factor, se / factor)._asdict(), se=se / factor)

    mean_error = None
    if survival is not None:
        log_hazard = np.nan_to_num(coef) * (risk - risk.mean())
        baseline = estimate_baselines(log_hazard, cohort.outcome, "efron").overall
        mean_error = np.abs(survival - survival_from(baseline.at([at]), log_hazard)[:, 0]).mean()
    points = [] if survival is None else calibration_points(survival, cohort.outcome, at)
    return Calibration(
        slope=slope_after(1.0 if model.shrinkage is None else model.shrinkage),
        slope_as_fitted=slope_after(1.0),
        mean_error=mean_error,
        hazard_ratio_per_sd=as_estimate(normal_interval(coef * spread, se * spread).exp()),
        proportional_hazards=NormalTest(z=trend, p=float(two_sided_p(trend))),
        predicted_event_share=None if survival is None else 1 - survival.mean(),
        points=tuple(map(CalibrationPoint.model_validate, points)),
    )


def _decision_curves(chances: dict[Role, Floats], horizon: Horizon) -> tuple[NetBenefit, ...]:
    rules: list[tuple[Literal[Role, "everyone"], Floats]] = [
        ("everyone", np.zeros(len(horizon.weight))),
        *chances.items(),
    ]
    return tuple(
        NetBenefit(
            model=name,
            threshold=threshold,
            **net_benefit(1 - survival >= threshold, threshold, horizon)._asdict(),
        )
        for name, survival in rules
        for threshold in _THRESHOLDS.tolist()
    )


def _risk_groups(role: Role, high_risk: Flags, cohort: Cohort) -> ValidatedGroups:
    estimate, se = log_ratio(high_risk, cohort.outcome, "efron")
    return ValidatedGroups(
        model=role,
        **dict(compared_curves(high_risk, cohort.outcome)),
        hazard_ratio=as_estimate(normal_interval(estimate, se).exp()) if np.isfinite(se) else None,
    )
