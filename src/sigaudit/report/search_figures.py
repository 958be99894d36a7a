"""Figures with a point for every candidate or gene of a search."""

import numpy as np
from matplotlib.axes import Axes

from sigaudit.report.style import APPARENT, HONEST, MUTED, legend_above, new_axes
from sigaudit.results.base import Numbers
from sigaudit.results.searches import Candidates


def strength(p: object) -> "np.ndarray[tuple[int, ...], np.dtype[np.float64]]":
    """-log10 p, for an axis."""
    return np.asarray(-np.log10(np.maximum(np.array(p, np.float64), 1e-300)))


def cloud(axes: Axes, x: object, y: object, colour: str = MUTED, label: str | None = None) -> None:
    """Many points go into the SVG as one picture."""
    x, y = np.array(x, np.float64), np.array(y, np.float64)
    many = len(x) > 300
    size, alpha = (2.5, 0.5) if many else (4, 0.75)
    axes.plot(x, y, "o", color=colour, ms=size, mew=0, alpha=alpha, rasterized=many, label=label)


def candidates_figure(tried: Candidates) -> Axes:
    axes = new_axes(3.2)
    cloud(axes, strength(tried.training_p), strength(tried.test_p), HONEST, "Tried")
    chosen = [one.training_p for one in tried.chosen], [one.test_p for one in tried.chosen]
    axes.plot(*map(strength, chosen), "D", color=APPARENT, mec="white", ms=8, label="Chosen")
    axes.axhline(float(strength(0.05)), color=MUTED, linewidth=0.8, ls="--", label="Test p = 0.05")
    axes.set(xlabel="Training patients, −log10 p", ylabel="Test patients, −log10 p")
    return legend_above(axes)


def sam_figure(expected: Numbers, observed: Numbers, q: Numbers) -> Axes:
    axes, (x, y, rate) = new_axes(3.4), np.array([expected, observed, q], np.float64)
    cloud(axes, x[rate > 0.05], y[rate > 0.05], MUTED, "Not called")
    cloud(axes, x[rate <= 0.05], y[rate <= 0.05], APPARENT, "Called at q ≤ 0.05")
    axes.axline((0, 0), slope=1, color=HONEST, linewidth=1, label="Chance")
    axes.set(xlabel="Expected score", ylabel="Observed score")
    return legend_above(axes)
