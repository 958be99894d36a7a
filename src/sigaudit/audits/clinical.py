"""The clinical model that added value is judged against."""

import math

import numpy as np

from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import Summary
from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.kernels.cox import ALIASED, FINITE
from sigaudit.messages import counted
from sigaudit.recipes.signature import Signature
from sigaudit.stats.cox import maximise
from sigaudit.stats.intervals import normal_interval

FEWEST_EVENTS_PER_PARAMETER = 5


def overfitted(coding: ClinicalCoding, events: int) -> str | None:
    """Why there is no verdict on added value, if the clinical model cannot carry one."""
    if coding.width == 0:
        return "No verdict: no covariate has two levels that are common enough to model."
    allowed, width, dropped = events // FEWEST_EVENTS_PER_PARAMETER, coding.width, []
    for term in sorted(coding.terms, key=lambda term: term.width)[::-1]:
        if width > allowed:
            width -= term.width
            dropped.append(term.name)
    if not dropped:
        return None
    return (
        f"No verdict: the clinical model has {counted(coding.width, 'parameter')}, and "
        f"{counted(events, 'event')} support only {allowed}. Genes can beat an overfitted model "
        f"without adding anything. Drop or simplify {', '.join(dropped)}, and audit again."
    )


def clinical_summary(performance: Performance) -> Summary | None:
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
            effect: Summary = {"covariate": term.name, "contrast": label, "note": None}
            effect |= dict.fromkeys(("hazard_ratio", "low", "high", "with_genes"))
            if len(used) == 0 or (fit.status[used] == ALIASED).any():
                effect["note"] = "constant, or implied by other covariates"
            elif (fit.status[used] != FINITE).any():
                effect["note"] = "unbounded"
            else:
                se = math.sqrt(weights @ fit.covariance[np.ix_(used, used)] @ weights)
                alone = normal_interval(float(weights @ fit.coef[used]), se).exp()
                effect |= dict(zip(("hazard_ratio", "low", "high"), alone, strict=True))
                block = combined.clinical_block if isinstance(combined, Signature) else None
                if block is not None and not block.unbounded[used].any():
                    effect["with_genes"] = np.exp(weights @ block.weights[used])
            effects.append(effect)
    return {
        "parameters": coding.width,
        "events_per_parameter": cohort.outcome.events / coding.width if coding.width else None,
        "terms": [{"covariate": term.name, "form": term.form} for term in coding.terms],
        "effects": effects,
    }
