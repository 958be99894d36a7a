"""The figures that an audit has."""

from functools import partial

from sigaudit.report.audit.fragility_figures import fragility_figures
from sigaudit.report.audit.performance_figures import (
    concordance_figure,
    gain_figure,
    ladder_figure,
    rho2_figure,
)
from sigaudit.report.calibration_figure import calibration_figure
from sigaudit.report.chance_figures import curves_figure, shuffles_figure
from sigaudit.report.names import Numbers, present
from sigaudit.report.style import Drawings


def figures(results: Numbers) -> Drawings:
    unit = results["cohort"]["preparation"]["time_unit"]
    figures: Drawings = {"concordance": partial(concordance_figure, results)}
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
    if (accuracy := results["accuracy"]) and any(m["points"] for _, _, m in present(accuracy)):
        figures["calibration"] = partial(calibration_figure, accuracy, accuracy["at"], unit)
    if results["fragility"]:
        figures |= fragility_figures(results)
    return figures
