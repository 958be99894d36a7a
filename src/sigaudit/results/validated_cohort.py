"""Every measure of a frozen signature in one new cohort."""

from typing import Literal

from sigaudit.results.base import Number, Numbers, Part
from sigaudit.results.by_model import ByModel, Role
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.curves import ComparedCurves
from sigaudit.results.estimates import CalibrationPoint, Estimate, NormalTest, Summarised
from sigaudit.results.transfer import GeneCheck


class Measured(Estimate):
    """An estimate with its 95% interval and its standard error."""

    se: Number
    """The standard error."""


class Gains(Part):
    """Each measure of the combined model less that of the clinical one."""

    concordance: Measured
    """In Harrell's C."""
    uno_concordance: Estimate
    """In Uno's C."""
    auc: Estimate
    """In the AUC."""
    brier: Estimate | None = None
    """In the Brier score, if both models give chances."""


class Calibration(Part):
    """Whether one model's hazards and chances are right."""

    slope: Measured | None
    """The calibration slope after any recalibration; null if the score is no log hazard."""
    slope_as_fitted: Measured | None
    """The slope of the weights as fitted."""
    mean_error: Number
    """The mean distance between its chances and those from a Cox model of its score here."""
    hazard_ratio_per_sd: Estimate
    """The hazard ratio per standard deviation of its score."""
    proportional_hazards: NormalTest
    """The test that the score's effect changes with time; negative where it fades."""
    predicted_event_share: Number
    """The mean predicted risk; null if the model gives no chances."""
    points: tuple[CalibrationPoint, ...]
    """The calibration plot."""


Measures = ByModel[Measured | None]
Calibrations = ByModel[Calibration | None]


class _Rule(Part):
    model: Literal[Role, "everyone"]
    """The model that decides whom to treat, or "everyone"."""
    threshold: float
    """The risk at which one would treat."""


class NetBenefit(Estimate, _Rule):
    """A point of a decision curve. The estimate is the net benefit."""


class _Grouping(Part):
    model: Role
    """The model whose score makes the groups."""


class ValidatedGroups(ComparedCurves, _Grouping):
    """The risk groups in the new patients."""

    hazard_ratio: Estimate | None
    """The hazard ratio of high to low risk; null if the groups put no limit on it."""


class AdjustedTest(NormalTest):
    """The gene score's Wald test given the covariates, fitted to this cohort."""

    covariates: tuple[str, ...]
    """The names of those covariates."""


class RandomTest(Part):
    """The signature's C among those of random signatures."""

    c: Number
    """The signature's C."""
    observed: Number
    """The same as it is compared. A bare list is pointed the way that suits it."""
    as_good: int
    """The random signatures that do as well."""
    p: float
    """The p-value of that count."""
    random: Numbers
    """Each random signature's C."""


class Confounder(Part):
    """The component that was taken out of every score."""

    what: str
    """The component in words."""
    genes: int
    """The genes that it was made from."""
    correlation: Number
    """Its correlation with the signature's score."""
    z: Number
    """The score's Wald statistic in one Cox model with it."""
    p: Number
    """The two-sided p-value of that."""


class RandomGenes(Summarised):
    """Whether random genes, put together in the same way, do as well."""

    plain: RandomTest
    """With the scores as they are."""
    adjusted: RandomTest
    """With a dominant component taken out of each."""
    same_weights: bool
    """Whether random genes got the signature's weights. If not, their first component is used."""
    adjusted_for: Confounder
    """That dominant component."""


class CohortMeasures(Part):
    """The frozen models' performance. Measures that need a time are at `at`."""

    concordance: Measures
    """Harrell's C."""
    uno_concordance: Measures
    """Uno's C."""
    auc: Measures
    """The time-dependent AUC."""
    brier: Measures
    """The Brier score; null for a model that gives no chances."""
    gain: Gains | None
    """What the combined model adds to the clinical one; null unless there are both."""
    event_share: Estimate
    """The observed risk."""
    brier_without_model: Number
    """The Brier score of giving every patient that risk."""
    calibration: Calibrations
    """Whether the hazards and chances are right."""
    decision_curves: tuple[NetBenefit, ...] | None
    """The net benefit at each threshold; null if no model gives chances."""
    risk_groups: ValidatedGroups
    """Survival by risk group."""
    adjusted: AdjustedTest | None
    """The gene score's test given the covariates; null if there are none."""


class _Identity(Part):
    name: str
    """The name of the cohort or group."""
    at: float
    """The time of the measures that need one, in this cohort's unit."""
    time_unit: str | None
    """That unit, if it was named."""
    leading_model: Role
    """The model that uses all that is known of a patient."""


class CohortChecks(GeneCheck):
    """What the guards found in one cohort."""

    cautions: tuple[str, ...]
    """What a reader must not miss."""
    shared: int | None
    """The training patients who were recognised and left out; null if none could be sought."""


class ValidatedCohort(CohortMeasures, CohortChecks, _Identity):
    """One cohort of a validation."""

    random: RandomGenes | None
    """The test against random genes; null if the signature has no genes, or too many."""
    cohort: CohortSummary
    """The patients, and how they were read."""
