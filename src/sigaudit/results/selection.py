"""The result of `reproduce selection`. Each gene's effect is counted in its true direction."""

from typing import Literal

from sigaudit.results.base import Number, Part
from sigaudit.results.claims import Claim
from sigaudit.results.population import Assumed, Truth
from sigaudit.results.record import Record, RunSettings


class _Selecting(Part):
    patients: tuple[int, ...]
    """The sizes of the identification sets."""
    top: int
    """The length of the list of top genes."""
    fdr: tuple[float, ...]
    """The false discovery rates at which genes are also selected."""
    sets: int
    """The identification sets of each size."""
    test_sets: int
    """The validation sets for each of them."""


class SelectionAsked(RunSettings, _Selecting, Assumed):
    """What the study of selection was asked to do."""


class SelectionPopulation(Truth):
    """The population, with its real genes' effect."""

    coef: Number
    """Their mean absolute coefficient in the true model; null if there are none."""
    marginal_coef: Number
    """Their mean coefficient, each in a model of its own."""


class _Sizes(Part):
    n: int
    """The patients in an identification set."""
    n_validation: int
    """The patients in a validation set."""


class SelectionCell(_Sizes):
    """The means over the identification sets of one size, for one way of selecting genes."""

    selector: Literal["top-genes", "fdr"]
    """The way of selecting genes."""
    level: Number
    """The false discovery rate asked for; null for the top genes."""
    selected: Number
    """The genes selected."""
    true_positives: Number
    """The real genes selected."""
    false_positives: Number
    """The null genes selected."""
    false_negatives: Number
    """The real genes missed."""
    true_negatives: Number
    """The null genes not selected."""
    fdr: Number
    """The share of the selected genes that are null."""
    power: Number
    """The share of the real genes that are selected."""
    mean_true_positive_estimate: Number
    """The true positives' estimate."""
    mean_true_positive_truth: Number
    """Their true marginal coefficient."""
    mean_true_positive_corrected: Number
    """Their estimate, corrected for selection."""
    mean_false_positive_estimate: Number
    """The false positives' absolute estimate."""
    mean_false_positive_corrected: Number
    """The same, corrected for selection."""
    mean_selected_estimate: Number
    """The selected genes' absolute estimate."""
    mean_selected_corrected: Number
    """The same, corrected for selection."""
    mean_selected_validation: Number
    """Their estimate on validation, in the direction first seen."""
    corrected_error_share: Number
    """The corrected estimates' squared error over the naive ones'."""
    mean_real_estimate: Number
    """The estimate of all real genes, selected or not."""
    null_sd: Number
    """The standard deviation of the null genes' estimates."""


class Histograms(_Sizes):
    """Counts of estimates between the `edges`, when the top genes are selected."""

    null: tuple[int, ...]
    """Of all null genes."""
    real: tuple[int, ...]
    """Of all real genes."""
    false_positives: tuple[int, ...]
    """Of the null genes selected."""
    true_positives: tuple[int, ...]
    """Of the real genes selected."""
    selected: tuple[int, ...]
    """Of all the genes selected."""
    corrected: tuple[int, ...]
    """Of the same, corrected for selection."""
    validation: tuple[int, ...]
    """Of the same, in the validation sets."""


class SelectionRecord(Record):
    """What the study of selection and regression to the mean found."""

    kind: Literal["selection"]
    """The kind of result."""
    settings: SelectionAsked
    """The sizes, the assumptions and the seed."""
    population: SelectionPopulation
    """The truth about the population."""
    cells: tuple[SelectionCell, ...]
    """The top genes, and those at the first false discovery rate."""
    other_levels: tuple[SelectionCell, ...]
    """The genes at the other rates."""
    edges: tuple[Number, ...]
    """The edges of the histograms' bins."""
    histograms: tuple[Histograms, ...]
    """Where the estimates fall, at each size."""
    claims: tuple[Claim, ...]
    """The paper's claims."""
