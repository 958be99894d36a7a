"""What an audit's result says of its final models."""

import numpy as np
import pandas as pd

from sigaudit.audits.gene_effects import gene_effects
from sigaudit.audits.performance import Performance
from sigaudit.recipes.best_of import Won
from sigaudit.recipes.signature import Model, Signature
from sigaudit.recipes.within_groups import WithinGroups
from sigaudit.results.audit import Winners
from sigaudit.results.by_model import Role
from sigaudit.results.final_models import FinalSignature, FinalSignatures, SignatureGene
from sigaudit.results.formulas import Formula, Formulas

_MARGINAL_COLUMNS = {
    "hazard_ratio": "marginal_hazard_ratio",
    "hazard_ratio_shrunk": "marginal_hazard_ratio_shrunk",
    "replication": "replication",
}


def final_signatures(
    performance: Performance, linear: dict[Role, Signature], formulas: Formulas
) -> FinalSignatures:
    """`linear` has the final models that are signatures, recalibrated."""
    plan = performance.plan
    effects = gene_effects(plan.cohort.without_covariates(), plan.recipe.ties)
    marginal = effects[list(_MARGINAL_COLUMNS)].rename(columns=_MARGINAL_COLUMNS)

    def described(role: Role, formula: Formula | None) -> FinalSignature | None:
        return None if formula is None else _signature(linear[role], marginal, formula)

    return FinalSignatures(
        genes=described("genes", formulas.genes), combined=described("combined", formulas.combined)
    )


def _signature(model: Signature, marginal: pd.DataFrame, formula: Formula) -> FinalSignature:
    strongest_first = np.argsort(-np.abs(model.weights * model.gene_block.sd), kind="stable")
    genes = model.to_frame().join(marginal).iloc[strongest_first].reset_index()
    return FinalSignature(
        covariates=formula.terms[: model.coding.width],
        shrinkage=model.shrinkage,
        baseline_survival=formula.baseline_survival[0],
        genes=tuple(map(SignatureGene.model_validate, genes.to_dict("records"))),
        cutpoint=model.cutpoint,
        unbounded=model.is_unbounded,
        details={**model.details},
    )


def winners(performance: Performance) -> Winners:
    """For best-of, the recipe that won in each model."""
    models = performance.models.items()
    return Winners(**{role: str(winner) for role, model in models if (winner := _winner(model))})


def _winner(model: Model) -> object:
    if isinstance(model, WithinGroups):
        return _winner(model.model)
    if isinstance(model, Signature):
        return model.details.get("winner")
    return model.winner if isinstance(model, Won) else None
