"""The figures of a comparison of recipes."""

from functools import partial

from matplotlib.axes import Axes

from sigaudit.report.marks import concordance_axis, finish, mark, rows
from sigaudit.report.names import present, short
from sigaudit.report.style import Drawings
from sigaudit.results.by_model import Role, of_model
from sigaudit.results.compare import CompareRecord, Contest


def figures(record: CompareRecord) -> Drawings:
    return {
        f"recipes_{role}": partial(_recipes_figure, record, role, contest)
        for role, _, contest in present(record.comparison)
    }


def _recipes_figure(record: CompareRecord, role: Role, contest: Contest) -> Axes:
    labels = ["\n".join(map(short, recipe.label.split(":", 1))) for recipe in record.recipes]
    axes = rows([*labels, "Pick the winner"], 0.62)
    for row, recipe in enumerate(record.recipes):
        if (c := of_model(recipe.concordance, role)) is None:
            continue
        mark(axes, "apparent", row - 0.26, c.apparent, "Apparent")
        mark(axes, "honest", row + 0.26, c.honest, "Honest, 95% interval", (c.low, c.high))
    mark(axes, "honest", len(labels), contest.picking_c)
    return finish(concordance_axis(axes))
