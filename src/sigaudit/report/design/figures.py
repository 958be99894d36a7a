"""What a study would find, against its size."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sigaudit.report.names import Numbers
from sigaudit.report.style import (
    APPARENT,
    HONEST,
    MUTED,
    TEST,
    Drawings,
    legend_above,
    log_ticks,
    new_axes,
)


def figures(results: Numbers) -> Drawings:
    curves, top = partial(partial, _curves, results), f"Top {results['settings']['top']}"
    found: Drawings = {
        "discoveries": curves("Genes found", discoveries="True", false_discoveries="False"),
        "false_share": curves("False share", fdr="At the FDR", top_false=top),
        "inflation": curves("Mean log hazard ratio", top_truth="True", top_estimate="Estimated"),
        "overlap": curves("Shared by two studies", overlap=top),
        "concordance": curves("C", c="True", apparent_c="Apparent"),
    }
    if results["division"]:
        found["division"] = partial(_division, results["division"])
    return found


def _curves(results: Numbers, label: str, /, **columns: str) -> Axes:
    axes, sizes = new_axes(2.9), results["sizes"]

    def column(name: str) -> "np.ndarray[tuple[int], np.dtype[np.float64]]":
        return np.array([row.get(name) for row in sizes], np.float64)

    patients = column("patients")
    for (name, title), colour, form in zip(
        columns.items(), (HONEST, APPARENT), ("o-", "s-"), strict=False
    ):
        axes.plot(patients, column(name), form, color=colour, ms=4, label=title)
        axes.fill_between(
            patients, column(f"{name}_low"), column(f"{name}_high"), color=colour, alpha=0.13, lw=0
        )
        if f"{name}_formula" in sizes[0]:
            axes.plot(
                patients, column(f"{name}_formula"), "x:", color=MUTED, ms=5, lw=1, label="Formula"
            )
    if target := results["target"]:
        axes.axvline(target["patients"], color=TEST, linestyle="--", linewidth=1, label="Plan")
    if columns.keys() & {"fdr", "overlap"}:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xscale="log", xlabel="Patients", ylabel=label)
    log_ticks(axes.xaxis)
    return legend_above(axes, 4)


def _division(division: Numbers) -> Axes:
    axes, rows = new_axes(2.9), division["divisions"]
    patients = [row["discovery"] for row in rows]
    axes.plot(
        patients, [row["confirmed"] for row in rows], "o-", color=HONEST, ms=4, label="Formula"
    )
    axes.plot(
        patients, [row["confirmed_simulated"] for row in rows], "x", color=MUTED, label="Simulated"
    )
    axes.axvline(division["discovery"], color=TEST, linestyle="--", linewidth=1, label="Plan")
    axes.set(xlabel="Patients for discovery", ylabel="Validation is significant", ylim=(0, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return legend_above(axes)
