"""All that it takes to work out a model's score and chances by hand."""

import numpy as np

from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.kernels.arrays import Floats
from sigaudit.recipes.baseline import Baseline
from sigaudit.recipes.signature import Signature
from sigaudit.results.base import Numbers
from sigaudit.results.by_model import ROLES, Role
from sigaudit.results.formulas import Coding, Formula, Formulas, GroupFormula, Term

MOST_PRINTED_GENES = 200


def formulas_of(models: dict[Role, Signature], times: Floats, factor: float = 1.0) -> Formulas:
    """`factor` turns `times` into the models' own unit."""
    formulas = {role: _formula(model, times * factor) for role, model in models.items()}
    return Formulas(times=tuple(times.tolist()), **{role: formulas.get(role) for role in ROLES})


def codings_of(coding: ClinicalCoding) -> tuple[Coding, ...]:
    return tuple(Coding(covariate=term.name, form=term.form) for term in coding.terms)


def _formula(model: Signature, times: Floats) -> Formula:
    genes, clinical = model.gene_block, model.clinical_block
    groups = model.group_means.means if model.group_means else model.baselines.by_group
    is_short = len(model.genes) <= MOST_PRINTED_GENES
    return Formula(
        genes=len(model.genes),
        terms=(
            *_terms(model.coding.labels(), clinical.weights, clinical.centres),
            *(_terms(list(model.genes), genes.weights, genes.centres) if is_short else []),
        ),
        lists_genes=is_short,
        codings=codings_of(model.coding),
        transform=model.preparation.transform,
        cutpoint=model.cutpoint,
        unbounded=model.is_unbounded,
        shrinkage=model.shrinkage,
        baseline_survival=_survival(model.baselines.overall, times),
        within_groups=model.group_means is not None,
        groups=tuple(_group_formula(model, group, times) for group in groups),
    )


def _group_formula(model: Signature, group: str, times: Floats) -> GroupFormula:
    local = model.in_group(group)
    centre_shifts = local.gene_block.centres - model.gene_block.centres
    weights = zip(model.genes, local.weights, strict=True)
    return GroupFormula(
        group=group,
        constant=float(local.weights @ centre_shifts - local.gene_offset),
        unmeasured=tuple(gene for gene, weight in weights if not weight),
        baseline_survival=_survival(local.baselines.overall, times),
    )


def _terms(names: list[str], weights: Floats, centres: Floats) -> list[Term]:
    # Centred within groups, a gene's mean is 0 but for rounding.
    centres = np.where(np.abs(centres) < 1e-10, 0.0, centres)
    rows = zip(names, weights, centres, strict=True)
    return [Term(term=name, weight=weight, centre=centre) for name, weight, centre in rows]


def _survival(baseline: Baseline, times: Floats) -> Numbers:
    return tuple(np.where(times <= baseline.reach, np.exp(-baseline.at(times)), np.nan).tolist())
