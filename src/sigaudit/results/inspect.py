"""The result of `inspect`."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Tag

from sigaudit.results.base import Number, Part, full_if_it_has
from sigaudit.results.cohort import CohortSummary, PatientsSummary
from sigaudit.results.record import Record

InspectedCohort: TypeAlias = Annotated[
    Annotated[CohortSummary, Tag("full")] | Annotated[PatientsSummary, Tag("brief")],
    full_if_it_has("training", "preparation"),
]


class InspectAsked(Part):
    """An inspection has no settings of its own."""


class FollowUp(Part):
    """How long the patients were followed."""

    median: Number
    """The median follow-up, by the reverse Kaplan–Meier curve; null if not reached."""
    longest: Number
    """The longest follow-up."""
    median_survival: Number
    """The median time to the event; null if not reached."""
    unit: str | None
    """The unit of time, if it was named."""


class LikelyOutcome(Part):
    """Columns that look like an outcome."""

    options: dict[str, str]
    """The input options that would name them."""
    patients: int
    """The patients who have a status."""
    events: int | None
    """Their events; null if it is unclear which value is the event."""


class InspectRecord(Record):
    """What the files hold."""

    kind: Literal["inspect"]
    """The kind of result."""
    settings: InspectAsked
    """Always empty."""
    columns: tuple[str, ...]
    """The names of the clinical columns."""
    follow_up: FollowUp | None
    """The follow-up; null if no outcome was named."""
    likely_outcomes: tuple[LikelyOutcome, ...]
    """If no outcome was named, the columns that look like one, the likeliest first."""
    cohort: InspectedCohort
    """The patients, and how they were read."""
    command: str | None
    """The command that would audit these files, if one can be given."""
