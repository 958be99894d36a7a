"""The figures of a validation."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sigaudit.report.calibration_figure import MODEL_STYLES, calibration_figure
from sigaudit.report.chance_figures import curves_figure, histogram_figure
from sigaudit.report.marks import concordance_axis, finish, mark, rows
from sigaudit.report.names import MODELS, present, short
from sigaudit.report.style import MUTED, Drawings, floats, legend_above, new_axes
from sigaudit.results.base import nan_if_none
from sigaudit.results.by_model import Role, of_model
from sigaudit.results.estimates import Estimate
from sigaudit.results.validate import AuditPrediction, ValidateRecord
from sigaudit.results.validated_cohort import NetBenefit


def figures(record: ValidateRecord) -> Drawings:
    drawings: Drawings = {"forest": partial(_forest, record)}
    for number, cohort in enumerate(record.cohorts, 1):
        drawings[f"curves_{number}"] = partial(curves_figure, cohort.risk_groups, cohort.time_unit)
        if any(model.points for _, _, model in present(cohort.calibration)):
            drawings[f"calibration_{number}"] = partial(
                calibration_figure, cohort.calibration, cohort.at, cohort.time_unit
            )
        if cohort.decision_curves:
            drawings[f"decisions_{number}"] = partial(_decisions, cohort.decision_curves)
        if cohort.random:
            tests = {"random": cohort.random.plain, "random_adjusted": cohort.random.adjusted}
            for name, test in tests.items():
                names = "random signatures", "This one"
                drawings[f"{name}_{number}"] = partial(
                    histogram_figure, test.random, nan_if_none(test.observed), "C", names
                )
    return drawings


def _forest(record: ValidateRecord) -> Axes:
    """The models of one cohort or, for several cohorts, the first model of each."""
    cohorts, expected = record.cohorts, record.audit_predicted
    lines: list[tuple[str, Estimate | None, AuditPrediction | None]] = [
        (label, c, of_model(expected, role)) for role, label, c in present(record.concordance)
    ]
    if len(cohorts) > 1:
        by_preference: tuple[Role, ...] = ("genes", "combined", "clinical")
        role = next(role for role in by_preference if of_model(record.concordance, role))
        lines = [
            (short(cohort.name), of_model(cohort.concordance, role), None) for cohort in cohorts
        ]
        lines.append(("Pooled", of_model(record.concordance, role), of_model(expected, role)))
    axes = rows([label for label, _, _ in lines], 0.85 if expected else 0.5)
    for row, (_, c, audit) in enumerate(lines):
        if audit:
            mark(
                axes,
                "honest",
                row - 0.17,
                audit.honest,
                "Its audit predicted",
                (audit.low, audit.high),
            )
        if c:
            mark(
                axes,
                "test",
                row + (0.3 if audit else 0.1),
                c.value,
                "Found, 95% interval",
                (c.low, c.high),
            )
    return finish(concordance_axis(axes))


def _decisions(points: tuple[NetBenefit, ...]) -> Axes:
    axes = new_axes(3.1)
    for model in dict.fromkeys(point.model for point in points):
        curve = [point for point in points if point.model == model]
        colour, _, dashes = MODEL_STYLES.get(model, (MUTED, "", "-"))
        label, width = ("Treat all", 0.9) if model == "everyone" else (MODELS[model], 1.6)
        axes.plot(
            [point.threshold for point in curve],
            floats(point.value for point in curve),
            dashes,
            color=colour,
            lw=width,
            label=label,
        )
    top = max(0.05, *(point.value or 0.0 for point in points))
    axes.axhline(0, color=MUTED, linewidth=0.8)
    axes.set(
        ylim=(-0.2 * top, 1.08 * top), xlabel="Risk at which one would treat", ylabel="Net benefit"
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return legend_above(axes, 4)
