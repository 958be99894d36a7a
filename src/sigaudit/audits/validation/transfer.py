"""Carry a signature over to other data: which genes are there, and are they on its scale?"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sigaudit.audits.validation.scale import (
    off_the_scale,
    refuse_other_logarithm,
    scale_cautions,
    shift_from,
)
from sigaudit.cohort.groups import FEWEST_TO_COMPARE
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError, counted, examples, mention
from sigaudit.readers.ids import id_key
from sigaudit.recipes.signature import Block, Signature
from sigaudit.results.cautions import Caution, LackingGenes
from sigaudit.results.transfer import Shift

_MOST_FILLED_ALONE = 0.5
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
    values = patients.values(np.maximum(columns, 0))
    values[:, columns < 0] = np.nan
    return values


def refuse_missing(genes: Sequence[str], share: float, most: float) -> None:
    if share > most + 1e-12 or share > 1 - 1e-12:
        # An audit allows none to be missing, and has no option to change that.
        remedy = (
            f"raise {mention('max_missing')}, which is {most:g}"
            if most
            else "take them off its list"
        )
        raise InputError(
            f"The data lack {counted(len(genes), 'gene')} of the signature, with {share:.0%} of "
            f"its weight: {examples(genes)}. Check that both use the same kind of names. To go on "
            f"without them, {remedy}."
        )


@dataclass(frozen=True)
class Transfer:
    """`model` scores the new patients. A gene that they lack counts as the training mean."""

    model: Signature
    genes: int  # before any were lost
    missing: tuple[str, ...]
    missing_weight: float
    cautions: list[Caution]
    shift: Shift | None = None
    is_new_group: bool = False

    @property
    def is_shifted(self) -> bool:
        return self.shift is not None and self.shift.shifted


def transfer(
    model: Signature, patients: Patients, *, standardise: bool, most_missing: float
) -> Transfer:
    """The patients must be of one group, or of none."""
    columns = find_genes(model.genes, patients.genes)
    values = measured_values(patients, columns)
    refuse_other_logarithm(model, values, patients.table.preparation, standardise=standardise)
    observed = (~np.isnan(values)).sum(axis=0)
    mean = np.nansum(values, axis=0) / np.maximum(observed, 1)
    sd = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / np.maximum(observed - 1, 1))
    group = patients.groups_or_one.members()[0][0]
    is_new_group = model.group_means is not None and model.group_means.of(group) is None
    trained_on = model.origin.patients if model.origin else np.inf
    is_known_group = model.group_means is not None and not is_new_group
    if model.group_means is not None:
        trained_on /= max(len(model.group_means.means), 1)
    model = model.in_group(group, mean)
    block = model.gene_block
    size = np.abs(block.weights * block.sd)
    # A gene that is blank for everyone is missing. A lone patient's blanks are filled as they would
    # be in a batch, unless they are most of the weight.
    present = (columns >= 0) & (observed > 0)
    is_lone = len(patients) == 1 and size[~present].sum() <= _MOST_FILLED_ALONE * size.sum()
    may_be_undetected = model.preparation.fill == "floor" and len(patients) < FEWEST_TO_COMPARE
    if is_lone or may_be_undetected:
        present = columns >= 0
    absent = [model.genes[gene] for gene in np.flatnonzero(~present & (block.weights != 0))]
    share = float(size[~present].sum() / (size.sum() or 1.0))
    refuse_missing(absent, share, most_missing)
    cautions: list[Caution] = [LackingGenes("signature", tuple(absent), share)] if absent else []
    if is_new_group:
        cautions.append("new group")
    shift = shift_from(block, np.where(observed > 0, mean, np.nan), sd, len(patients), trained_on)
    if standardise:
        if len(patients) < FEWEST_TO_COMPARE:
            raise InputError(f"Standardising needs {FEWEST_TO_COMPARE} patients or more.")
        ratio = np.divide(block.sd, sd, out=np.zeros(len(sd)), where=sd > 0)
        block = Block(block.weights * ratio, mean, sd, block.unbounded.copy())
        floor = np.fmin.reduce(values, axis=0, initial=np.inf)
        fill = floor if model.preparation.fill == "floor" else mean
    else:
        fill = model.fill
        far = off_the_scale(block, values)
        strays = np.array(patients.ids)[far].tolist() if far.mean() < 0.5 else []
        cautions += scale_cautions(shift, strays, group if is_known_group else None)
    kept = (columns >= 0) & (present | (not standardise))
    moved = replace(
        model,
        genes=tuple(patients.genes[column] for column in columns[kept]),
        fill=fill[kept],
        gene_block=Block(*(part[kept] for part in vars(block).values())),
        preparation=replace(model.preparation, transform=patients.table.preparation.transform),
        importance=None,
    )
    measured = Shift(**shift._asdict())
    return Transfer(moved, len(model.genes), tuple(absent), share, cautions, measured, is_new_group)
