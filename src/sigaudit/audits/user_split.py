"""The user's own test set, scored once by the frozen models."""

import numpy as np

from sigaudit.audits.added_value import adjusted_z
from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.performance import Performance, concordances
from sigaudit.audits.risk_groups import frozen_curves
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.cox import FINITE
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.recipes.signature import Signature, risk_of
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.performance import HeldOutGain, HeldOutSet, ModelEstimates
from sigaudit.stats.cox import maximise, standard_errors, two_sided_p
from sigaudit.stats.intervals import normal_interval


def held_out_z(risk: Floats, sets: RiskSets) -> float:
    return adjusted_z(risk, np.empty((len(risk), 0)), sets)


def score_test_set(performance: Performance, test: Cohort) -> HeldOutSet:
    """No patient here shaped any model, so the ordinary tests and intervals hold."""
    models, sets = performance.models, test.outcome.risk_sets(performance.plan.recipe.ties)
    concordance = concordances(models, test)
    risk = risk_of(models["genes"], test.patients.without_covariates())
    fit, slope = maximise(risk[:, None], sets), None
    if fit.status[0] == FINITE and isinstance(models["genes"], Signature):
        slope = as_estimate(normal_interval(fit.coef[0], standard_errors(fit)[0]))
    gain = None
    if isinstance(clinical := models.get("clinical"), Signature):
        z = adjusted_z(risk, clinical.coding.design(test.patients), sets)
        difference = concordance["combined"].gain_over(concordance["clinical"])
        gain = HeldOutGain(**difference._asdict(), z=z, p=float(two_sided_p(z)))
    z = held_out_z(risk, sets)
    return HeldOutSet(
        summary=UNWORDED,
        patients=len(test),
        events=test.outcome.events,
        concordance=ModelEstimates(
            **{role: as_estimate(c.interval) for role, c in concordance.items()}
        ),
        z=z,
        p=float(two_sided_p(z)),
        calibration_slope=slope,
        gain=gain,
        curves=frozen_curves(
            models["genes"], performance.plan.recipe, performance.plan.cohort, test
        ),
    )
