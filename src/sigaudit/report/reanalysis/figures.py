"""Tibshirani's six figures, SAM, and the fallacy of the frozen model."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from sigaudit.report.marks import rows
from sigaudit.report.names import Numbers
from sigaudit.report.reanalysis.content import PANELS
from sigaudit.report.search_figures import candidates_figure, sam_figure
from sigaudit.report.style import APPARENT, HONEST, MUTED, Drawings


def figures(results: Numbers) -> Drawings:
    found: Drawings = {}
    for case in results["cases"]:
        name, sam = case["name"], case["sam"]
        for panel, (search, kind) in PANELS.items():
            if (candidates := case["searches"][search][kind])["count"]:
                found[f"{name}_{panel}"] = partial(candidates_figure, candidates)
        found[f"{name}_sam"] = partial(sam_figure, sam["expected"], sam["observed"], sam["q"])
        found[f"{name}_resplits"] = partial(_resplits, case["resplits"])
    return found


def _resplits(splits: list[Numbers]) -> Axes:
    axes = rows(["Frozen", "Rebuilt"], 1.0)
    for row, (model, colour) in enumerate((("frozen", APPARENT), ("rebuilt", HONEST))):
        places = row + np.linspace(-0.25, 0.25, len(splits))
        for place, split in zip(places, splits, strict=True):
            face = colour if split[model]["significant"] else "white"
            axes.plot(split[model]["c"], place, "o", color=colour, mfc=face, ms=4.5)
    axes.axvline(0.5, color=MUTED, linewidth=0.8, linestyle="--")
    axes.set_xlabel("C on a new random test set")
    return axes
