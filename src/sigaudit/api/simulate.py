"""Simulate a cohort whose truth is known."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sigaudit.api.record import header
from sigaudit.api.result_kinds import SimulationTruth
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.options.keywords import takes
from sigaudit.options.population import PopulationOptions
from sigaudit.options.studies import SimulationOptions
from sigaudit.recipes.signature import as_patients
from sigaudit.report.tables import inert
from sigaudit.results.simulate import (
    SimulateAsked,
    SimulatedCohort,
    SimulateRecord,
    TrueGenes,
    TruePatients,
)
from sigaudit.runner.runner import single_threaded
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.studies import simulation
from sigaudit.studies.grids import divide_settings


@dataclass(frozen=True, repr=False)
class Simulation(SimulationTruth):
    """A simulated cohort. Saving it writes the two files that the other commands read."""

    _tables: simulation.Tables

    @cached_property
    def cohort(self) -> Cohort:
        clinical = self._tables.clinical
        covariates = clinical.iloc[:, 2:] if clinical.shape[1] > 2 else None
        return Cohort(self._tables.expression, clinical["time"], clinical["event"], covariates)

    @property
    def genes(self) -> pd.DataFrame:
        """Each gene's true `coef` per standard deviation, and the `marginal_coef` of it alone."""
        return self._tables.genes.copy()

    @property
    def log_hazard(self) -> "pd.Series[float]":
        return self._tables.log_hazard.copy()

    def _other_files(self, folder: Path) -> dict[str, str]:
        import pyarrow  # Slow to import, but ten times faster than pandas on a matrix.
        from pyarrow import csv

        expression, out = self._tables.expression, io.BytesIO()
        columns = [list(map(inert, expression.columns)), *expression.to_numpy()]
        names = ["gene", *map(inert, expression.index)]
        csv.write_csv(pyarrow.table(columns, names=names), out)
        clinical = self._tables.clinical.rename(index=inert).to_csv(lineterminator="\n")
        return {"expression.csv": out.getvalue().decode(), "clinical.csv": clinical}


@takes(SimulationOptions, PopulationOptions)
def simulate(
    patients: int | None = None,
    *,
    expression: Patients | Cohort | pd.DataFrame | None = None,
    **options: Any,
) -> Simulation:
    """Draw patients from a population whose truth is known (docs/simulation.md).

    Parameters
    ----------
    expression
        Your own matrix. Only the outcomes are then simulated, and the seed picks the real genes.

    Returns
    -------
    Simulation
        With the `cohort`, and the truth in `genes` and `log_hazard`.

    Examples
    --------
    >>> simulated = sa.simulate(50, genes=30, real_genes=3)
    >>> len(simulated.cohort), int((simulated.genes.coef != 0).sum())
    (50, 3)
    """
    given = {"patients": patients, **options}
    settings, changes = divide_settings(SimulationOptions, given, Assumptions())
    rng = np.random.default_rng(settings.seed)
    with single_threaded():
        if expression is None:
            assumed = Assumptions().changed(**changes)
            tables = simulation.from_assumptions(assumed, settings.patients or 200, rng)
        else:
            simulation.refuse_settings_of_genes(changes)
            measured = as_patients(expression)
            assumed = Assumptions().changed(**changes, genes=len(measured.genes))
            tables = simulation.on_matrix(assumed, measured, settings.patients, rng)
    asked = assumed.model_dump() | settings.model_dump() | {"own_matrix": expression is not None}
    record = SimulateRecord(
        **header(),
        kind="simulate",
        settings=SimulateAsked.model_validate(asked),
        cohort=SimulatedCohort(
            patients=len(tables.clinical),
            events=tables.clinical["event"].sum(),
            genes=len(tables.genes),
            covariates=tuple(tables.clinical.columns[2:]),
        ),
        population=tables.truth,
        genes=TrueGenes.model_validate(dict(tables.genes.reset_index())),
        patients=TruePatients.model_validate(dict(tables.log_hazard.reset_index())),
    )
    return Simulation(record, tables)
