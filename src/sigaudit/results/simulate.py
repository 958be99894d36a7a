"""The result of `simulate`."""

from typing import Literal

from sigaudit.results.base import Numbers, Table
from sigaudit.results.cohort import CohortSize
from sigaudit.results.population import Assumed, Truth
from sigaudit.results.record import Record


class SimulateAsked(Assumed):
    """What a simulation was asked to do."""

    patients: int | None
    """The patients that were asked for; null for the default."""
    seed: int
    """The seed of all random numbers."""
    own_matrix: bool
    """Whether the expression is the user's, and only the outcomes were simulated."""


class SimulatedCohort(CohortSize):
    """The cohort that was drawn."""

    covariates: tuple[str, ...]
    """The names of the clinical variables."""


class TrueGenes(Table):
    """The truth about each gene."""

    gene: tuple[str, ...]
    """Its name."""
    coef: Numbers
    """Its log hazard ratio per standard deviation in the true model."""
    marginal_coef: Numbers
    """The same in a model of that gene alone; null for a gene that does not vary."""


class TruePatients(Table):
    """The truth about each patient."""

    patient: tuple[str, ...]
    """The patient's id."""
    log_hazard: Numbers
    """The true log hazard."""


class SimulateRecord(Record):
    """What is true of a simulated cohort."""

    kind: Literal["simulate"]
    """The kind of result."""
    settings: SimulateAsked
    """The assumptions and the seed."""
    cohort: SimulatedCohort
    """The size of the cohort."""
    population: Truth
    """The truth about its population."""
    genes: TrueGenes
    """Each gene's true effect."""
    patients: TruePatients
    """Each patient's true log hazard."""
