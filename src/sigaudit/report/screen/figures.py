"""The figures of a screen."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from sigaudit.report.search_figures import cloud, sam_figure, strength
from sigaudit.report.style import (
    APPARENT,
    CHANCE,
    HONEST,
    MUTED,
    Drawings,
    legend_above,
    log_ticks,
    new_axes,
)
from sigaudit.results.screen import ScreenedGenes, ScreenRecord


def figures(record: ScreenRecord) -> Drawings:
    genes = record.genes
    return {
        "volcano": partial(_volcano, genes),
        "p_values": partial(_p_values, genes),
        "shrinkage": partial(_shrinkage, genes),
        "sam": partial(sam_figure, genes.sam_expected, genes.sam_score, genes.sam_q),
    }


def _volcano(genes: ScreenedGenes) -> Axes:
    axes = new_axes(3.4)
    ratio, p, q = np.array([genes.hazard_ratio, genes.p, genes.q], np.float64)
    cloud(axes, ratio[q > 0.05], strength(p[q > 0.05]), MUTED, "q above 0.05")
    cloud(axes, ratio[q <= 0.05], strength(p[q <= 0.05]), APPARENT, "q ≤ 0.05")
    axes.axvline(1, color=MUTED, linewidth=0.8, linestyle="--")
    axes.set(xscale="log", xlabel="Hazard ratio per standard deviation", ylabel="−log10 p")
    log_ticks(axes.xaxis)
    return legend_above(axes)


def _p_values(genes: ScreenedGenes) -> Axes:
    axes, p = new_axes(3.4), [value for value in genes.p if value is not None]
    axes.hist(p, 20, range=(0, 1), color=CHANCE, rwidth=0.9)
    axes.axhline(len(p) / 20, color=HONEST, label="If no gene had an effect")
    axes.set(xlabel="p", ylabel="Genes")
    return legend_above(axes)


def _shrinkage(genes: ScreenedGenes) -> Axes:
    axes, top = new_axes(3.4), slice(20)
    naive, corrected = genes.hazard_ratio, genes.hazard_ratio_shrunk
    cloud(axes, naive, corrected, MUTED, "All genes")
    cloud(axes, naive[top], corrected[top], APPARENT, "The strongest")
    known = [1.0, *(value for value in naive if value is not None)]
    axes.plot(*[[min(known), max(known)]] * 2, color=HONEST, linewidth=1, label="No change")
    axes.set(xscale="log", yscale="log", xlabel="Naive hazard ratio", ylabel="Corrected")
    log_ticks(axes.xaxis)
    log_ticks(axes.yaxis)
    return legend_above(axes)
