"""Apparent beside honest performance."""

from matplotlib.axes import Axes

from sigaudit.report.marks import MARKS, concordance_axis, finish, mark, rows
from sigaudit.report.names import Numbers, present
from sigaudit.report.style import CHANCE, MUTED


def concordance_figure(results: Numbers) -> Axes:
    models, test_set = present(results["concordance"]), results["test_set"]
    axes = rows([label for _, label, _ in models], 1.05 if test_set else 0.75)
    spread = 0.32 if test_set else 0.24
    for row, (role, _, c) in enumerate(models):
        mark(axes, "apparent", row - spread, c["apparent"], "Apparent")
        y = row + (0.02 if test_set else spread)
        mark(axes, "honest", y, c["honest"], "Honest, 95% interval", (c["low"], c["high"]))
        if test_set:
            test = test_set["concordance"][role]
            mark(axes, "test", row + spread, test["value"], "Test set", (test["low"], test["high"]))
    return finish(concordance_axis(axes))


def ladder_figure(results: Numbers) -> Axes:
    rungs = {
        "apparent": "Apparent",
        "leaky": "Cross-validated,\ngenes held fixed",
        "honest": "Honest: every\nstep repeated",
    }
    ladder = results["optimism"]["ladder"]["genes"]
    rungs = {kind: label for kind, label in rungs.items() if ladder[kind] is not None}
    axes = rows(list(rungs.values()), 0.55)
    for row, kind in enumerate(rungs):
        axes.plot([0.5, ladder[kind]], [row, row], color=MARKS[kind][1], linewidth=1)
        mark(axes, kind, row, ladder[kind])
    concordance_axis(axes).set_xlabel("Concordance, C, of the genes alone")
    return axes


def rho2_figure(results: Numbers) -> Axes:
    models, chance = present(results["rho2"]), results["optimism"]["shuffled_rho2"]
    axes = rows([label for _, label, _ in models], 0.55)
    for row, (role, _, rho2) in enumerate(models):
        mark(axes, "apparent", row - 0.2, rho2["apparent"], "Apparent")
        mark(axes, "honest", row + 0.2, rho2["honest"], "Honest")
        if role == "genes" and chance:
            axes.barh(row + 0.2, chance["p90"], 0.36, color=CHANCE, label="Reached by chance")
    axes.set(xlim=(-0.03, 1.1), xlabel="Share of the outcome explained, ρ²")
    return finish(axes)


def gain_figure(results: Numbers) -> Axes:
    answer, useful = results["added_value"], results["settings"]["useful_gain"]
    test = (results["test_set"] or {}).get("gain")
    axes = rows(["Apparent", "Honest", *["Test set"] * bool(test)], 0.55 if test else 0.8)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.axvline(
        useful, color=MUTED, linewidth=0.8, linestyle="--", label=f"Useful gain, {useful:g}"
    )
    mark(axes, "apparent", 0, answer["apparent_gain"], form="+.3f")
    mark(axes, "honest", 1, answer["gain"], interval=(answer["low"], answer["high"]), form="+.3f")
    if test:
        mark(axes, "test", 2, test["value"], interval=(test["low"], test["high"]), form="+.3f")
    low, high = axes.get_xlim()
    axes.set(xlim=(low, high + 0.2 * (high - low)), xlabel="Gain in C over the clinical model")
    axes.locator_params(axis="x", nbins=6)
    return finish(axes)
