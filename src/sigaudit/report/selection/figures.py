"""The selection paper's figures: where the estimates fall."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sigaudit.report.style import (
    APPARENT,
    CHANCE,
    HONEST,
    INK,
    WIDTH,
    Drawings,
    floats,
    legend_above,
)
from sigaudit.results.selection import Histograms, SelectionRecord


def figures(record: SelectionRecord) -> Drawings:
    alike = [cell for cell in record.histograms if cell.n == cell.n_validation]
    crossed = [cell for cell in record.histograms if cell.n != cell.n_validation]
    panels = partial(partial, _panels, record)
    selected, validation = ("selected", "Selected"), ("validation", "On validation")
    return {
        "figure2": panels(alike, ("real", "All real genes"), ("true_positives", "True positives")),
        "figure3": panels(
            alike, ("null", "All null genes"), ("false_positives", "False positives")
        ),
        "figure4": panels(alike, validation, selected),
        **({"figure5": panels(crossed, validation, selected)} if crossed else {}),
        "correction": panels(alike, ("corrected", "Corrected"), selected),
    }


def _panels(
    record: SelectionRecord,
    cells: list[Histograms],
    filled: tuple[str, str],
    outlined: tuple[str, str],
) -> Axes:
    figure = Figure((WIDTH, 0.9 + 1.15 * len(cells)), layout="constrained")
    edges = floats(record.edges)
    panels = figure.subplots(len(cells), sharex=True, squeeze=False)[:, 0]
    for axes, cell in zip(panels, cells, strict=True):
        for (name, label), colour, fill in ((filled, CHANCE, True), (outlined, APPARENT, False)):
            counts = getattr(cell, name)
            density = np.array(counts) / max(sum(counts), 1) / np.diff(edges)
            axes.stairs(
                density, edges, fill=fill, color=colour, label=label, linewidth=1.3 * (not fill)
            )
        for value, label, colour, dashes in (
            (record.population.coef, "Simulated coefficient", INK, "-"),
            (record.population.marginal_coef, "Marginal coefficient", HONEST, "--"),
        ):
            if value is not None:
                axes.axvline(value, color=colour, linestyle=dashes, linewidth=1, label=label)
        then = f", then {cell.n_validation:,}" * (cell.n != cell.n_validation)
        axes.set_title(f"{cell.n:,} patients{then}", loc="left", fontsize=9, pad=2)
        axes.set_ylabel("Density")
    panels[-1].set_xlabel("Estimated log hazard ratio")
    return legend_above(panels[-1], 2)
