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
from sigaudit.recipes.baseline import LARGEST_EXPONENT, Baselines, survival_from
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

    A signature comes from `Recipe.fit`, from an audit or from `load_signature`.

    Attributes
    ----------
    genes : tuple of str
        The names of its genes, in the order of `weights`.
    fill : ndarray
        For each gene, the value that stands in for a missing one.
    gene_block, clinical_block : Block
        The weights, centres and standard deviations of the genes, and of the coded covariates.
    coding : ClinicalCoding
        How the covariates become columns.
    baselines : Baselines
        The cumulative hazard over time at a score of 0, from which chances are worked out.
    cutpoint : float
        The score above which a patient is at high risk.
    preparation : Preparation
        How the training expression was transformed and filled when it was read.
    details : dict
        What the recipe chose or counted on the way, such as the penalty.
    importance : ndarray or None
        Each gene's importance, from the recipes that define one.
    candidates : Candidates or None
        The models that the recipe tried, if it keeps them. They are not saved.
    shrinkage : float or None
        The factor, measured by an audit, by which scores are shrunk before they become chances.
        If it is None, the chances are as fitted.
    group_means : GroupMeans or None
        If it was built within groups, the means that are first taken off a patient's expression.
    gene_offset : float
        A constant in the genes' score, which only `in_group` sets.
    origin : Origin or None
        A summary of the training cohort.
    training_patients : TrainingPatients or None
        What recognises the training patients. It is saved in a private file of its own.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
    >>> len(signature.genes), signature.weights.shape
    (5, (5,))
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
        """The times at which `baseline_hazard` is known."""
        return self.baselines.overall.times

    @property
    def baseline_hazard(self) -> Floats:
        """The cumulative hazard at `baseline_times`, for a score of 0."""
        return self.baselines.overall.hazard

    @property
    def is_unbounded(self) -> bool:
        """Whether the training data put no limit on one of the weights."""
        return bool(self.gene_block.unbounded.any() or self.clinical_block.unbounded.any())

    def risk(self, patients: Patients | Cohort) -> Floats:
        """Score patients, with the weights as fitted.

        Parameters
        ----------
        patients : Patients or Cohort
            The patients to score. Their genes are matched by name.

        Returns
        -------
        ndarray of shape (patients,)
            Higher means higher hazard. NaN for a patient who lacks one of the covariates.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.risk(cohort).shape
        (80,)
        """
        patients = as_patients(patients)
        return self.gene_score(patients) + self.clinical_score(patients)

    def high_risk(self, patients: Patients | Cohort) -> Flags:
        """Say who is above the cut-point.

        Parameters
        ----------
        patients : Patients or Cohort
            The patients to score. Their genes are matched by name. None may lack a covariate.

        Returns
        -------
        ndarray of shape (patients,)
            True for the patients at high risk.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> int(signature.high_risk(cohort).sum())
        40
        """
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
        """Give each patient's chance of being free of the event at some times.

        Parameters
        ----------
        patients : Patients or Cohort
            The patients to score. Their genes are matched by name.
        times : array-like
            In the unit of the training cohort's times.
        groups : sequence of str, optional
            Each patient's group, if the patients do not hold that already.

        Returns
        -------
        ndarray of shape (patients, times)
            NaN at times beyond the end of the baseline hazard.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.survival(cohort, times=[1, 2]).shape
        (80, 2)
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
        """Turn scores into the log relative hazards behind the chances.

        Parameters
        ----------
        risk : ndarray
            Scores, as `risk` gives them.

        Returns
        -------
        ndarray
            The scores times `shrinkage`, or the scores themselves if there is none.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.recalibrated(np.array([0.0, 1.0])).tolist()
        [0.0, 1.0]
        """
        return risk if self.shrinkage is None else self.shrinkage * risk

    def in_group(self, group: str | None, means: Floats | None = None) -> Self:
        """Make a signature without groups, for the patients of one group.

        Parameters
        ----------
        group : str or None
            The group's name.
        means : ndarray, optional
            The group's mean of each gene. A signature built within groups needs them for a
            group that it does not know.

        Returns
        -------
        Signature
            It has that group's means in its centres, and that group's baseline hazard.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> cohort = sa.Cohort(
        ...     cohort.patients.expression, cohort.time, cohort.event, group=["A", "B"] * 40
        ... )
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.in_group("A").group_means is None
        True
        """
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
        """Measure how much of each patient's score rests on filled values.

        Parameters
        ----------
        patients : Patients
            The patients to score. Their genes are matched by name.

        Returns
        -------
        ndarray of shape (patients,)
            The missing genes' share of the absolute weights, each taken per standard deviation.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> float(signature.missing_weight(cohort.patients).max())
        0.0
        """
        effects = np.abs(self.weights * self.gene_block.sd)
        values = patients.values(patients.table.columns(self.genes))
        return np.asarray(np.isnan(values) @ effects / (effects.sum() or 1.0))

    def gene_values(self, patients: Patients) -> Floats:
        """Read the signature's genes, as its weights see them.

        Parameters
        ----------
        patients : Patients
            The patients to score. Their genes are matched by name.

        Returns
        -------
        ndarray of shape (patients, genes)
            Centred within any groups, and with missing values filled.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.gene_values(cohort.patients).shape
        (80, 5)
        """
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
        """Give the genes' part of the score.

        Parameters
        ----------
        patients : Patients
            The patients to score. Their genes are matched by name.

        Returns
        -------
        ndarray of shape (patients,)

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> np.allclose(signature.gene_score(cohort.patients), signature.risk(cohort))
        True
        """
        return self.gene_block.score(self.gene_values(patients)) + self.gene_offset

    def clinical_score(self, patients: Patients) -> Floats:
        """Give the covariates' part of the score.

        Parameters
        ----------
        patients : Patients
            The patients to score. Their covariates are matched by name.

        Returns
        -------
        ndarray of shape (patients,)
            0 if the signature has no covariates, and NaN for a patient who lacks one.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> bool(signature.clinical_score(cohort.patients).any())
        False
        """
        return self.clinical_block.score(self.coding.design(patients))

    def to_frame(self) -> pd.DataFrame:
        """List the genes in a table.

        Returns
        -------
        DataFrame
            A row for each gene. An `unbounded` gene has no hazard ratio. Some recipes add the
            column `importance`.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> list(signature.to_frame())
        ['weight', 'centre', 'sd', 'hazard_ratio_per_sd', 'unbounded']
        """
        block = self.gene_block
        per_sd = np.where(block.unbounded, np.nan, block.weights * block.sd)
        columns = {
            "weight": block.weights,
            "centre": block.centres,
            "sd": block.sd,
            "hazard_ratio_per_sd": np.exp(np.clip(per_sd, -LARGEST_EXPONENT, LARGEST_EXPONENT)),
            "unbounded": block.unbounded,
        }
        if self.importance is not None:
            columns["importance"] = self.importance
        return pd.DataFrame(columns, index=pd.Index(self.genes, name="gene"))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a `signature.json` that holds this one model, and its private file.

        Parameters
        ----------
        path : str or Path
            The file to write. The private file goes beside it, with `.private` before `.json`.
        overwrite : bool, default False
            Whether to replace files that are already there.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.save("signature.json")
        >>> sa.load_signature("signature.json").main.genes == signature.genes
        True
        """
        save_models({role_of(self): self}, self, Path(path), overwrite=overwrite)


def as_patients(patients: Patients | Cohort | pd.DataFrame) -> Patients:
    if isinstance(patients, Cohort):
        return patients.patients
    return patients if isinstance(patients, Patients) else Patients(patients)


def risk_of(model: Model, patients: Patients) -> Floats:
    """Score patients with any model, and check that each got one finite score."""
    risk = np.asarray(model.risk(patients), np.float64)
    if risk.shape != (len(patients),) or not np.isfinite(risk).all():
        raise RebuildError(
            f"A model must give one finite score for each patient. For {len(patients):,} it gave "
            f"{int(np.isfinite(risk).sum()):,}, in an array of shape {risk.shape}."
        )
    return risk
