"""Predicted against observed risk."""

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sigaudit.report.names import Numbers, present, short
from sigaudit.report.style import INK, LEAKY, MUTED, TEST, legend_above, new_axes

MODEL_STYLES = {
    "clinical": (LEAKY, "s", ":"),
    "genes": (INK, "o", "-"),
    "combined": (TEST, "D", "--"),
}


def calibration_figure(by_model: Numbers, at: float, unit: str | None) -> Axes:
    axes = new_axes(3.4)
    for role, label, found in present(by_model):
        (colour, marker, dashes), points = MODEL_STYLES[role], found["points"]
        x, y = ([point[name] for point in points] for name in ("predicted", "value"))
        axes.plot(x, y, marker + dashes, color=colour, ms=4.5, lw=1.1, label=label, clip_on=False)
        for point in points:
            if point["low"] is not None:
                axes.vlines(point["predicted"], point["low"], point["high"], colour, lw=0.7)
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, zorder=0)
    label = f"Predicted risk by {at:g} {short(unit or '')}".rstrip()
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=label, ylabel="Observed risk")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return legend_above(axes)
