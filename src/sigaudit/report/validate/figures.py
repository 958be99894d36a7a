"""The figures of a validation."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sigaudit.report.calibration_figure import MODEL_STYLES, calibration_figure
from sigaudit.report.chance_figures import curves_figure, histogram_figure
from sigaudit.report.marks import concordance_axis, finish, mark, rows
from sigaudit.report.names import MODELS, Numbers, present, short
from sigaudit.report.style import MUTED, Drawings, legend_above, new_axes


def figures(results: Numbers) -> Drawings:
    drawings: Drawings = {"forest": partial(_forest, results)}
    for number, found in enumerate(results["cohorts"], 1):
        drawings[f"curves_{number}"] = partial(
            curves_figure, found["risk_groups"], found["time_unit"]
        )
        if any(model["points"] for _, _, model in present(found["calibration"])):
            drawings[f"calibration_{number}"] = partial(
                calibration_figure, found["calibration"], found["at"], found["time_unit"]
            )
        if found["decision_curves"]:
            drawings[f"decisions_{number}"] = partial(_decisions, found["decision_curves"])
        for name, kind in (
            (("random", "plain"), ("random_adjusted", "adjusted")) if found["random"] else ()
        ):
            test = found["random"][kind]
            drawings[f"{name}_{number}"] = partial(
                histogram_figure,
                test["random"],
                test["observed"],
                "C",
                ("random signatures", "This one"),
            )
    return drawings


def _forest(results: Numbers) -> Axes:
    """The models of one cohort or, for several cohorts, the first model of each."""
    cohorts, expected = results["cohorts"], results["audit_predicted"] or {}
    lines = [(label, c, expected.get(role)) for role, label, c in present(results["concordance"])]
    if len(cohorts) > 1:
        role = next(
            role for role in ("genes", "combined", "clinical") if results["concordance"][role]
        )
        lines = [(short(found["name"]), found["concordance"][role], None) for found in cohorts]
        lines.append(("Pooled", results["concordance"][role], expected.get(role)))
    axes = rows([label for label, _, _ in lines], 0.85 if expected else 0.5)
    for row, (_, c, audit) in enumerate(lines):
        if audit:
            mark(
                axes,
                "honest",
                row - 0.17,
                audit["honest"],
                "Its audit predicted",
                (audit["low"], audit["high"]),
            )
        if c:
            mark(
                axes,
                "test",
                row + (0.3 if audit else 0.1),
                c["value"],
                "Found, 95% interval",
                (c["low"], c["high"]),
            )
    return finish(concordance_axis(axes))


def _decisions(points: list[Numbers]) -> Axes:
    axes = new_axes(3.1)
    for model in dict.fromkeys(point["model"] for point in points):
        own = [point for point in points if point["model"] == model]
        colour, _, dashes = MODEL_STYLES.get(model, (MUTED, "", "-"))
        label, width = MODELS.get(model, "Treat all"), 1.6 if model in MODELS else 0.9
        axes.plot(
            [p["threshold"] for p in own],
            [p["value"] for p in own],
            dashes,
            color=colour,
            lw=width,
            label=label,
        )
    top = max(max(point["value"] for point in points), 0.05)
    axes.axhline(0, color=MUTED, linewidth=0.8)
    axes.set(
        ylim=(-0.2 * top, 1.08 * top), xlabel="Risk at which one would treat", ylabel="Net benefit"
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return legend_above(axes, 4)
