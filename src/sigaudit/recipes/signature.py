"""What a recipe returns: any frozen model, or the linear one that can be saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.groups import Groups
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.values import finite_vector
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.kernels.columns import gather
from sigaudit.messages import InputError, RebuildError
from sigaudit.recipes.baseline import Baselines, survival_from
from sigaudit.recipes.signature_parts import Block, SignatureParts
from sigaudit.recipes.signature_writing import role_of, save_models

__all__ = ["Block", "Model", "Signature", "as_patients", "risk_of"]


class Model(Protocol):
    def risk(self, patients: Patients, /) -> Floats:
        """A score for each patient. Higher means higher hazard."""
        ...


@dataclass(frozen=True, eq=False, repr=False)
class Signature(SignatureParts):
    """A frozen linear risk score. It may have no genes, and it may have no covariates.

    Chances come from `baselines`, and from the score times `shrinkage`. That factor is measured by
    an audit; without one it is None, and the chances are as fitted. A signature built within groups
    first takes `group_means` off each patient's expression.

    `details` holds what the recipe chose or counted on the way, such as the penalty. Some recipes
    also give each gene an `importance`, or keep the `candidates` that they tried, which are not
    saved. `training_patients` is saved in a private file of its own.
    """

    def __repr__(self) -> str:
        covariates = [term.name for term in self.coding.terms]
        return f"Signature(genes={len(self.genes)}, covariates={covariates})"

    @property
    def weights(self) -> Floats:
        """The log hazard ratio of each gene, per unit of expression, as fitted."""
        return self.gene_block.weights

    @property
    def baseline_times(self) -> Floats:
        return self.baselines.overall.times

    @property
    def baseline_hazard(self) -> Floats:
        """Cumulative, at `baseline_times`, for a score of 0."""
        return self.baselines.overall.hazard

    @property
    def is_unbounded(self) -> bool:
        return bool(self.gene_block.unbounded.any() or self.clinical_block.unbounded.any())

    def risk(self, patients: Patients | Cohort) -> Floats:
        """The score, as fitted. NaN for a patient who lacks one of the model's covariates."""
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
        """Patients × times: the chance of being free of the event. NaN beyond the baseline's end.

        `groups` names the patients' groups, if they do not hold them already.
        """
        patients, times = as_patients(patients), finite_vector(times, "times")
        if groups is not None:
            patients = patients.with_groups(Groups.from_labels(groups))
        log_hazard = self.recalibrated(self.risk(patients))
        chances = np.empty((len(patients), len(times)))
        for group, rows in patients.groups_or_one.members():
            baseline = self.baselines.of(group)
            hazard = np.where(times <= baseline.reach, baseline.at(times), np.nan)
            chances[rows] = survival_from(hazard, log_hazard[rows])
        return chances

    def recalibrated(self, risk: Floats) -> Floats:
        """From scores to the log relative hazards behind the chances."""
        return risk if self.shrinkage is None else self.shrinkage * risk

    def in_group(self, group: str | None, means: Floats | None = None) -> Self:
        """As a signature without groups, for patients of this one. A new group needs `means`."""
        model = replace(self, baselines=Baselines(self.baselines.of(group)), group_means=None)
        if self.group_means is None:
            return model
        known = self.group_means.of(group)
        means = means if known is None else known
        assert means is not None
        # A gene that the group's training patients lacked has no mean to be measured from. It is
        # always filled, and so adds the same to every score.
        block, measured = self.gene_block, ~np.isnan(means)
        offset = float(block.weights[~measured] @ (self.fill - block.centres)[~measured])
        means, weights = np.where(measured, means, 0.0), np.where(measured, block.weights, 0.0)
        block = replace(block, weights=weights, centres=block.centres + means)
        return replace(model, gene_block=block, fill=self.fill + means, gene_offset=offset)

    def missing_weight(self, patients: Patients) -> Floats:
        """For each patient, the share of the genes' weight that rests on filled values."""
        size = np.abs(self.weights * self.gene_block.sd)
        values = patients.values(patients.table.columns(self.genes))
        return np.asarray(np.isnan(values) @ size / (size.sum() or 1.0))

    def gene_values(self, patients: Patients) -> Floats:
        table = patients.table
        if self.genes and table.preparation.transform != self.preparation.transform:
            raise InputError(
                f"The signature was built on data read with transform="
                f"{self.preparation.transform!r}, but these have {table.preparation.transform!r}. "
                "Read them with the signature's transform."
            )
        columns = table.columns(self.genes)
        if self.group_means is None or not self.genes:
            return gather(table.matrix, patients.rows, columns, self.fill)
        values = patients.values(columns)
        self.group_means.subtract_from(values, patients.groups_or_one)
        np.copyto(values, self.fill, where=np.isnan(values))
        return values

    def gene_score(self, patients: Patients) -> Floats:
        return self.gene_block.score(self.gene_values(patients)) + self.gene_offset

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
        """Write a `signature.json` that holds this one model, and its private file beside it."""
        save_models({role_of(self): self}, self, Path(path), overwrite=overwrite)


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
