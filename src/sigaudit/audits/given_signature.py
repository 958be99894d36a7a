"""A signature that the user already has from this cohort, beside the recipe closest to theirs."""

from typing import cast

from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.performance import Performance
from sigaudit.audits.validation.published import as_score
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training
from sigaudit.recipes.within_groups import for_measured_expression
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.performance import GivenSignature
from sigaudit.stats.concordance import harrell_c


def as_built(genes: GeneSet, cohort: Cohort, ties: Ties) -> Signature:
    """A bare list gets one Cox model, as its author would have fitted."""
    training = Training(cohort.without_covariates(), ties)
    patients = training.cohort.patients
    model = as_score(genes, patients, standardise=False, most_missing=0.0).model
    if genes.weights is None:
        model = training.cox_signature(patients.table.columns(model.genes))
    return cast("Signature", for_measured_expression(model, training))


def beside_the_recipe(model: Signature, performance: Performance) -> GivenSignature:
    cohort, rebuilt = performance.plan.cohort, performance.models["genes"]
    shared = len(set(rebuilt.genes) & set(model.genes)) if isinstance(rebuilt, Signature) else None
    return GivenSignature(
        summary=UNWORDED,
        genes=len(model.genes),
        shared_genes=shared,
        apparent=as_estimate(harrell_c(model.risk(cohort), cohort.outcome).interval),
    )
