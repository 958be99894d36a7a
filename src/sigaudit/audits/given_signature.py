"""A signature that the user already has from this cohort, beside the recipe closest to theirs."""

from typing import cast

import numpy as np

from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import Summary
from sigaudit.audits.validation.published import as_score
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training
from sigaudit.recipes.within_groups import for_measured_expression
from sigaudit.stats.concordance import harrell_c


def as_built(genes: GeneSet, cohort: Cohort, ties: Ties) -> Signature:
    """A bare list gets one Cox model, as its author would have fitted."""
    training = Training(cohort.without_covariates(), ties)
    patients = training.cohort.patients
    model = as_score(genes, patients, standardise=False, most_missing=0.0).model
    if genes.weights is None:
        model = training.cox_signature(patients.table.columns(model.genes))
    return cast("Signature", for_measured_expression(model, training))


def beside_the_recipe(model: Signature, performance: Performance) -> Summary:
    cohort, own = performance.plan.cohort, performance.models["genes"]
    apparent, honest = (
        harrell_c(model.risk(cohort), cohort.outcome).interval,
        performance.honest("genes"),
    )
    recipe = performance.apparent["genes"].value
    shared = len(set(own.genes) & set(model.genes)) if isinstance(own, Signature) else None
    text = (
        f"Your signature scores C = {apparent.value:.2f} on these patients. If it was "
        f"built on them "
        f"much as this recipe builds one, expect {honest.value:.2f} in new patients"
    )
    text += "." if np.isnan(honest.low) else f" ({honest.low:.2f} to {honest.high:.2f})."
    if abs(apparent.value - recipe) > 0.05:
        text += (
            f" The recipe's own apparent C is {recipe:.2f}, so it may not be close to what you did."
        )
    return {
        "summary": text,
        "genes": len(model.genes),
        "shared_genes": shared,
        "apparent": apparent._asdict(),
    }
