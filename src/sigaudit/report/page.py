"""`report.html`, with the figures and tables that go beside it."""

import jinja2

from sigaudit import messages
from sigaudit.report import names
from sigaudit.report.kinds import cautions, part
from sigaudit.report.style import Drawings, to_svg
from sigaudit.report.tables import by_row, to_csv
from sigaudit.results.by_model import of_model
from sigaudit.results.record import Record


def drawings(record: Record) -> Drawings:
    kind = record.kind
    return part(kind, "figures").figures(record) if part(kind).FIGURES else {}


def report_files(record: Record) -> dict[str, str]:
    kind = record.kind
    figures = {name: to_svg(name, draw) for name, draw in drawings(record).items()}
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sigaudit.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=names.number, counted=messages.counted, p_value=messages.p_value
    )
    environment.globals.update(
        dict(record),
        figures=figures,
        compared=names.COMPARED,
        questions=names.QUESTIONS,
        headline=part(kind).headline(record),
        cautions=cautions(record),
        by_row=by_row,
        limits=names.limits,
        model_names=names.MODEL_NAMES,
        time_label=names.time_label,
        of_model=of_model,
        present=names.present,
        verdict_label=names.verdict_label,
        verdict_of=names.verdict_of,
    )
    if page_values := getattr(part(kind), "page_values", None):
        environment.globals.update(page_values(record))
    tables = part(kind).tables(record)
    return {
        "report.html": environment.get_template(f"{kind}.html").render(),
        **{f"{name}.svg": svg for name, svg in figures.items()},
        **{f"{name}.csv": to_csv(rows) for name, rows in tables.items() if rows},
    }
