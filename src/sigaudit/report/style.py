"""The look that all figures share, and their way to SVG."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from sigaudit.interrupts import never_swallowed
from sigaudit.results.base import nan_if_none

# Okabe and Ito's colours, which stay apart in colour blindness. Shapes differ too, for print.
APPARENT, HONEST, LEAKY, TEST = "#D55E00", "#0072B2", "#CC79A7", "#009E73"
INK, MUTED, CHANCE = "#1c2530", "#5a6572", "#b9c1ca"

WIDTH = 4.4  # inches: a phone shows that at nearly full size

Drawings: TypeAlias = dict[str, Callable[[], Axes]]

# Matplotlib's settings are global, so threads take turns to draw.
_SETTINGS = threading.RLock()
_STYLE = {
    "font.size": 10,
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
    "text.parse_math": False,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "svg.fonttype": "none",
}


def floats(values: Iterable[float | None]) -> list[float]:
    """Matplotlib leaves out NaN."""
    return [nan_if_none(value) for value in values]


def new_axes(height: float) -> Axes:
    return Figure((WIDTH, height), layout="constrained").subplots()


def legend_above(axes: Axes, columns: int = 3) -> Axes:
    """One entry for each label, however many marks carry it."""
    handles, labels = axes.get_legend_handles_labels()
    if entries := dict(zip(labels, handles, strict=True)):
        axes.figure.legend(
            entries.values(), entries.keys(), loc="outside upper center", ncols=columns
        )
    return axes


def log_ticks(axis: Axis) -> None:
    """Plain, round numbers on a log axis, over a narrow range too."""
    low, high = axis.get_view_interval()
    steps = (1, 1.5, 2, 3, 5, 7) if high < 12 * low else (1, 2, 5) if high < 300 * low else (1,)
    axis.set_major_locator(MaxNLocator(5) if high < 3 * low else LogLocator(subs=steps))
    axis.set_major_formatter("{x:,g}")
    axis.set_minor_locator(NullLocator())


@contextmanager
def _drawn(name: str, draw: Callable[[], Axes]) -> Iterator[Figure]:
    # The salt makes ids the same on every run, and different in every figure of a page.
    with (
        never_swallowed(),
        _SETTINGS,
        matplotlib.style.context(["default", {**_STYLE, "svg.hashsalt": name}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser's fonts draw the text.
        figure = draw().figure
        assert isinstance(figure, Figure)
        yield figure


def to_figure(name: str, draw: Callable[[], Axes]) -> Figure:
    with _drawn(name, draw) as figure:
        figure.draw_without_rendering()  # Ticks are made late, and must be made in this style.
        return figure


def to_svg(name: str, draw: Callable[[], Axes]) -> str:
    out, metadata = io.StringIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
    with _drawn(name, draw) as figure:
        figure.savefig(out, format="svg", metadata=metadata, dpi=200)
    svg = out.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
