"""Shuffled outcomes, and survival curves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sigaudit.messages import printable
from sigaudit.report.names import number
from sigaudit.report.style import CHANCE, HONEST, INK, WIDTH, new_axes
from sigaudit.results.base import Numbers
from sigaudit.results.curves import GroupCurves

# Not the colours of apparent and honest, which mean something else.
_LOW_RISK, _HIGH_RISK = ("Low risk", INK, "-"), ("High risk", "#B57A00", "--")


def shuffles_figure(shuffled: Numbers, observed: float, statistic: str) -> Axes:
    return histogram_figure(shuffled, observed, statistic, ("shuffles", "Real outcomes"))


def histogram_figure(
    by_chance: Numbers, observed: float, statistic: str, names: tuple[str, str]
) -> Axes:
    axes, values = new_axes(2.65), [value for value in by_chance if value is not None]
    everything = [*values, observed]
    margin = max(0.05 * (max(everything) - min(everything)), 0.01)
    bins = np.linspace(min(everything) - margin, max(everything) + margin, 28).tolist()
    axes.hist(values, bins, color=CHANCE, rwidth=0.9, label=f"{len(values):,} {names[0]}")
    label = f"{names[1]}: {number(observed)}"
    axes.axvline(observed, color=HONEST, linewidth=2.2, label=label)
    axes.set(xlabel=statistic, ylabel=names[0].capitalize())
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.figure.legend(loc="outside upper center", ncols=2)
    return axes


def curves_figure(curves: GroupCurves, time_unit: str | None) -> Axes:
    # Fixed margins: the numbers at risk sit below the axes, and panels must line up.
    axes = Figure((WIDTH, 3.2)).add_axes((0.19, 0.34, 0.78, 0.63))
    longest = max((*curves.low.time, *curves.high.time), default=0) or 1
    marks = curves.at_risk_times
    below = axes.get_xaxis_transform()
    axes.text(-0.23, -0.28, "At risk", transform=axes.transAxes, fontsize=9, fontweight="bold")
    for row, (curve, style) in enumerate(((curves.low, _LOW_RISK), (curves.high, _HIGH_RISK))):
        (label, colour, dashes), y = style, -0.38 - 0.1 * row
        time, survival = np.array([0, *curve.time]), np.array([1, *curve.survival])
        if curve.patients:
            axes.step(time, survival, where="post", color=colour, linestyle=dashes, label=label)
            censored = np.array([0, *curve.censored]) > 0
            axes.plot(time[censored], survival[censored], "|", color=colour, ms=5, mew=0.7)
        axes.text(-0.23, y, label, transform=axes.transAxes, fontsize=9, color=colour)
        for mark, count in zip(marks, curve.at_risk, strict=True):
            axes.text(mark, y, f"{count:,}", transform=below, ha="center", fontsize=9, color=colour)
    unit = f" ({printable(time_unit)[:30]})" if time_unit else ""
    axes.set(xlim=(-0.03 * longest, 1.03 * longest), ylim=(0, 1.03), xticks=marks)
    axes.set(xlabel=f"Time{unit}", ylabel="Share free of the event")
    axes.legend(loc="best")
    return axes
