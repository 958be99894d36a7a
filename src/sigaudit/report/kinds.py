"""The kinds of result. Each has a package with `content` and any `figures`, and a template.

`content` names its TABLES, FIGURES and any OTHER_FILES, and has `headline`, `lines` and `tables`.
Any `page_values` are for its template.
"""

from importlib import import_module
from types import ModuleType

from sigaudit.report.names import Numbers
from sigaudit.report.text import cautions, paragraph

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


def summary_text(results: Numbers, width: int = 88) -> str:
    content = part(results["kind"])
    log = (results.get("cohort") or {}).get("log", [])
    if results["kind"] == "inspect":  # It shows the exclusions as a flow.
        flow = {step["text"] for step in results["cohort"]["flow"]}
        log = [note for note in log if note["text"] not in flow]
    lines = [
        paragraph(content.headline(results), width, ""),
        *(paragraph(n, width, "  - ") for n in (*(n["text"] for n in log), *cautions(results))),
        *content.lines(results, width),
    ]
    return "\n".join(line.rstrip() for line in lines)
