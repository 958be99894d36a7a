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
from sigaudit.report.names import present
from sigaudit.report.style import Drawings
from sigaudit.results.audit import AuditRecord


def figures(record: AuditRecord) -> Drawings:
    unit = record.cohort.preparation.time_unit
    figures: Drawings = {"concordance": partial(concordance_figure, record)}
    if record.optimism:
        figures["ladder"] = partial(ladder_figure, record.optimism.ladder.genes)
        figures["rho2"] = partial(rho2_figure, record.rho2, record.optimism.shuffled_rho2)
    for name, test, statistic in (
        ("signal", record.signal, "Cross-validated C of the genes alone"),
        ("added_value", record.added_value, "Gene score given the clinical model, z"),
    ):
        if test and test.observed is not None:
            figures[f"{name}_shuffles"] = partial(
                shuffles_figure, test.shuffled, test.observed, statistic
            )
    if record.signal:
        for name, curves in record.signal.curves:
            if curves is not None:
                figures[f"curves_{name}"] = partial(curves_figure, curves, unit)
    if record.added_value:
        figures["added_value_gain"] = partial(gain_figure, record.added_value, record)
    if record.test_set:
        figures["curves_test_set"] = partial(curves_figure, record.test_set.curves, unit)
    if (accuracy := record.accuracy) and any(m.points for _, _, m in present(accuracy)):
        figures["calibration"] = partial(calibration_figure, accuracy, accuracy.at, unit)
    if record.fragility:
        figures |= fragility_figures(record.fragility, record.settings.recipe)
    return figures
