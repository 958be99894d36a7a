"""Words that the reports of every kind share."""

import textwrap

from sigaudit.messages import counted, printable
from sigaudit.report.names import limits, number
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.performance import HonestConcordance
from sigaudit.results.record import Record

C_COLUMNS = f"{'Apparent C':>11}{'Honest C':>10}  {'95% interval':<14}"


def c_cells(c: HonestConcordance) -> str:
    return f"{number(c.apparent):>11}{number(c.honest):>10}  {limits(c.low, c.high):<14}"


def paragraph(text: str, width: int, first: str = "  ") -> str:
    indent = " " * len(first)
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def cohort_headline(cohort: CohortSummary, *, built: bool = True) -> str:
    text = (
        f"{counted(cohort.patients, 'patient')}, {counted(cohort.events, 'event')}, "
        f"{counted(cohort.genes, 'gene')}."
    )
    if cohort.training.patients < cohort.patients:
        lead = "Models were built on the" if built else "There are"
        text += f" {lead} {cohort.training.patients:,} training patients."
    return text


def failure_cautions(record: Record) -> list[str]:
    if not record.failures:
        return []
    count, first = len(record.failures), record.failures[0]
    return [f"{counted(count, 'trial')} failed, first in {first.stage}: {first.message}"]
