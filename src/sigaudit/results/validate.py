"""The result of `validate`."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, Tag

from sigaudit.results.base import Number, Part, full_if_it_has
from sigaudit.results.by_model import ByModel, SomeModels
from sigaudit.results.cohort import CohortSize, CohortSummary
from sigaudit.results.estimates import Estimate, Verdict
from sigaudit.results.formulas import Formulas
from sigaudit.results.record import Record
from sigaudit.results.transfer import TransferAsked
from sigaudit.results.validated_cohort import ValidatedCohort

Form: TypeAlias = Literal["signature", "weights", "list"]
AllPatients: TypeAlias = Annotated[
    Annotated[CohortSummary, Tag("full")] | Annotated[CohortSize, Tag("brief")],
    full_if_it_has("training", "preparation"),
]


class ValidateAsked(TransferAsked):
    """What a validation was asked to do."""

    at: Number
    """The time that was asked for; null if the validation chose it."""
    seed: int
    """The seed of the random signatures."""


class PooledEstimate(Estimate):
    """An estimate that is pooled over several cohorts, or else that of the only one."""

    se: Number = None
    """For one cohort, the standard error."""
    cohorts: int | None = None
    """For several, how many were pooled."""
    inconsistency: Number = None
    """For several, I²: the share of their scatter that is beyond chance."""


class Verdicts(Part):
    """The verdicts. A question that cannot be asked is null, as all are in format 1."""

    ranking: Verdict | None
    """Whether the score ranks the patients."""
    chances: Verdict | None
    """Whether its chances are right."""
    added_value: Verdict | None
    """Whether the genes add to the clinical variables."""


class Findings(Part):
    """The sentence that goes with each verdict."""

    ranking: str
    """On the ranking."""
    chances: str | None
    """On the chances; null in format 1."""
    added_value: str | None
    """On added value; null in format 1."""


class AuditPrediction(Part):
    """The C that a signature's own audit found for one model."""

    apparent: Number
    """On the patients who built it."""
    honest: Number
    """On held-out patients."""
    low: Number
    """The lower limit of the honest C's 95% interval."""
    high: Number
    """The upper limit of that interval."""


PooledEstimates = ByModel[PooledEstimate | None]
AuditPredictions = SomeModels[AuditPrediction]


class ValidateRecord(Record):
    """What a validation found."""

    kind: Literal["validate"]
    """The kind of result."""
    settings: ValidateAsked
    """The time, the guards and the seed."""
    concordance: PooledEstimates
    """Each model's Harrell's C, in the one cohort or pooled."""
    auc: PooledEstimates
    """Each model's AUC, likewise."""
    calibration_slope: PooledEstimates
    """Each model's calibration slope, likewise."""
    gain: PooledEstimate | None
    """The combined model's C less the clinical one's; null without both, and in format 1."""
    verdicts: Verdicts
    """The verdict on each question."""
    findings: Findings
    """Each verdict in words."""
    summary: str
    """The sentences of the questions that have a verdict, joined."""
    formulas: Formulas | None
    """Each model's formula; null in format 1."""
    read_as: str | None
    """How a published signature was understood."""
    form: Form
    """What was validated: a signature of sigaudit's, published weights, or a list of genes."""
    cautions: tuple[str, ...]
    """What a reader must not miss, apart from each cohort's own cautions."""
    warning: str | None
    """For a published signature, that it cannot be validated on the patients who built it."""
    audit_predicted: AuditPredictions | None
    """What the signature's audit predicted, if it came from one."""
    cohort: AllPatients
    """The one cohort or, for several, their totals and the fewest genes."""
    cohorts: Annotated[tuple[ValidatedCohort, ...], Field(min_length=1)]
    """Every measure in each cohort."""
