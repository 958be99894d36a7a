"""What a recipe returns: any frozen model, or the linear one that can be saved."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.covariates import level_key
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.values import finite_vector, frozen
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.kernels.columns import gather
from sigaudit.messages import InputError, RebuildError
from sigaudit.recipes.candidates import Candidates
from sigaudit.recipes.origin import Origin
from sigaudit.stats.cox import weighted_sum

_CELLS_AT_ONCE = 1 << 17


class Model(Protocol):
    def risk(self, patients: Patients, /) -> Floats:
        """A score for each patient. Higher means higher hazard."""
        ...


@dataclass(frozen=True, eq=False)
class Block:
    """Columns of a linear model: the score is the sum of weight × (value - centre).

    Where a column is `unbounded` the data put no limit on its weight. The weight kept still ranks
    patients as the limit would, but is no hazard ratio.
    """

    weights: Floats
    centres: Floats
    sd: Floats
    unbounded: Flags

    def __post_init__(self) -> None:
        for array in vars(self).values():
            frozen(array)

    def score(self, values: Floats) -> Floats:
        step = max(_CELLS_AT_ONCE // max(values.shape[1], 1), 1)
        if len(values) > step:  # A model of all genes would otherwise copy the matrix twice.
            return np.concatenate(
                [self.score(values[k : k + step]) for k in range(0, len(values), step)]
            )
        return weighted_sum(values - self.centres, self.weights)


@dataclass(frozen=True, eq=False, repr=False)
class Signature:
    """A frozen linear risk score. It may have no genes, and it may have no covariates.

    `baseline_hazard` is cumulative, at `baseline_times`, for a score of 0. `details` holds what
    the recipe chose or counted on the way, such as the penalty. Some recipes also give each gene an
    `importance`, or keep the `candidates` that they tried, which are not saved. A signature built
    on groups has the times and hazards of each in `group_baselines`, beside those of all together.
    """

    genes: tuple[str, ...]
    fill: Floats
    gene_block: Block
    coding: ClinicalCoding
    clinical_block: Block
    baseline_times: Floats
    baseline_hazard: Floats
    cutpoint: float
    preparation: Preparation
    details: dict[str, int | float | str] = field(default_factory=dict)
    importance: Floats | None = None
    candidates: Candidates | None = None
    group_baselines: dict[str, tuple[Floats, Floats]] = field(default_factory=dict)
    origin: Origin | None = None

    def __repr__(self) -> str:
        covariates = [term.name for term in self.coding.terms]
        return f"Signature(genes={len(self.genes)}, covariates={covariates})"

    @property
    def weights(self) -> Floats:
        """The log hazard ratio of each gene, per unit of expression."""
        return self.gene_block.weights

    @property
    def is_unbounded(self) -> bool:
        return bool(self.gene_block.unbounded.any() or self.clinical_block.unbounded.any())

    def risk(self, patients: Patients | Cohort) -> Floats:
        """The log relative hazard. NaN for a patient who lacks one of the model's covariates."""
        patients = as_patients(patients)
        return self.gene_score(patients) + self.clinical_score(patients)

    def high_risk(self, patients: Patients | Cohort) -> Flags:
        """Who is above the cut-point."""
        risk = self.risk(patients)
        if np.isnan(risk).any():
            raise InputError("A patient with a missing covariate has no risk group.")
        return risk > self.cutpoint

    def survival(
        self,
        patients: Patients | Cohort,
        times: ArrayLike,
        groups: Sequence[str | None] | None = None,
    ) -> Floats:
        """Patients × times: the chance of being free of the event. NaN after the last event."""
        times = finite_vector(times, "times")
        known = times <= self.baseline_times.max(initial=-np.inf)
        return np.where(known, self.chances(self.risk(patients), times, groups), np.nan)

    def chances(
        self, risk: Floats, times: ArrayLike, groups: Sequence[str | None] | None = None
    ) -> Floats:
        """From scores, with the hazard held level after the last event."""

        def cumulative(when: Floats, hazard: Floats) -> Floats:
            return np.append(0.0, hazard).take(np.searchsorted(when, np.asarray(times), "right"))

        hazard = np.tile(cumulative(self.baseline_times, self.baseline_hazard), (len(risk), 1))
        if groups is not None:
            if len(groups) != len(risk):
                raise InputError(f"groups needs a value for each of the {len(risk):,} patients.")
            keys = np.array([level_key(str(group)) for group in groups])
            for name, baseline in self.group_baselines.items():
                hazard[keys == level_key(name)] = cumulative(*baseline)
        with np.errstate(over="ignore"):
            return np.exp(-hazard * np.exp(np.minimum(risk, 700.0))[:, None])

    def missing_weight(self, patients: Patients) -> Floats:
        """For each patient, the share of the genes' weight that rests on filled values."""
        size, table = np.abs(self.weights * self.gene_block.sd), patients.table
        values = gather(
            table.matrix, patients.rows, table.columns(self.genes), np.full(len(size), np.nan)
        )
        return np.asarray(np.isnan(values) @ size / (size.sum() or 1.0))

    def gene_values(self, patients: Patients) -> Floats:
        table = patients.table
        if self.genes and table.preparation.transform != self.preparation.transform:
            raise InputError(
                f"The signature was built on data read with transform="
                f"{self.preparation.transform!r}, but these have {table.preparation.transform!r}. "
                "Read them with the signature's transform."
            )
        return gather(table.matrix, patients.rows, table.columns(self.genes), self.fill)

    def gene_score(self, patients: Patients) -> Floats:
        return self.gene_block.score(self.gene_values(patients))

    def clinical_score(self, patients: Patients) -> Floats:
        return self.clinical_block.score(self.coding.design(patients))

    def to_frame(self) -> pd.DataFrame:
        """A row for each gene."""
        block = self.gene_block
        per_sd = np.where(block.unbounded, np.nan, block.weights * block.sd)
        columns = {
            "weight": block.weights,
            "centre": block.centres,
            "sd": block.sd,
            "hazard_ratio_per_sd": np.exp(np.clip(per_sd, -700, 700)),
            "unbounded": block.unbounded,
        }
        if self.importance is not None:
            columns["importance"] = self.importance
        return pd.DataFrame(columns, index=pd.Index(self.genes, name="gene"))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a `signature.json` that holds this one model."""
        from sigaudit.recipes.signature_file import Signatures

        Signatures.of(self).save(path, overwrite=overwrite)


def as_patients(patients: Patients | Cohort | pd.DataFrame) -> Patients:
    if isinstance(patients, Cohort):
        return patients.patients
    return patients if isinstance(patients, Patients) else Patients(patients)


def risk_of(model: Model, patients: Patients) -> Floats:
    """Any model's scores, checked."""
    risk = np.asarray(model.risk(patients), np.float64)
    if risk.shape != (len(patients),) or not np.isfinite(risk).all():
        raise RebuildError(
            f"A model must give one finite score for each patient. For {len(patients):,} it gave "
            f"{int(np.isfinite(risk).sum()):,}, in an array of shape {risk.shape}."
        )
    return risk
