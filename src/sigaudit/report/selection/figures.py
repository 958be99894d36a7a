"""The selection paper's figures: where the estimates fall."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sigaudit.report.names import Numbers
from sigaudit.report.style import APPARENT, CHANCE, HONEST, INK, WIDTH, Drawings, legend_above


def figures(results: Numbers) -> Drawings:
    alike = [found for found in results["histograms"] if found["n"] == found["n_validation"]]
    crossed = [found for found in results["histograms"] if found not in alike]
    panels = partial(partial, _panels, results)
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
    results: Numbers, cells: list[Numbers], filled: tuple[str, str], outlined: tuple[str, str]
) -> Axes:
    figure, edges = Figure((WIDTH, 0.9 + 1.15 * len(cells)), layout="constrained"), results["edges"]
    panels = figure.subplots(len(cells), sharex=True, squeeze=False)[:, 0]
    for axes, cell in zip(panels, cells, strict=True):
        for (name, label), colour, fill in ((filled, CHANCE, True), (outlined, APPARENT, False)):
            density = np.array(cell[name]) / max(sum(cell[name]), 1) / np.diff(edges)
            axes.stairs(
                density, edges, fill=fill, color=colour, label=label, linewidth=1.3 * (not fill)
            )
        for name, label, colour, dashes in (
            ("coef", "Simulated coefficient", INK, "-"),
            ("marginal_coef", "Marginal coefficient", HONEST, "--"),
        ):
            if (value := results["population"][name]) is not None:
                axes.axvline(value, color=colour, linestyle=dashes, linewidth=1, label=label)
        then = f", then {cell['n_validation']:,}" * (cell["n"] != cell["n_validation"])
        axes.set_title(f"{cell['n']:,} patients{then}", loc="left", fontsize=9, pad=2)
        axes.set_ylabel("Density")
    panels[-1].set_xlabel("Estimated log hazard ratio")
    return legend_above(panels[-1], 2)
