"""What a result says of the patients behind it."""

from typing import Literal, TypeAlias

from sigaudit.results.base import Number, Part

Transform: TypeAlias = Literal["none", "log2", "log2-cpm"]


class LogEntry(Part):
    """One choice that was made in reading the data."""

    topic: str
    """What it is about: files, patients, outcome, covariates or genes."""
    text: str
    """The choice in words."""


class FlowStep(Part):
    """One step of the patient flow."""

    text: str
    """What was read or left out."""
    change: int
    """The change in the number of samples."""
    remaining: int
    """The samples left after it."""


class ReadingLog(Part):
    """How the data were read."""

    log: tuple[LogEntry, ...]
    """Every choice that was made in reading."""
    methods: tuple[str, ...]
    """What a methods paragraph says of the data."""
    flow: tuple[FlowStep, ...]
    """The samples left after each exclusion; empty for a cohort made in Python."""


class Preparation(Part):
    """What was done to the data, and must be done to new data too."""

    transform: Transform
    """The transform of the expression values."""
    fill: Literal["mean", "floor"]
    """What a missing value counts as: its gene's mean, or its lowest value."""
    duplicates: str
    """How the rows of a gene that is listed twice were merged."""
    time_unit: str | None
    """The unit of time, if it was named."""
    group_column: str | None
    """The column that named the groups."""
    looked: Literal["logged", "unlogged"] | None
    """What the values looked like before any transform, if that was clear."""
    unevenness: Number
    """For counts, the coefficient of variation over a typical patient's genes."""


class SampleSize(Part):
    """The size of a set of patients."""

    patients: int
    """The number of patients."""
    events: int
    """The number of them who had the event."""


class CohortSize(SampleSize):
    """The size of a cohort."""

    genes: int
    """The number of genes."""


class _CohortContent(CohortSize):
    covariates: tuple[str, ...]
    """The names of the clinical variables."""
    training: SampleSize
    """The training side of a split; without one, everyone."""
    missing_values: int | None
    """The expression values that are missing; null in format 1."""
    preparation: Preparation
    """What was done to the data."""


class CohortSummary(ReadingLog, _CohortContent):
    """A cohort as it was analysed. The counts are of both sides of any split."""


class _PatientCounts(Part):
    patients: int
    """The number of patients."""
    events: None
    """Always null, since no outcome was read."""
    genes: int
    """The number of genes."""


class PatientsSummary(ReadingLog, _PatientCounts):
    """Patients without outcomes."""
