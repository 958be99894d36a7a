"""Carry a signature over to other data: which genes are there, and are they on its scale?"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sigaudit.audits.plan import Summary
from sigaudit.cohort.covariates import level_key
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.terms import Categories, Curve, Grades
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.columns import gather
from sigaudit.messages import InputError, counted, examples
from sigaudit.readers.ids import id_key
from sigaudit.recipes.signature import Block, Signature

_FEWEST_TO_COMPARE = 20
_SHIFTED, _FAR = 0.25, 10.0  # the genes' means, in the training patients' standard deviations
_STRETCHED, _OTHER_SCALE = 1.5, 8.0  # the ratio of standard deviations
_ENSEMBL_VERSION = re.compile(r"(?<=\d{9})\.\d+$")


def find_genes(wanted: Sequence[str], measured: Sequence[str]) -> Ints:
    """Each gene's column, or -1. Failing the exact name, the one that differs only in spelling."""
    exact = {gene: column for column, gene in enumerate(measured)}
    if all(gene in exact for gene in wanted):
        return np.array([exact[gene] for gene in wanted], np.int64)
    keys = [id_key(_ENSEMBL_VERSION.sub("", gene)) for gene in measured]
    uses, taken = Counter(keys), set(wanted)
    loose = {key: k for k, key in enumerate(keys) if uses[key] == 1 and measured[k] not in taken}
    found = [exact.get(g, loose.get(id_key(_ENSEMBL_VERSION.sub("", g)), -1)) for g in wanted]
    return np.array(found, np.int64)


def measured_values(patients: Patients, columns: Ints) -> Floats:
    """Patients × genes, with NaN for what is missing and for a column of -1."""
    unfilled = np.full(len(columns), np.nan)
    values = gather(patients.table.matrix, patients.rows, np.maximum(columns, 0), unfilled)
    values[:, columns < 0] = np.nan
    return values


def refuse_missing(genes: Sequence[str], share: float, most: float) -> None:
    if share > most + 1e-12 or share > 1 - 1e-12:
        raise InputError(
            f"The data lack {counted(len(genes), 'gene')} of the signature, with "
            f"{share:.0%} of its "
            f"weight: {examples(genes)}. Check that both use the same kind of names. To go on "
            f"without them, raise --max-missing from {most:g}."
        )


@dataclass(frozen=True)
class Transfer:
    """`model` scores the new patients. A gene that they lack counts as the training mean."""

    model: Signature
    found: Summary
    cautions: list[str]


def transfer(
    model: Signature, patients: Patients, *, standardise: bool, most_missing: float
) -> Transfer:
    block, columns = model.gene_block, find_genes(model.genes, patients.genes)
    values, size = measured_values(patients, columns), np.abs(block.weights * block.sd)
    observed = (~np.isnan(values)).sum(axis=0)
    # One patient's blank is filled as it would be in a batch. A whole cohort's is a missing gene.
    present = (columns >= 0) & ((observed > 0) | (len(patients) < _FEWEST_TO_COMPARE))
    absent = [gene for gene, there in zip(model.genes, present, strict=True) if not there]
    share, cautions = float(size[~present].sum() / (size.sum() or 1.0)), []
    refuse_missing(absent, share, most_missing)
    if absent:
        cautions.append(
            f"The data lack {counted(len(absent), 'gene')}, with {share:.0%} of the signature's "
            f"weight: {examples(absent)}. Each counts as its training mean."
        )
    mean = np.nansum(values, axis=0) / np.maximum(observed, 1)
    sd = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / np.maximum(observed - 1, 1))
    judged = (observed > 0) & (block.sd > 0)
    shift = _shift(
        mean[judged],
        sd[judged],
        block.centres[judged],
        block.sd[judged],
        len(patients),
        model.origin.patients if model.origin else np.inf,
    )
    if standardise:
        if len(patients) < _FEWEST_TO_COMPARE:
            raise InputError(f"Standardising needs {_FEWEST_TO_COMPARE} patients or more.")
        ratio = np.divide(block.sd, sd, out=np.zeros(len(sd)), where=sd > 0)
        block = Block(block.weights * ratio, mean, sd, block.unbounded.copy())
        floor = np.fmin.reduce(values, axis=0, initial=np.inf)
        fill = floor if model.preparation.fill == "floor" else mean
    else:
        fill = model.fill
        cautions += _scale_cautions(shift)
    kept = (columns >= 0) & (present | (not standardise))
    moved = replace(
        model,
        genes=tuple(patients.genes[column] for column in columns[kept]),
        fill=fill[kept],
        gene_block=Block(*(part[kept] for part in vars(block).values())),
        preparation=replace(model.preparation, transform=patients.table.preparation.transform),
        importance=None,
    )
    found = {"genes": len(model.genes), "missing": absent, "missing_weight": share, "shift": shift}
    return Transfer(moved, found, cautions)


def _shift(
    mean: Floats, sd: Floats, centres: Floats, usual_sd: Floats, patients: int, trained_on: float
) -> Summary:
    if len(mean) == 0:
        return {"location": 0.0, "scale": None, "shifted": False}
    location = float(np.sqrt(np.mean(((mean - centres) / usual_sd) ** 2)))
    by_chance = np.sqrt(1 / patients + 1 / trained_on)
    scale = float(np.median(sd / usual_sd)) if patients >= _FEWEST_TO_COMPARE else None
    stretched = scale is not None and not 1 / _STRETCHED < scale < _STRETCHED
    shifted = location > max(_SHIFTED, 2.5 * by_chance) or stretched
    return {"location": location, "scale": scale, "shifted": bool(shifted)}


def _scale_cautions(shift: Summary) -> list[str]:
    text = (
        f"its genes' means lie typically {shift['location']:.2g} training standard deviations away"
    )
    if shift["scale"] is not None:
        text += f", and their spread is {shift['scale']:.2f} times as large"
    if shift["location"] > _FAR or not 1 / _OTHER_SCALE < (shift["scale"] or 1.0) < _OTHER_SCALE:
        raise InputError(
            f"The data are not on the signature's scale: {text}. Check --transform. For another "
            "platform, --standardise gives each gene the training mean and spread."
        )
    if not shift["shifted"]:
        return []
    return [
        f"Expression is shifted from the signature's, as by a batch or platform: {text}. "
        f"Risk groups "
        "and survival chances can be far off. --standardise removes the shift, but also any real "
        "difference in risk between the cohorts."
    ]


def check_covariates(model: Signature, patients: Patients) -> None:
    """A covariate in another coding would weaken the clinical model, and so flatter the genes."""
    covariates = {covariate.name: covariate for covariate in patients.covariates}
    for term in model.coding.terms:
        covariate = covariates[term.name]
        term.columns(covariate)
        values = covariate.values[~np.isnan(covariate.values)]
        labels = [
            f"{v:g}" if covariate.levels is None else covariate.levels[int(v)] for v in values
        ]
        if isinstance(term, Curve):
            low, high = term.quartiles
            strange, usual = (
                np.abs(values - (low + high) / 2) > 4 * (high - low),
                f"quartiles of {low:g} and {high:g}",
            )
        else:
            known = [
                f"{v:g}" if isinstance(term, Grades) else str(v)
                for group in term.groups
                for v in group
            ]
            keys, usual = set(map(level_key, known)), examples(known, 8)
            strange = np.array([level_key(label) not in keys for label in labels], np.bool_)
        limit = 0.5 if isinstance(term, Curve) else 0.25 if isinstance(term, Categories) else 0.1
        if term.width and len(values) >= _FEWEST_TO_COMPARE and strange.mean() > limit:
            odd = examples(dict.fromkeys(np.array(labels)[strange]))
            raise InputError(
                f"{term.name!r} has {odd} here, but the signature was built with {usual}. Recode "
                "it, or use the genes alone with --covariates none."
            )
