"""Patients with their outcome."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sigaudit.cohort.alignment import aligned
from sigaudit.cohort.covariates import Covariate
from sigaudit.cohort.groups import GroupMeans, Groups
from sigaudit.cohort.leaks import refuse_leaks
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Expression, Frozen, Patients
from sigaudit.cohort.provenance import Note, Source, left_out
from sigaudit.cohort.split import flag_test_patients
from sigaudit.cohort.values import as_cells, frozen
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.columns import centre_within_groups
from sigaudit.messages import InputError, counted


class Cohort(Frozen):
    """Patients with a right-censored outcome.

    Parameters
    ----------
    expression
        Patients × genes, as an array or a DataFrame. It is taken on the scale given.
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".
    clinical
        A column for each covariate. Text and categorical columns are levels. Labelled tables are
        joined by label.
    split
        "train" or "test" for each patient. Test patients are scored once, at the end.
    group
        Each patient's site or cohort. Patients are then compared only within one.

    Examples
    --------
    >>> sa.Cohort(np.eye(3), time=[5, 12, 7], event=[1, 0, 1])
    Cohort(3 patients, 2 events, 3 genes, covariates=[])
    """

    patients: Patients
    outcome: Outcome
    is_test: Flags | None
    log: tuple[Note, ...]
    source: Source | None

    def __init__(
        self,
        expression: ArrayLike | Expression,
        time: ArrayLike,
        event: ArrayLike,
        clinical: pd.DataFrame | Sequence[Covariate] | None = None,
        *,
        split: ArrayLike | None = None,
        group: ArrayLike | None = None,
    ) -> None:
        expression, time, event, clinical, split, group = aligned(
            expression=expression,
            time=time,
            event=event,
            clinical=clinical,
            split=split,
            group=group,
        )
        patients = Patients(expression, clinical)
        outcome = Outcome.checked(time, event)
        outcome = outcome if group is None else outcome.grouped(group)
        is_test = None
        if split is not None:
            is_test = frozen(flag_test_patients(as_cells(split), "split"))
        for name, values in (("time", outcome), ("split", is_test)):
            if values is not None and len(values) != len(patients):
                raise InputError(
                    f"{name} has {len(values):,} values, but expression has {len(patients):,} "
                    "rows. It must be patients × genes."
                )
        refuse_leaks(patients, outcome)
        if outcome.group is not None:
            patients = patients.with_groups(Groups(outcome.group, outcome.group_names))
        vars(self).update(patients=patients, outcome=outcome, is_test=is_test, log=(), source=None)

    @classmethod
    def unchecked(cls, patients: Patients, outcome: Outcome) -> Self:
        """From parts that are known to belong together, such as simulated ones."""
        cohort = cls.__new__(cls)
        vars(cohort).update(patients=patients, outcome=outcome, is_test=None, log=(), source=None)
        return cohort

    def __len__(self) -> int:
        return len(self.patients)

    def __repr__(self) -> str:
        return (
            f"Cohort({counted(len(self), 'patient')}, {counted(self.outcome.events, 'event')}, "
            f"{counted(len(self.genes), 'gene')}, covariates={self.covariate_names})"
        )

    @property
    def ids(self) -> list[str]:
        return self.patients.ids

    @property
    def genes(self) -> tuple[str, ...]:
        return self.patients.genes

    @property
    def time(self) -> Floats:
        return self.outcome.time

    @property
    def event(self) -> Flags:
        return self.outcome.event

    @property
    def covariate_names(self) -> list[str]:
        return [covariate.name for covariate in self.patients.covariates]

    def take(self, rows: ArrayLike) -> Self:
        """Some patients, by position or by mask. The matrix is shared, not copied."""
        try:
            chosen: Ints = np.arange(len(self))[np.asarray(rows)]
        except IndexError as error:
            raise InputError(f"take() needs positions or a mask of patients: {error}.") from None
        return self._replace(
            patients=self.patients.take(chosen),
            outcome=self.outcome.take(chosen),
            is_test=None if self.is_test is None else frozen(self.is_test[chosen]),
            source=None,
        )

    def training(self) -> Self:
        """The training patients of the split, or everyone if there is none."""
        return self if self.is_test is None else self.take(~self.is_test)._replace(is_test=None)

    def test(self) -> Self | None:
        return None if self.is_test is None else self.take(self.is_test)._replace(is_test=None)

    def without_split(self) -> Self:
        return self._replace(is_test=None, source=None)

    def with_outcome(self, outcome: Outcome) -> Self:
        return self._replace(outcome=outcome, source=None)

    def with_genes(self, genes: Sequence[str]) -> Self:
        patients, log = self.patients.with_genes(genes), self.log
        if len(genes) < len(self.genes):
            kept = f"{counted(len(genes), 'listed gene')}, of {len(self.genes):,}"
            method = f"The analysis was limited to {kept} measured."
            log = (*log, Note("genes", f"Kept only {kept}.", method=method))
        return self._replace(patients=patients, log=log, source=None)

    def within_groups(self) -> tuple[Self, GroupMeans | None]:
        """With each gene less its mean in the patient's group, and those means.

        A change of platform adds a constant for each gene and group, and this takes it out again.
        The matrix is copied. Without groups, it is the cohort itself.
        """
        group, names, patients = self.outcome.group, self.outcome.group_names, self.patients
        if group is None:
            return self, None
        matrix, means = centre_within_groups(
            patients.table.matrix, patients.rows, group, len(names)
        )
        table = replace(patients.table, matrix=matrix, ids=tuple(self.ids))
        present = GroupMeans(
            {names[code]: means[code] for code in np.unique(group).tolist()}, names
        )
        return self._replace(patients=patients.with_table(table), source=None), present

    def without_covariates(self) -> Self:
        return self._replace(patients=self.patients.without_covariates(), source=None)

    def with_provenance(self, log: Sequence[Note], source: Source | None) -> Self:
        return self._replace(log=tuple(log), source=source)

    def complete_cases(self) -> Self:
        """The patients who have every covariate. Filling the gaps would fake added value."""
        complete = self.patients.has_all_covariates
        if complete.all():
            return self
        gaps = {c.name: int(np.isnan(c.values).sum()) for c in self.patients.covariates}
        by_column = ", ".join(f"{name}: {count:,}" for name, count in gaps.items() if count)
        if not complete.any():
            raise InputError(
                f"No patient has every covariate. Missing values by column: {by_column}."
            )
        note = left_out(
            int((~complete).sum()), "patient", f"with a missing covariate ({by_column})"
        )
        return self.take(complete).with_provenance((*self.log, note), self.source)
