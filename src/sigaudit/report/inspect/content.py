"""An inspection in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted, examples, printable
from sigaudit.report.names import number
from sigaudit.report.tables import Row, as_rows
from sigaudit.report.text import cohort_headline, paragraph
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.inspect import InspectRecord

TABLES = ("flow",)
FIGURES = ()


def headline(record: InspectRecord) -> str:
    cohort, followed = record.cohort, record.follow_up
    if followed is None or not isinstance(cohort, CohortSummary):
        return f"{counted(cohort.patients, 'patient')}, {counted(cohort.genes, 'gene')}."
    median, longest, survival = (
        "not reached" if time is None else number(time, ",.4g")
        for time in (followed.median, followed.longest, followed.median_survival)
    )
    unit = f" in {followed.unit}" if followed.unit else ""
    return (
        f"{cohort_headline(cohort, built=False)} Follow-up{unit}: median {median}, "
        f"longest {longest}. "
        f"Median time to the event: {survival}."
    )


def lines(record: InspectRecord, width: int) -> Iterator[str]:
    yield "\nPatient flow"
    for step in record.cohort.flow:
        change = f"{step.change:,}" if step.change < 0 else ""
        yield paragraph(step.text, width, f"{change:>8}{step.remaining:>8,}  ")
    if record.likely_outcomes:
        yield "\nColumns that look like an outcome"
    for guess in record.likely_outcomes[:8]:
        names = ", ".join(
            f"{role.replace('_', ' ')} {name!r}" for role, name in guess.options.items()
        )
        events = "events unclear" if guess.events is None else counted(guess.events, "event")
        yield paragraph(f"{names}: {counted(guess.patients, 'patient')}, {events}", width, "  - ")
    if record.command:
        yield f"\nNext, run:\n  {printable(record.command)}"
    elif record.follow_up is None and not record.likely_outcomes:
        columns = record.columns[1:]
        has = (
            f"The clinical columns are {examples(columns, 20)}."
            if columns
            else "There are no clinical columns."
        )
        yield "\n" + paragraph(
            f"No pair of columns looks like a survival time and its status. {has} Name them with "
            "--time and --event, or give a clinical file that has them.",
            width,
            "",
        )


def tables(record: InspectRecord) -> dict[str, list[Row]]:
    return {"flow": as_rows(record.cohort.flow)}
