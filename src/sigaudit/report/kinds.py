"""The kinds of result. Each has a package with `content` and any `figures`, and a template.

`content` names its TABLES, FIGURES and any OTHER_FILES, and has `headline`, `lines` and `tables`.
Each takes the kind's record. Any `page_values` are for its template, and any `cautions` replace the
usual one on failed trials.
"""

from importlib import import_module
from types import ModuleType

from sigaudit.report.text import failure_cautions, paragraph
from sigaudit.results.cohort import ReadingLog
from sigaudit.results.record import Record

KINDS = (
    "inspect",
    "audit",
    "compare",
    "screen",
    "simulate",
    "design",
    "optimism",
    "selection",
    "reanalysis",
    "validate",
    "predict",
)


def part(kind: str, name: str = "content") -> ModuleType:
    return import_module(f"sigaudit.report.{KINDS[KINDS.index(kind)]}.{name}")


def file_names(kind: str) -> tuple[str, ...]:
    """Every file that a result of this kind can have."""
    content = part(kind)
    return (
        "report.html",
        *getattr(content, "OTHER_FILES", ()),
        *(f"{name}.csv" for name in content.TABLES),
        *(f"{name}.svg" for name in content.FIGURES),
        "results.json",
    )


def cautions(record: Record) -> list[str]:
    """What happened on the way that a reader must not miss."""
    texts: list[str] = getattr(part(record.kind), "cautions", failure_cautions)(record)
    return texts


def summary_text(record: Record, width: int = 88) -> str:
    content = part(record.kind)
    lines = [
        paragraph(content.headline(record), width, ""),
        *(paragraph(text, width, "  - ") for text in (*_log(record), *cautions(record))),
        *content.lines(record, width),
    ]
    return "\n".join(line.rstrip() for line in lines)


def _log(record: Record) -> list[str]:
    cohort = getattr(record, "cohort", None)
    if not isinstance(cohort, ReadingLog):
        return []
    # An inspection shows the exclusions as a flow of their own.
    shown_later = {step.text for step in cohort.flow} if record.kind == "inspect" else set()
    return [entry.text for entry in cohort.log if entry.text not in shown_later]
