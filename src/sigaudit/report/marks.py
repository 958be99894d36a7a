"""Figures with a row for each estimate."""

from matplotlib.axes import Axes

from sigaudit.report.names import number
from sigaudit.report.style import APPARENT, HONEST, LEAKY, MUTED, TEST, legend_above, new_axes

MARKS = {
    "apparent": ("o", APPARENT, "white"),
    "leaky": ("s", LEAKY, "white"),
    "honest": ("o", HONEST, HONEST),
    "test": ("D", TEST, TEST),
}
_C_LABEL = "Concordance, C (0.5 is chance, 1 is perfect)"


def rows(labels: list[str], row_height: float) -> Axes:
    axes = new_axes(1.0 + row_height * max(len(labels), 1.6))
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return axes


def mark(
    axes: Axes,
    kind: str,
    y: float,
    value: float | None,
    label: str | None = None,
    interval: tuple[float | None, float | None] = (None, None),
    form: str = ".2f",
) -> None:
    if value is None:
        return
    marker, colour, face = MARKS[kind]
    low, high = interval
    if low is not None and high is not None:
        axes.plot([low, high], [y, y], color=colour, linewidth=2, solid_capstyle="butt")
    axes.plot(value, y, marker, color=colour, mfc=face, mew=1.8, ms=7, label=label, clip_on=False)
    axes.annotate(
        number(value, form),
        (value, y),
        (8, 0) if high is None else (0, 11),
        textcoords="offset points",
        ha="left" if high is None else "center",
        va="center",
        fontweight="bold" if kind == "honest" else "normal",
    )


def concordance_axis(axes: Axes) -> Axes:
    axes.axvline(0.5, color=MUTED, linewidth=0.8, linestyle="--", zorder=1)
    axes.set(xlim=(min(axes.get_xlim()[0], 0.45), 1.0), xlabel=_C_LABEL)
    return axes


def finish(axes: Axes) -> Axes:
    """Stripes that hold each row's marks together, and one legend entry for each kind of mark."""
    for row in range(0, len(axes.get_yticks()), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f3f5f7", linewidth=0, zorder=0)
    return legend_above(axes)
