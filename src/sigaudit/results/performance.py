"""An audit's measures of performance, which have no verdict."""

from sigaudit.results.base import Number, Part
from sigaudit.results.by_model import ByModel, SomeModels
from sigaudit.results.curves import ComparedCurves
from sigaudit.results.estimates import CalibrationPoint, Estimate, NormalTest, Summarised


class HonestConcordance(Part):
    """Harrell's C of one model, on its own patients and on held-out ones."""

    apparent: Number
    """C on the patients who built the model."""
    apparent_low: Number
    """The lower limit of the 95% interval that a paper would print."""
    apparent_high: Number
    """The upper limit of that interval."""
    honest: Number
    """C on patients who took no part in any step. This is the figure to quote."""
    low: Number
    """The lower limit of the honest C's 95% interval; null if the folds do not vary."""
    high: Number
    """The upper limit of the honest C's 95% interval."""
    optimism: Number
    """The apparent C less the honest one."""
    rebuilds: int
    """The folds in which a model was built."""
    empty_rebuilds: int | None
    """The folds that kept no gene; null for a model that lists no genes."""


class Rho2(Part):
    """Kent and O'Quigley's rho²: partial for genes and clinical variables, whole for both."""

    apparent: Number
    """On the patients who built the model; null if it has no weights, or unbounded ones."""
    honest: Number
    """From the held-out scores."""


HonestConcordances = ByModel[HonestConcordance]
Rho2s = ByModel[Rho2]
ModelEstimates = SomeModels[Estimate]
ModelNumbers = SomeModels[float]


class ModelAccuracy(Part):
    """One model's honest accuracy at one time."""

    auc: Estimate | None
    """The time-dependent AUC."""
    brier: Estimate | None
    """The Brier score of the recalibrated chances; null for a model that gives none."""
    slope: Estimate | None
    """The calibration slope of the weights as fitted."""
    points: tuple[CalibrationPoint, ...]
    """The calibration plot of the recalibrated chances."""


class Accuracy(Part):
    """Honest accuracy at one time."""

    at: float
    """The time."""
    brier_without_model: Number
    """The Brier score of giving every patient the same chance."""
    genes: ModelAccuracy
    """Of the genes alone."""
    clinical: ModelAccuracy | None
    """Of the clinical variables alone."""
    combined: ModelAccuracy | None
    """Of the genes and the clinical variables together."""


class LeftOutGroup(Part):
    """One group, scored by models built on the others."""

    group: str
    """The group's name."""
    patients: int
    """Its patients."""
    events: int
    """Their events."""
    concordance: ModelEstimates
    """Each model's C in the group; empty if no model could be built without it."""


class LeftOutGroups(Part):
    """How the models do in a group that they have never seen."""

    left_out: tuple[LeftOutGroup, ...]
    """Each group in turn."""
    concordance: ModelNumbers
    """Each model's C, pooled over the groups."""


class GroupHazardRatios(Part):
    """The hazard ratio of high to low risk, by the genes alone."""

    apparent: Estimate | None
    """On the patients who built the model; null if the groups put no limit on it."""
    honest: Estimate | None
    """With each patient grouped by a model built without them."""


class GivenSignature(Summarised):
    """A signature that the user built on this cohort, beside the recipe's."""

    genes: int
    """The number of its genes."""
    shared_genes: int | None
    """How many of them the recipe chose too; null if the recipe lists no genes."""
    apparent: Estimate
    """Its C on these patients."""


class HeldOutGain(NormalTest, Estimate):
    """The combined model's C less the clinical one's, and the gene score's adjusted Wald test."""


class HeldOutSet(Summarised):
    """The user's own test set, scored once by the frozen models."""

    patients: int
    """The test patients."""
    events: int
    """Their events."""
    concordance: ModelEstimates
    """Each model's C."""
    z: Number
    """The Wald statistic of the gene score."""
    p: Number
    """Its two-sided p-value."""
    calibration_slope: Estimate | None
    """The slope of the gene score as fitted; null if it is no log hazard."""
    gain: HeldOutGain | None
    """What the genes add; null without covariates."""
    curves: ComparedCurves
    """The risk groups, at the training cut-point."""
