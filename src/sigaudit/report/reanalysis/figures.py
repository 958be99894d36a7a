"""Tibshirani's six figures, SAM, and the fallacy of the frozen model."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from sigaudit.report.marks import rows
from sigaudit.report.reanalysis.content import PANELS
from sigaudit.report.search_figures import candidates_figure, sam_figure
from sigaudit.report.style import APPARENT, HONEST, MUTED, Drawings
from sigaudit.results.base import nan_if_none
from sigaudit.results.reanalysis import ReanalysisRecord, Resplit


def figures(record: ReanalysisRecord) -> Drawings:
    drawings: Drawings = {}
    for case in record.cases:
        name, sam = case.name, case.sam
        for panel, (search, kind) in PANELS.items():
            if (candidates := case.searches[search].by_kind()[kind]).count:
                drawings[f"{name}_{panel}"] = partial(candidates_figure, candidates)
        drawings[f"{name}_sam"] = partial(sam_figure, sam.expected, sam.observed, sam.q)
        drawings[f"{name}_resplits"] = partial(_resplits, case.resplits)
    return drawings


def _resplits(splits: tuple[Resplit, ...]) -> Axes:
    axes = rows(["Frozen", "Rebuilt"], 1.0)
    frozen, rebuilt = [split.frozen for split in splits], [split.rebuilt for split in splits]
    for row, (scores, colour) in enumerate(((frozen, APPARENT), (rebuilt, HONEST))):
        places = row + np.linspace(-0.25, 0.25, len(splits))
        for place, score in zip(places, scores, strict=True):
            face = colour if score.significant else "white"
            axes.plot(nan_if_none(score.c), place, "o", color=colour, mfc=face, ms=4.5)
    axes.axvline(0.5, color=MUTED, linewidth=0.8, linestyle="--")
    axes.set_xlabel("C on a new random test set")
    return axes
