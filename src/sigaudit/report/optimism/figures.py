"""The optimism paper's five figures, as box plots over the training sets."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from sigaudit.report.style import (
    APPARENT,
    HONEST,
    INK,
    MUTED,
    TEST,
    Drawings,
    legend_above,
    new_axes,
)
from sigaudit.results.base import nan_if_none
from sigaudit.results.optimism import OptimismRecord

_SELECTORS = {"top-genes": (HONEST, ""), "tgd": (APPARENT, "////"), "tgd-30": (TEST, "...")}
_DIFFERENCES = {
    1: ("train_test", "Training less test ρ²"),
    2: ("train_population", "Training ρ² / population ρ² − 1"),
    3: ("test_population", "Test ρ² / population ρ² − 1"),
}


def figures(record: OptimismRecord) -> Drawings:
    boxes, drawings = partial(partial, _boxes, record), {}
    for number, (name, label) in _DIFFERENCES.items():
        for block in ("clinical", "genes"):
            drawings[f"figure{number}_{block}"] = boxes("n", f"delta_{name}_{block}", label)
    for side, label in (("train", "Training ρ²"), ("test", "Test ρ²")):
        for block in ("genes", "true_positives"):
            drawings[f"figure4_{side}_{block}"] = boxes("n", f"rho2_{side}_{block}", label)
    drawings["figure5"] = boxes("p", "delta_train_test_genes", _DIFFERENCES[1][1])
    drawings["frozen"] = boxes("n", "rho2_test_genes_frozen", "Test ρ² of the frozen score")
    return dict(drawings)


def _boxes(record: OptimismRecord, factor: str, column: str, label: str) -> Axes:
    axes, sets = new_axes(3.0), {name: np.array(values) for name, values in record.sets}
    values = np.array(getattr(record.sets, column), np.float64)
    rows = ~np.isnan(values)
    for name, value in record.shown:
        rows &= (sets[name] == value) | (name == factor)
    levels, selectors = np.unique(sets[factor]), record.settings.selectors
    width = 0.8 / len(selectors)
    for place, selector in enumerate(selectors):
        colour, hatch = _SELECTORS[selector]
        selected = rows & (sets["selector"] == selector)
        axes.boxplot(
            [values[selected & (sets[factor] == level)] for level in levels],
            positions=np.arange(len(levels)) + (place + 0.5) * width - 0.4,
            widths=0.8 * width,
            patch_artist=True,
            label=selector,
            boxprops={"facecolor": "white", "edgecolor": colour, "hatch": hatch},
            medianprops={"color": INK, "linewidth": 1.6},
            whiskerprops={"color": colour},
            showcaps=False,
            flierprops={"marker": ".", "markersize": 3, "markeredgecolor": colour},
        )
    if column.startswith("rho2"):
        axes.set_ylim(-0.03, 1.03)
    line = nan_if_none(record.population.rho2_genes) if column.startswith("rho2") else 0
    axes.axhline(line, color=MUTED, linewidth=0.8, linestyle="--", zorder=0)
    axes.set_xticks(range(len(levels)), [f"{level:,}" for level in levels])
    axes.set(xlabel="Patients" if factor == "n" else "Genes", ylabel=label)
    return legend_above(axes)
