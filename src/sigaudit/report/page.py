"""`report.html`, with the figures and tables that go beside it."""

from collections.abc import Callable
from functools import partial

import jinja2
from matplotlib.axes import Axes

from sigaudit import messages
from sigaudit.report import names, text
from sigaudit.report.chance_figures import curves_figure, shuffles_figure
from sigaudit.report.comparison_figures import comparison_figures
from sigaudit.report.names import Numbers
from sigaudit.report.performance_figures import (
    concordance_figure,
    gain_figure,
    ladder_figure,
    rho2_figure,
)
from sigaudit.report.style import to_svg
from sigaudit.report.tables import csv_files


def report_files(results: Numbers) -> dict[str, str]:
    is_audit = results["kind"] == "audit"
    drawings = _figures(results) if is_audit else comparison_figures(results)
    figures = {name: to_svg(name, draw) for name, draw in drawings.items()}
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sigaudit.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=names.number, counted=messages.counted, p_value=messages.p_value
    )
    environment.globals.update(
        results,
        figures=figures,
        answers={name: results[name] for name in names.QUESTIONS if results.get(name)},
        compared=names.COMPARED,
        questions=names.QUESTIONS,
        headline=text.headline(results),
        cautions=text.cautions(results),
        limits=names.limits,
        present=names.present,
        verdict_label=names.verdict_label,
    )
    return {
        "report.html": environment.get_template(
            "audit.html" if is_audit else "compare.html"
        ).render(),
        **{f"{name}.svg": svg for name, svg in figures.items()},
        **csv_files(results),
    }


def _figures(results: Numbers) -> dict[str, Callable[[], Axes]]:
    unit = results["cohort"]["preparation"]["time_unit"]
    figures: dict[str, Callable[[], Axes]] = {"concordance": partial(concordance_figure, results)}
    if results["optimism"]:
        figures["ladder"] = partial(ladder_figure, results)
        figures["rho2"] = partial(rho2_figure, results)
    for name, statistic in (
        ("signal", "Cross-validated C of the genes alone"),
        ("added_value", "Gene score given the clinical model, z"),
    ):
        if results[name] and results[name]["observed"] is not None:
            figures[f"{name}_shuffles"] = partial(shuffles_figure, results[name], statistic)
    if results["signal"]:
        for name, curves in results["signal"]["curves"].items():
            figures[f"curves_{name}"] = partial(curves_figure, curves, unit)
    if results["added_value"]:
        figures["added_value_gain"] = partial(gain_figure, results)
    if results["test_set"]:
        figures["curves_test_set"] = partial(curves_figure, results["test_set"]["curves"], unit)
    return figures
