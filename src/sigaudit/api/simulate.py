"""Simulate a cohort whose truth is known."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from sigaudit.api.record import header
from sigaudit.api.result_kinds import SimulationTruth
from sigaudit.api.settings import Seed
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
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
from sigaudit.storage import Settings
from sigaudit.studies import simulation
from sigaudit.studies.grids import divide_settings


class SimulationSettings(Settings):
    patients: Annotated[int, Field(ge=2, le=1_000_000)] | None
    seed: Seed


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


def simulate(
    patients: int | None = None,
    *,
    expression: Patients | Cohort | pd.DataFrame | None = None,
    seed: int = 0,
    **assumptions: Any,
) -> Simulation:
    """Draw `patients` (200 by default) from the population that the `assumptions` describe.

    docs/simulation.md lists them. Another `seed` gives other patients from the same population.
    With `expression`, only the outcomes are simulated, and the seed also picks the real genes.
    """
    given = {"patients": patients, "seed": seed, **assumptions}
    settings, changes = divide_settings(SimulationSettings, given, Assumptions())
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
