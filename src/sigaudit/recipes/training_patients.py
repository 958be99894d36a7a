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

_BANDS, _BAND, _FEWEST_DISTINCT, _SAMPLED_GENES = 8, 16, 12, 256
_NO_MARK = -1


class Band(Settings):
    """A few genes, and for each training patient a short hash of the order of their values.

    The hashes are sorted, so that one patient's cannot be followed from band to band.
    """

    genes: Annotated[tuple[str, ...], Field(max_length=_BAND)]
    centres: tuple[float, ...]
    marks: Annotated[str, Field(pattern=r"^([0-9a-f]{8})*$")]

    @model_validator(mode="after")
    def _a_centre_each(self) -> Self:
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
        return np.asarray(np.sum(hits, axis=0) >= (2 if len(hits) > 2 else 1)) if hits else None


def training_patients_of(cohort: Cohort, own_genes: Sequence[str]) -> TrainingPatients:
    times = tuple(np.unique(cohort.time[cohort.event]).tolist())
    return TrainingPatients(bands=_bands(cohort.patients, own_genes), event_times=times)


def _bands(patients: Patients, own_genes: Sequence[str]) -> tuple[Band, ...]:
    """Most bands hold genes of like level, whose order survives any normalisation of a sample.

    Two are of the signature's own genes, for files that have no others.
    """
    count = len(patients.genes)
    sample = np.unique(np.linspace(0, count - 1, _SAMPLED_GENES).astype(np.int64))
    values = patients.values(sample)
    varied = (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0) >= min(
        len(patients) / 2, 50
    )
    by_level = sample[varied][np.argsort(np.nanmean(values[:, varied], axis=0))]
    alike = by_level[max(len(by_level) - _BANDS * _BAND, 0) // 2 :][: _BANDS * _BAND]
    own = patients.table.columns(own_genes[: 2 * _BAND])
    bands = []
    for genes, centred in ((alike, False), (own, True)):
        for first in range(0, len(genes) - _FEWEST_DISTINCT + 1, _BAND):
            columns = genes[first : first + _BAND]
            values = patients.values(columns)
            centres = np.nanmean(values, axis=0) * centred
            marks = _marks(values - centres)
            marks = marks[marks != _NO_MARK]
            # Where training patients share an order, strangers would too.
            if len(distinct := np.unique(marks)) > 0.98 * len(marks) > 0:
                names = tuple(patients.genes[gene] for gene in columns)
                text = distinct.astype(">u4").tobytes().hex()
                bands.append(Band(genes=names, centres=tuple(centres.tolist()), marks=text))
    return tuple(bands)


def _marks(values: Floats) -> Ints:
    order = np.argsort(values, axis=1, kind="stable")
    packed = (order.astype(np.uint64) << (4 * np.arange(order.shape[1], dtype=np.uint64))).sum(
        axis=1
    )
    for _ in range(2):
        packed = (packed ^ (packed >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    distinct = 1 + (np.diff(np.take_along_axis(values, order, axis=1), axis=1) > 0).sum(axis=1)
    return np.where(
        distinct >= _FEWEST_DISTINCT, (packed >> np.uint64(32)).astype(np.int64), _NO_MARK
    )
