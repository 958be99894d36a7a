"""Every measure of frozen models in one cohort."""

from typing import Any

import numpy as np

from sigaudit.audits.added_value import adjusted_z
from sigaudit.audits.hazard_ratio import log_ratio
from sigaudit.audits.plan import Summary
from sigaudit.audits.risk_groups import group_curves
from sigaudit.cohort.coding import learn_coding
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.recipes.baseline import estimate_baselines, survival_from
from sigaudit.recipes.signature import Signature
from sigaudit.results.by_model import ROLES, Role
from sigaudit.stats.accuracy import brier_score, event_share, net_benefit, time_auc
from sigaudit.stats.calibration import calibration_points, slope, time_trend_z
from sigaudit.stats.censoring import Horizon
from sigaudit.stats.concordance import harrell_c, uno_c
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.curves import compare_groups
from sigaudit.stats.intervals import normal_interval

_THRESHOLDS = np.arange(2, 91, 4) / 100


def measure(
    models: dict[Role, Signature], cohort: Cohort, horizon: Horizon, *, has_scale: bool
) -> Summary:
    """`has_scale` says that the scores are log hazards, and so should have a slope of 1."""
    outcome, at = cohort.outcome, horizon.at
    risks = {role: model.risk(cohort) for role, model in models.items()}
    chances = {role: model.survival(cohort, [at])[:, 0] for role, model in models.items()}
    chances = {role: chance for role, chance in chances.items() if not np.isnan(chance).any()}
    found: dict[str, dict[Role, Any]] = {
        "concordance": {role: harrell_c(risk, outcome) for role, risk in risks.items()},
        "uno_concordance": {role: uno_c(risk, outcome, at) for role, risk in risks.items()},
        "auc": {role: time_auc(risk, horizon) for role, risk in risks.items()},
        "brier": {role: brier_score(chance, horizon) for role, chance in chances.items()},
    }
    summary: Summary = {
        name: {
            role: {**by_role[role].interval._asdict(), "se": by_role[role].se}
            if role in by_role
            else None
            for role in ROLES
        }
        for name, by_role in found.items()
    }
    summary["gain"] = {
        name: by_role["combined"].gain_over(by_role["clinical"])._asdict()
        for name, by_role in found.items()
        if "combined" in by_role and "clinical" in by_role
    } or None
    if summary["gain"]:
        by_role = found["concordance"]
        summary["gain"]["concordance"]["se"] = by_role["combined"].se_against(by_role["clinical"])
    share = event_share(horizon)
    summary["event_share"] = share.interval._asdict()
    summary["brier_without_model"] = share.value * (1 - share.value)
    summary["calibration"] = {
        role: _calibration(models[role], risks[role], chances.get(role), cohort, at, has_scale)
        if role in risks
        else None
        for role in ROLES
    }
    summary["decision_curves"] = _decision_curves(chances, horizon) if chances else None
    main = next(iter(models))
    summary["risk_groups"] = {
        "model": main,
        **_risk_groups(risks[main] > models[main].cutpoint, cohort),
    }
    summary["adjusted"] = None
    if cohort.covariate_names and "genes" in risks:
        clinical = learn_coding(cohort.patients.covariates, outcome).design(cohort.patients)
        z = adjusted_z(risks["genes"], clinical, outcome.risk_sets())
        summary["adjusted"] = {"z": z, "p": two_sided_p(z), "covariates": cohort.covariate_names}
    return summary


def _calibration(
    model: Signature,
    risk: Floats,
    survival: Floats | None,
    cohort: Cohort,
    at: float,
    has_scale: bool,
) -> Summary:
    """`slope` is that of the chances, and so of the score after any recalibration."""
    (coef, se), trend = slope(risk, cohort.outcome), time_trend_z(risk, cohort.outcome)
    spread = float(risk.std(ddof=1))

    def slope_after(factor: float) -> Summary | None:
        if not (has_scale and se > 0 and factor > 0):
            return None
        return {**normal_interval(coef / factor, se / factor)._asdict(), "se": se / factor}

    mean_error = None
    if survival is not None:
        log_hazard = np.nan_to_num(coef) * (risk - risk.mean())
        baseline = estimate_baselines(log_hazard, cohort.outcome, "efron").overall
        mean_error = np.abs(survival - survival_from(baseline.at([at]), log_hazard)[:, 0]).mean()
    return {
        "slope": slope_after(1.0 if model.shrinkage is None else model.shrinkage),
        "slope_as_fitted": slope_after(1.0),
        "mean_error": mean_error,
        "hazard_ratio_per_sd": normal_interval(coef * spread, se * spread).exp()._asdict(),
        "proportional_hazards": {"z": trend, "p": two_sided_p(trend)},
        "predicted_event_share": None if survival is None else 1 - survival.mean(),
        "points": [] if survival is None else calibration_points(survival, cohort.outcome, at),
    }


def _decision_curves(chances: dict[Role, Floats], horizon: Horizon) -> list[Summary]:
    rules: dict[str, Floats] = {"everyone": np.zeros(len(horizon.weight))}
    rules |= {str(role): survival for role, survival in chances.items()}
    return [
        {
            "model": name,
            "threshold": threshold,
            **net_benefit(1 - survival >= threshold, threshold, horizon)._asdict(),
        }
        for name, survival in rules.items()
        for threshold in _THRESHOLDS.tolist()
    ]


def _risk_groups(high_risk: Flags, cohort: Cohort) -> Summary:
    estimate, se = log_ratio(high_risk, cohort.outcome, "efron")
    divided = high_risk.any() and not high_risk.all()
    return {
        **dict(group_curves(high_risk, cohort.outcome)),
        "logrank_p": compare_groups(high_risk, cohort.outcome).p if divided else None,
        "hazard_ratio": normal_interval(estimate, se).exp()._asdict() if np.isfinite(se) else None,
    }
