"""The result of `reproduce optimism`."""

from typing import Generic, Literal, TypeAlias, TypeVar

from sigaudit.results.base import Number, Numbers, Part, Table
from sigaudit.results.claims import Claim
from sigaudit.results.population import AssumedEffects, Truth
from sigaudit.results.record import Record, RunSettings

Selector: TypeAlias = Literal["top-genes", "tgd", "tgd-30"]
ValueT = TypeVar("ValueT")


class _GeneGrid(Part):
    genes: tuple[int, ...]
    """The numbers of genes."""
    real_genes: tuple[int, ...]
    """The numbers of real genes."""


class _Selecting(Part):
    patients: tuple[int, ...]
    """The sizes of the training sets."""
    selectors: tuple[Selector, ...]
    """The ways of selecting genes."""
    top: int
    """The genes that top-genes keeps."""
    tau: float
    """The threshold of gradient descent."""
    rate: float
    """Its step size."""
    tgd_genes: int
    """The genes at which tgd-30 stops."""
    sets: int
    """The training sets in each cell."""
    test_sets: int
    """The test sets for each of them."""


class OptimismAsked(RunSettings, _Selecting, AssumedEffects, _GeneGrid):
    """What the study of optimism was asked to do."""


class GridPoint(Part):
    """One cell of the study's grid."""

    n: int
    """The patients."""
    p: int
    """The genes."""
    p1: int
    """The real genes."""


class _Explained(Part, Generic[ValueT]):
    """A cell has one median for each of these, and the table of sets has a column."""

    rho2_train_genes: ValueT
    """The rho² of the selected genes' own linear predictor, in the training set."""
    rho2_train_clinical: ValueT
    """The same for the covariates."""
    rho2_train_true_positives: ValueT
    """The same for the selected genes that are real."""
    rho2_train_genes_partial: ValueT
    """The genes' partial rho² in the training set."""
    rho2_train_clinical_partial: ValueT
    """The covariates' partial rho² in the training set."""
    rho2_test_genes: ValueT
    """The genes' mean rho² when fitted again on the test sets."""
    rho2_test_clinical: ValueT
    """The same for the covariates."""
    rho2_test_true_positives: ValueT
    """The same for the selected genes that are real."""
    rho2_test_genes_frozen: ValueT
    """The mean rho² of the frozen gene score in the test sets."""
    rho2_population_genes: ValueT
    """The genes' true rho²."""
    delta_train_test_genes: ValueT
    """The genes' training rho² less their test one."""
    delta_train_population_genes: ValueT
    """The relative error of their training rho²."""
    delta_test_population_genes: ValueT
    """The relative error of their test rho²."""
    rho2_population_clinical: ValueT
    """The covariates' true rho²."""
    delta_train_test_clinical: ValueT
    """The covariates' training rho² less their test one."""
    delta_train_population_clinical: ValueT
    """The relative error of their training rho²."""
    delta_test_population_clinical: ValueT
    """The relative error of their test rho²."""


class _CellSelection(GridPoint):
    selector: Selector
    """The way of selecting genes."""
    selected: Number
    """The median number of genes selected."""
    true_positives: Number
    """The median number of them that are real."""
    unbounded: Number
    """The share of training sets with an unbounded coefficient."""


class OptimismCell(_Explained[Number], _CellSelection):
    """The medians over the training sets of one cell, for one way of selecting genes."""

    empty: Number
    """The share of training sets in which no gene was selected."""


class _SetSelection(Table):
    n: tuple[int, ...]
    """The patients."""
    p: tuple[int, ...]
    """The genes."""
    p1: tuple[int, ...]
    """The real genes."""
    set: tuple[int, ...]
    """The number of the training set within its cell."""
    selector: tuple[Selector, ...]
    """The way of selecting genes."""
    selected: tuple[int, ...]
    """The genes selected."""
    true_positives: tuple[int, ...]
    """Those that are real."""
    unbounded: tuple[bool, ...]
    """Whether a coefficient is unbounded."""


class TrainingSets(_Explained[Numbers], _SetSelection):
    """A row for each training set and way of selecting genes."""


class OptimismRecord(Record):
    """What the study of comparative optimism found."""

    kind: Literal["optimism"]
    """The kind of result."""
    settings: OptimismAsked
    """The grid, the assumptions and the seed."""
    shown: GridPoint
    """The cell from which the figures and claims vary one thing at a time."""
    population: Truth
    """The truth about that cell's population."""
    claims: tuple[Claim, ...]
    """The paper's claims."""
    cells: tuple[OptimismCell, ...]
    """The medians in each cell."""
    sets: TrainingSets
    """Every training set."""
