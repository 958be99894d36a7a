"""`report.html`, with the figures and tables that go beside it."""

import jinja2

from sigaudit import messages
from sigaudit.report import names, text
from sigaudit.report.kinds import part
from sigaudit.report.names import Numbers
from sigaudit.report.style import Drawings, to_svg
from sigaudit.report.tables import to_csv


def drawings(results: Numbers) -> Drawings:
    kind = results["kind"]
    return part(kind, "figures").figures(results) if part(kind).FIGURES else {}


def report_files(results: Numbers) -> dict[str, str]:
    kind = results["kind"]
    figures = {name: to_svg(name, draw) for name, draw in drawings(results).items()}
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
        {name: value for name, value in results.items() if name != "cautions"},
        figures=figures,
        answers={name: results[name] for name in names.QUESTIONS if results.get(name)},
        compared=names.COMPARED,
        questions=names.QUESTIONS,
        headline=part(kind).headline(results),
        cautions=text.cautions(results),
        by_row=names.by_row,
        limits=names.limits,
        model_names=names.MODEL_NAMES,
        time_label=names.time_label,
        present=names.present,
        verdict_label=names.verdict_label,
    )
    if page_values := getattr(part(kind), "page_values", None):
        environment.globals.update(page_values(results))
    tables = part(kind).tables(results)
    return {
        "report.html": environment.get_template(f"{kind}.html").render(),
        **{f"{name}.svg": svg for name, svg in figures.items()},
        **{f"{name}.csv": to_csv(rows) for name, rows in tables.items() if rows},
    }
