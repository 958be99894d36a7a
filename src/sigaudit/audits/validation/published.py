"""A published gene list, or table of weights, as a score."""

from dataclasses import replace
from typing import get_args

import numpy as np

from sigaudit.audits.validation.transfer import Transfer, find_genes, refuse_missing
from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.patients import Expression, Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, mention
from sigaudit.options.cohort import Transform
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.baseline import Baselines
from sigaudit.recipes.publishing import round_cutpoint
from sigaudit.recipes.signature import Block, Signature
from sigaudit.results.cautions import Caution, LackingGenes
from sigaudit.stats.components import Components
from sigaudit.stats.genes import survey_genes


def refuse_guessed_scale(genes: GeneSet, table: Expression) -> None:
    """Weights suit only the scale that they were fitted on, and they do not say which that was."""
    if genes.weights is not None and not genes.signs_only and table.transform_was_guessed:
        raise InputError(
            "The expression is not logged, and the signature does not say whether its weights were "
            "fitted on logarithms. See how its paper prepared the data, and say so with "
            f"{mention('transform')}: none (the values as they are), log2 (log2(x + 1)) or "
            "log2-cpm (for counts, log2 of counts per million + 1).",
            choices=get_args(Transform),
        )


def as_score(
    genes: GeneSet, patients: Patients, *, standardise: bool, most_missing: float
) -> Transfer:
    """Without weights, the genes' first principal component, pointing the way of their mean."""
    survey, columns = survey_genes(patients), find_genes(genes.genes, patients.genes)
    present = (columns >= 0) & survey.usable[columns]
    absent = [gene for gene, there in zip(genes.genes, present, strict=True) if not there]
    size = np.ones(len(columns)) if genes.weights is None else np.abs(genes.weights)
    share = float(size[~present].sum() / size.sum()) if size.any() else 1.0
    refuse_missing(absent, share, most_missing)
    values = survey.values(columns[present])
    centres, sd = values.mean(axis=0), values.std(axis=0, ddof=1)
    if genes.weights is None:
        weights = first_component(values - centres)
    else:
        weights = np.array(genes.weights)[present] / (
            sd if standardise or genes.signs_only else 1.0
        )
    nothing = np.empty(0)
    model = Signature(
        genes=tuple(patients.genes[column] for column in columns[present]),
        fill=survey.fill[columns[present]],
        gene_block=Block(weights, centres, sd, np.zeros(len(sd), np.bool_)),
        coding=ClinicalCoding(),
        clinical_block=Block(nothing, nothing, nothing, np.empty(0, np.bool_)),
        baselines=Baselines(),
        cutpoint=0.0,
        preparation=patients.table.preparation,
    )
    risk = model.risk(patients)
    cautions: list[Caution] = []
    if absent:
        cautions.append(LackingGenes("published signature", tuple(absent), share))
    return Transfer(
        replace(model, cutpoint=round_cutpoint(float(np.median(risk)), risk)),
        len(columns),
        tuple(absent),
        share,
        cautions,
    )


def first_component(centred: Floats) -> Floats:
    weights = Components(centred, 1).weights(np.ones(1))
    return weights if (centred @ weights) @ centred.sum(axis=1) >= 0 else -weights
