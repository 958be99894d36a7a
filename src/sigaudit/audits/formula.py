"""All that it takes to work out a model's score and chances by hand."""

import numpy as np

from sigaudit.audits.plan import Summary
from sigaudit.kernels.arrays import Floats
from sigaudit.recipes.baseline import Baseline
from sigaudit.recipes.signature import Signature
from sigaudit.results.by_model import ROLES, Role

MOST_PRINTED_GENES = 200


def formulas_of(models: dict[Role, Signature], times: Floats, factor: float = 1.0) -> Summary:
    """`factor` turns `times` into the models' own unit."""
    formulas = {role: _formula(model, times * factor) for role, model in models.items()}
    return {"times": times, **{role: formulas.get(role) for role in ROLES}}


def _formula(model: Signature, times: Floats) -> Summary:
    """A group's `constant` is taken off its patients' scores."""
    genes, clinical = model.gene_block, model.clinical_block
    groups = []
    for name in model.group_means.means if model.group_means else model.baselines.by_group:
        local = model.in_group(name)
        groups.append(
            {
                "group": name,
                "constant": local.weights @ (local.gene_block.centres - genes.centres)
                - local.gene_offset,
                "unmeasured": [g for g, w in zip(model.genes, local.weights, strict=True) if not w],
                "baseline_survival": _survival(local.baselines.overall, times),
            }
        )
    is_short = len(model.genes) <= MOST_PRINTED_GENES
    return {
        "genes": len(model.genes),
        "terms": [
            *_terms(model.coding.labels(), clinical.weights, clinical.centres),
            *(_terms(list(model.genes), genes.weights, genes.centres) if is_short else []),
        ],
        "lists_genes": is_short,
        "codings": [{"covariate": term.name, "form": term.form} for term in model.coding.terms],
        "transform": model.preparation.transform,
        "cutpoint": model.cutpoint,
        "unbounded": model.is_unbounded,
        "shrinkage": model.shrinkage,
        "baseline_survival": _survival(model.baselines.overall, times),
        "within_groups": model.group_means is not None,
        "groups": groups,
    }


def _terms(names: list[str], weights: Floats, centres: Floats) -> list[Summary]:
    # Centred within groups, a gene's mean is 0 but for rounding.
    centres = np.where(np.abs(centres) < 1e-10, 0.0, centres)
    rows = zip(names, weights, centres, strict=True)
    return [{"term": name, "weight": weight, "centre": centre} for name, weight, centre in rows]


def _survival(baseline: Baseline, times: Floats) -> Floats:
    return np.where(times <= baseline.reach, np.exp(-baseline.at(times)), np.nan)
