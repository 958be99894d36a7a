"""Other splits, other settings, fewer patients."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sigaudit.report.marks import rows
from sigaudit.report.names import short
from sigaudit.report.search_figures import candidates_figure
from sigaudit.report.style import (
    APPARENT,
    CHANCE,
    HONEST,
    INK,
    LEAKY,
    MUTED,
    TEST,
    WIDTH,
    Drawings,
    floats,
    legend_above,
    new_axes,
)
from sigaudit.results.audit import RecipeSettings
from sigaudit.results.base import nan_if_none
from sigaudit.results.fragility import (
    Fragility,
    GeneFrequency,
    LearningPoint,
    Specification,
    SplitScores,
)

_MOST_GENES = 15


def fragility_figures(fragility: Fragility, recipe: RecipeSettings) -> Drawings:
    figures: Drawings = {"fragility_splits": partial(_splits, fragility.splits)}
    if len(fragility.settings) > 1:
        figures["fragility_settings"] = partial(_settings, fragility.settings, recipe)
    if fragility.stability and fragility.stability.genes:
        figures["fragility_genes"] = partial(_genes, fragility.stability.genes[:_MOST_GENES])
    if points := fragility.learning_curve:
        figures["learning_curve"] = partial(_learning_curve, points)
    if overlaps := [point for point in points if point.overlap is not None]:
        figures["learning_overlap"] = partial(_overlap, overlaps)
    for search in fragility.candidates:
        for kind, tried in search.by_kind().items():
            if tried.test_p:
                name = f"candidate_{kind}_swapped" if search.swapped else f"candidate_{kind}"
                figures[name] = partial(candidates_figure, tried)
    return figures


def _splits(splits: SplitScores) -> Axes:
    axes = new_axes(3.1)
    scores = [*splits.fresh, splits.original] if splits.own else splits.fresh
    ranked = sorted(scores, key=lambda score: nan_if_none(score.c))
    for place, split in enumerate(ranked, 1):
        if split is splits.original:
            axes.plot(
                place, nan_if_none(split.c), "D", color=TEST, ms=8, label="Your split", zorder=3
            )
        else:
            face, label = (
                (HONEST, "Significant") if split.significant else ("white", "Not significant")
            )
            axes.plot(place, nan_if_none(split.c), "o", color=HONEST, mfc=face, ms=5, label=label)
    if splits.own:
        axes.axhline(nan_if_none(splits.swapped.c), color=LEAKY, linewidth=1.5, label="Swapped")
    axes.set(
        xlabel="Splits, from the worst to the best", ylabel="C in the test patients", xticks=[]
    )
    return legend_above(_with_chance(axes), 2)


def _settings(settings: Sequence[Specification], given: RecipeSettings) -> Axes:
    """A specification curve: the settings in order of result, above the choices behind each."""
    ranked = sorted(settings, key=lambda row: nan_if_none(row.median))
    levels: list[tuple[str, str | None]] = []
    for choice in dict.fromkeys(name for row in settings for name in row.choices):
        values = dict.fromkeys(row.choices.get(choice) for row in settings)
        crossed = any(len(row.choices) > 1 for row in settings)
        levels += [(choice, value) for value in values if value is not None or crossed]
    heights = [2.2, 0.2 * len(levels) + 0.1]
    figure = Figure((WIDTH, sum(heights) + 0.6), layout="constrained")
    curve, choices = figure.subplots(2, sharex=True, height_ratios=heights)
    size = 5 if len(ranked) <= 30 else 2
    for place, row in enumerate(ranked):
        colour, label = (HONEST, "Other settings") if row.choices else (APPARENT, "As given")
        curve.plot([place] * 2, floats([row.low, row.high]), color=colour, linewidth=size / 4)
        curve.plot(
            place,
            nan_if_none(row.median),
            "o" if row.choices else "D",
            color=colour,
            ms=size + 1,
            label=label,
        )
    for line, (choice, value) in enumerate(levels):
        places = [k for k, row in enumerate(ranked) if row.choices.get(choice) == value]
        choices.plot(places, [line] * len(places), "s", color=INK, ms=size)
    labels = [f"{short(c)} = {short(v or str(given.get(c)).lower(), 12)}" for c, v in levels]
    choices.set_yticks(range(len(levels)), labels, fontsize=8)
    choices.set(ylim=(len(levels) - 0.5, -0.5), xticks=[], xlabel="Settings, from worst to best")
    choices.grid(axis="y", color="#e6e9ed")
    curve.set_ylabel("C in the test patients")
    return legend_above(_with_chance(curve))


def _genes(genes: Sequence[GeneFrequency]) -> Axes:
    axes = rows([short(gene.gene) + " *" * gene.in_signature for gene in genes], 0.17)
    places = np.arange(len(genes))
    axes.barh(places, [g.chosen_or_stand_in for g in genes], color=CHANCE, label="Or a stand-in")
    axes.barh(places, [g.chosen for g in genes], color=HONEST, label="The gene itself")
    axes.set(xlim=(0, 1), xlabel="Rebuilds that chose it")
    axes.tick_params(axis="y", labelsize=8)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return legend_above(axes)


def _learning_curve(points: Sequence[LearningPoint]) -> Axes:
    axes = new_axes(2.7)
    size, c = [point.patients for point in points], floats(point.c for point in points)
    low, high = floats(point.low for point in points), floats(point.high for point in points)
    axes.vlines(size, low, high, color=HONEST, linewidth=1.2)
    axes.plot(size, c, "o-", color=HONEST)
    axes.set(xlabel="Training patients", ylabel="C in the other patients", xticks=size)
    return _with_chance(axes)


def _overlap(points: Sequence[LearningPoint]) -> Axes:
    axes, size = new_axes(2.7), [point.patients for point in points]
    for shares, label, form, colour in (
        ([p.overlap for p in points], "Same gene", "o-", HONEST),
        ([p.overlap_with_stand_ins for p in points], "Or a stand-in", "s--", TEST),
        ([p.overlap_by_chance for p in points], "Chance", "_:", MUTED),
    ):
        axes.plot(size, floats(shares), form, color=colour, label=label, clip_on=False)
    axes.set(xlabel="Patients behind each list", ylabel="Shared by two lists", xticks=size)
    axes.set_ylim(0, min(max(axes.get_ylim()[1], 0.2), 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return legend_above(axes)


def _with_chance(axes: Axes) -> Axes:
    axes.axhline(0.5, color=MUTED, linewidth=0.8, linestyle="--", zorder=1)
    return axes
