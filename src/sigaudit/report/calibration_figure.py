"""Predicted against observed risk."""

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sigaudit.report.names import present, short
from sigaudit.report.style import INK, LEAKY, MUTED, TEST, floats, legend_above, new_axes
from sigaudit.results.base import nan_if_none
from sigaudit.results.by_model import HasModels
from sigaudit.results.performance import ModelAccuracy
from sigaudit.results.validated_cohort import Calibration

MODEL_STYLES = {
    "clinical": (LEAKY, "s", ":"),
    "genes": (INK, "o", "-"),
    "combined": (TEST, "D", "--"),
}


def calibration_figure(
    by_model: HasModels[ModelAccuracy | Calibration], at: float, unit: str | None
) -> Axes:
    axes = new_axes(3.4)
    for role, label, model in present(by_model):
        (colour, marker, dashes), points = MODEL_STYLES[role], model.points
        x, y = floats(p.predicted for p in points), floats(p.value for p in points)
        axes.plot(x, y, marker + dashes, color=colour, ms=4.5, lw=1.1, label=label, clip_on=False)
        for point in points:
            if point.low is not None:
                axes.vlines(
                    nan_if_none(point.predicted), point.low, nan_if_none(point.high), colour, lw=0.7
                )
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, zorder=0)
    label = f"Predicted risk by {at:g} {short(unit or '')}".rstrip()
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=label, ylabel="Observed risk")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return legend_above(axes)
