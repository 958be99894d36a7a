"""The figures of a comparison of recipes."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from sigaudit.messages import printable
from sigaudit.report.names import COMPARED, Numbers
from sigaudit.report.performance_figures import concordance_axis, finish, mark, rows


def comparison_figures(results: Numbers) -> dict[str, Callable[[], Axes]]:
    roles = [role for role in COMPARED if results["comparison"][role]]
    return {f"recipes_{role}": partial(_recipes_figure, results, role) for role in roles}


def _recipes_figure(results: Numbers, role: str) -> Axes:
    labels = [printable(recipe["label"]).replace(":", "\n", 1) for recipe in results["recipes"]]
    short = [
        "\n".join(line if len(line) <= 18 else f"{line[:17]}…" for line in label.split("\n"))
        for label in labels
    ]
    axes = rows([*short, "Pick the winner"], 0.62)
    for row, recipe in enumerate(results["recipes"]):
        c = recipe["concordance"][role]
        mark(axes, "apparent", row - 0.26, c["apparent"], "Apparent")
        mark(axes, "honest", row + 0.26, c["honest"], "Honest, 95% interval", (c["low"], c["high"]))
    mark(axes, "honest", len(labels), results["comparison"][role]["picking_c"])
    return finish(concordance_axis(axes))
