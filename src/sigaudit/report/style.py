"""The look that all figures share, and their way to SVG."""

import io
import re
import warnings
from collections.abc import Callable

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart in colour blindness. Shapes differ too, for print.
APPARENT, HONEST, LEAKY, TEST = "#D55E00", "#0072B2", "#CC79A7", "#009E73"
INK, MUTED, CHANCE = "#1c2530", "#5a6572", "#b9c1ca"

WIDTH = 4.4  # inches: a phone shows that at nearly full size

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


def new_axes(height: float) -> Axes:
    return Figure((WIDTH, height), layout="constrained").subplots()


def to_svg(name: str, draw: Callable[[], Axes]) -> str:
    # The salt makes ids the same on every run, and different in every figure of a page.
    with (
        matplotlib.style.context(["default", {**_STYLE, "svg.hashsalt": name}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser's fonts draw the text.
        figure, out = draw().figure, io.StringIO()
        assert isinstance(figure, Figure)
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(out, format="svg", metadata=metadata)
    svg = out.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
