"""The figures of a comparison of recipes."""

from functools import partial

from matplotlib.axes import Axes

from sigaudit.report.marks import concordance_axis, finish, mark, rows
from sigaudit.report.names import COMPARED, Numbers, short
from sigaudit.report.style import Drawings


def figures(results: Numbers) -> Drawings:
    roles = [role for role in COMPARED if results["comparison"][role]]
    return {f"recipes_{role}": partial(_recipes_figure, results, role) for role in roles}


def _recipes_figure(results: Numbers, role: str) -> Axes:
    labels = ["\n".join(map(short, recipe["label"].split(":", 1))) for recipe in results["recipes"]]
    axes = rows([*labels, "Pick the winner"], 0.62)
    for row, recipe in enumerate(results["recipes"]):
        c = recipe["concordance"][role]
        mark(axes, "apparent", row - 0.26, c["apparent"], "Apparent")
        mark(axes, "honest", row + 0.26, c["honest"], "Honest, 95% interval", (c["low"], c["high"]))
    mark(axes, "honest", len(labels), results["comparison"][role]["picking_c"])
    return finish(concordance_axis(axes))
