"""What recognises the patients who built a signature (docs/methods.md, "Shared patients").

It is about single patients, and so is never part of `signature.json`.
"""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.storage import Settings

# The order of 16 genes fits in 64 bits, at four bits for each.
_BAND_SIZE, _BITS_PER_GENE = 16, 4
# With several bands, a file that lacks some of the genes can still be checked.
_BANDS, _SIGNATURE_BANDS = 8, 2
_SAMPLED_GENES = 256  # twice as many as the bands need, since some will not vary enough
# With fewer distinct values in a band, strangers could have the same order by chance.
_FEWEST_DISTINCT = 12
# A gene varies enough if it has a new value in every other patient, or this many values in all.
_ENOUGH_VALUES = 50
# Where training patients share an order, strangers would too. So nearly all marks must differ.
_LEAST_SHARE_DISTINCT = 0.98
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which mixes bits well
_NO_MARK = -1


class Band(Settings):
    """A few genes, and for each training patient a short hash of the order of their values.

    The hashes are sorted, so that one patient's cannot be followed from band to band.
    """

    genes: Annotated[tuple[str, ...], Field(max_length=_BAND_SIZE)]
    centres: tuple[float, ...]
    marks: Annotated[str, Field(pattern=r"^([0-9a-f]{8})*$")]

    @model_validator(mode="after")
    def _each_gene_has_a_centre(self) -> Self:
        if len(self.centres) != len(self.genes):
            raise ValueError("each gene needs a centre")
        return self


class TrainingPatients(Settings):
    bands: tuple[Band, ...] = ()
    event_times: tuple[float, ...] = ()

    def recognises(self, patients: Patients) -> Flags | None:
        """Which of these were training patients. None if they lack the genes to tell."""
        measured, hits = set(patients.genes), []
        for band in self.bands:
            if measured.issuperset(band.genes):
                values = patients.values(patients.table.columns(band.genes))
                known = np.frombuffer(bytes.fromhex(band.marks), ">u4")
                hits.append(np.isin(_marks(values - band.centres), known))
        if not hits:
            return None
        # Among several bands one could match by chance, so then two must.
        matches_needed = 2 if len(hits) > 2 else 1
        return np.asarray(np.sum(hits, axis=0) >= matches_needed)


def training_patients_of(cohort: Cohort, signature_genes: Sequence[str]) -> TrainingPatients:
    times = tuple(np.unique(cohort.time[cohort.event]).tolist())
    return TrainingPatients(bands=_bands(cohort.patients, signature_genes), event_times=times)


def _bands(patients: Patients, signature_genes: Sequence[str]) -> tuple[Band, ...]:
    """Most bands hold genes of similar level, whose order survives any normalisation of a sample.

    Up to two hold the signature's genes, for files that have no others.
    """
    count = len(patients.genes)
    sample = np.unique(np.linspace(0, count - 1, _SAMPLED_GENES).astype(np.int64))
    values = patients.values(sample)
    changes_of_value = (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0)
    varied = changes_of_value >= min(len(patients) / 2, _ENOUGH_VALUES)
    by_level = sample[varied][np.argsort(np.nanmean(values[:, varied], axis=0))]
    wanted = _BANDS * _BAND_SIZE
    of_middle_level = by_level[max(len(by_level) - wanted, 0) // 2 :][:wanted]
    of_signature = patients.table.columns(signature_genes[: _SIGNATURE_BANDS * _BAND_SIZE])
    bands = []
    for genes, centred in ((of_middle_level, False), (of_signature, True)):
        for first in range(0, len(genes) - _FEWEST_DISTINCT + 1, _BAND_SIZE):
            columns = genes[first : first + _BAND_SIZE]
            values = patients.values(columns)
            means = np.nanmean(values, axis=0)
            # A zero keeps the sign of the mean that it replaces, as in the files already written.
            centres = means if centred else 0.0 * means
            marks = _marks(values - centres)
            marks = marks[marks != _NO_MARK]
            if len(distinct := np.unique(marks)) > _LEAST_SHARE_DISTINCT * len(marks) > 0:
                names = tuple(patients.genes[gene] for gene in columns)
                text = distinct.astype(">u4").tobytes().hex()
                bands.append(Band(genes=names, centres=tuple(centres.tolist()), marks=text))
    return tuple(bands)


def _marks(values: Floats) -> Ints:
    """A 32-bit hash of the order of each row's values, or `_NO_MARK` if too many are tied."""
    order = np.argsort(values, axis=1, kind="stable")
    shifts = _BITS_PER_GENE * np.arange(order.shape[1], dtype=np.uint64)
    packed = (order.astype(np.uint64) << shifts).sum(axis=1)
    for _ in range(2):
        packed = (packed ^ (packed >> np.uint64(29))) * _HASH_MULTIPLIER
    distinct = 1 + (np.diff(np.take_along_axis(values, order, axis=1), axis=1) > 0).sum(axis=1)
    return np.where(
        distinct >= _FEWEST_DISTINCT, (packed >> np.uint64(32)).astype(np.int64), _NO_MARK
    )
