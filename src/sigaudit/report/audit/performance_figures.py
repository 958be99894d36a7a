"""Apparent beside honest performance."""

from matplotlib.axes import Axes

from sigaudit.report.marks import MARKS, concordance_axis, finish, mark, rows
from sigaudit.report.names import present
from sigaudit.report.style import CHANCE, MUTED
from sigaudit.results.answers import AddedValue, Ladder, ShuffledRho2
from sigaudit.results.audit import AuditRecord
from sigaudit.results.by_model import of_model
from sigaudit.results.performance import Rho2s


def concordance_figure(record: AuditRecord) -> Axes:
    models, test_set = present(record.concordance), record.test_set
    axes = rows([label for _, label, _ in models], 1.05 if test_set else 0.75)
    spread = 0.32 if test_set else 0.24
    for row, (role, _, c) in enumerate(models):
        mark(axes, "apparent", row - spread, c.apparent, "Apparent")
        y = row + (0.02 if test_set else spread)
        mark(axes, "honest", y, c.honest, "Honest, 95% interval", (c.low, c.high))
        if test_set and (test := of_model(test_set.concordance, role)):
            mark(axes, "test", row + spread, test.value, "Test set", (test.low, test.high))
    return finish(concordance_axis(axes))


def ladder_figure(ladder: Ladder) -> Axes:
    every_rung = (
        ("apparent", "Apparent", ladder.apparent),
        ("leaky", "Cross-validated,\ngenes held fixed", ladder.leaky),
        ("honest", "Honest: every\nstep repeated", ladder.honest),
    )
    rungs = [(kind, label, c) for kind, label, c in every_rung if c is not None]
    axes = rows([label for _, label, _ in rungs], 0.55)
    for row, (kind, _, c) in enumerate(rungs):
        axes.plot([0.5, c], [row, row], color=MARKS[kind][1], linewidth=1)
        mark(axes, kind, row, c)
    concordance_axis(axes).set_xlabel("Concordance, C, of the genes alone")
    return axes


def rho2_figure(by_model: Rho2s, chance: ShuffledRho2 | None) -> Axes:
    models = present(by_model)
    axes = rows([label for _, label, _ in models], 0.55)
    for row, (role, _, rho2) in enumerate(models):
        mark(axes, "apparent", row - 0.2, rho2.apparent, "Apparent")
        mark(axes, "honest", row + 0.2, rho2.honest, "Honest")
        if role == "genes" and chance and chance.p90 is not None:
            axes.barh(row + 0.2, chance.p90, 0.36, color=CHANCE, label="Reached by chance")
    axes.set(xlim=(-0.03, 1.1), xlabel="Share of the outcome explained, ρ²")
    return finish(axes)


def gain_figure(answer: AddedValue, record: AuditRecord) -> Axes:
    useful = record.settings.useful_gain
    test = record.test_set.gain if record.test_set else None
    axes = rows(["Apparent", "Honest", *["Test set"] * bool(test)], 0.55 if test else 0.8)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.axvline(
        useful, color=MUTED, linewidth=0.8, linestyle="--", label=f"Useful gain, {useful:g}"
    )
    mark(axes, "apparent", 0, answer.apparent_gain, form="+.3f")
    mark(axes, "honest", 1, answer.gain, interval=(answer.low, answer.high), form="+.3f")
    if test:
        mark(axes, "test", 2, test.value, interval=(test.low, test.high), form="+.3f")
    low, high = axes.get_xlim()
    axes.set(xlim=(low, high + 0.2 * (high - low)), xlabel="Gain in C over the clinical model")
    axes.locator_params(axis="x", nbins=6)
    return finish(axes)
