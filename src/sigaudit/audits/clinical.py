"""The clinical model that added value is judged against."""

import math

import numpy as np

from sigaudit.audits.formula import codings_of
from sigaudit.audits.performance import Performance
from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.kernels.cox import ALIASED, FINITE
from sigaudit.recipes.signature import Signature
from sigaudit.results.final_models import ClinicalEffect, ClinicalModel
from sigaudit.results.grounds import NoUsableCovariate, OverfittedClinicalModel, Withheld
from sigaudit.stats.cox import maximise
from sigaudit.stats.intervals import Interval, normal_interval

FEWEST_EVENTS_PER_PARAMETER = 5


def overfitted(coding: ClinicalCoding, events: int) -> Withheld | None:
    """Why there is no verdict on added value, if the clinical model cannot carry one."""
    if coding.width == 0:
        return NoUsableCovariate()
    allowed, width, dropped = events // FEWEST_EVENTS_PER_PARAMETER, coding.width, []
    for term in sorted(coding.terms, key=lambda term: term.width)[::-1]:
        if width > allowed:
            width -= term.width
            dropped.append(term.name)
    if not dropped:
        return None
    return OverfittedClinicalModel(coding.width, events, allowed, tuple(dropped))


def clinical_summary(performance: Performance) -> ClinicalModel | None:
    """Its terms, and its hazard ratios without and with the genes."""
    clinical, combined = (performance.models.get(role) for role in ("clinical", "combined"))
    if not isinstance(clinical, Signature):
        return None
    cohort, coding = performance.plan.cohort, clinical.coding
    sets = cohort.outcome.risk_sets(performance.plan.recipe.ties)
    fit = maximise(coding.design(cohort.patients), sets)
    effects = []
    for term, span in coding.spans():
        for label, weights in term.contrasts():
            used = np.arange(coding.width)[span][weights != 0]
            weights = weights[weights != 0]
            note, alone, with_genes = None, Interval(math.nan, math.nan, math.nan), None
            if len(used) == 0 or (fit.status[used] == ALIASED).any():
                note = "constant, or implied by other covariates"
            elif (fit.status[used] != FINITE).any():
                note = "unbounded"
            else:
                se = math.sqrt(weights @ fit.covariance[np.ix_(used, used)] @ weights)
                alone = normal_interval(float(weights @ fit.coef[used]), se).exp()
                block = combined.clinical_block if isinstance(combined, Signature) else None
                if block is not None and not block.unbounded[used].any():
                    with_genes = np.exp(weights @ block.weights[used])
            effects.append(
                ClinicalEffect(
                    covariate=term.name,
                    contrast=label,
                    note=note,
                    hazard_ratio=alone.value,
                    low=alone.low,
                    high=alone.high,
                    with_genes=with_genes,
                )
            )
    return ClinicalModel(
        parameters=coding.width,
        events_per_parameter=cohort.outcome.events / coding.width if coding.width else None,
        terms=codings_of(coding),
        effects=tuple(effects),
    )
