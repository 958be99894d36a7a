"""What a study would find, against its size."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sigaudit.report.style import (
    APPARENT,
    HONEST,
    MUTED,
    TEST,
    Drawings,
    floats,
    legend_above,
    log_ticks,
    new_axes,
)
from sigaudit.results.design import BestDivision, DesignRecord, StudySize


def figures(record: DesignRecord) -> Drawings:
    curves, top = partial(partial, _curves, record), f"Top {record.settings.top}"
    drawings: Drawings = {
        "discoveries": curves("Genes found", discoveries="True", false_discoveries="False"),
        "false_share": curves("False share", fdr="At the FDR", top_false=top),
        "inflation": curves("Mean log hazard ratio", top_truth="True", top_estimate="Estimated"),
        "overlap": curves("Shared by two studies", overlap=top),
        "concordance": curves("C", c="True", apparent_c="Apparent"),
    }
    if record.division:
        drawings["division"] = partial(_division, record.division)
    return drawings


def _curves(record: DesignRecord, label: str, /, **columns: str) -> Axes:
    axes, sizes = new_axes(2.9), record.sizes

    def column(name: str) -> "np.ndarray[tuple[int], np.dtype[np.float64]]":
        """All NaN for a measure that has no band."""
        return np.array([getattr(row, name, None) for row in sizes], np.float64)

    patients = column("patients")
    for (name, title), colour, form in zip(
        columns.items(), (HONEST, APPARENT), ("o-", "s-"), strict=False
    ):
        axes.plot(patients, column(name), form, color=colour, ms=4, label=title)
        axes.fill_between(
            patients, column(f"{name}_low"), column(f"{name}_high"), color=colour, alpha=0.13, lw=0
        )
        if f"{name}_formula" in StudySize.model_fields:
            axes.plot(
                patients, column(f"{name}_formula"), "x:", color=MUTED, ms=5, lw=1, label="Formula"
            )
    if target := record.target:
        axes.axvline(target.patients, color=TEST, linestyle="--", linewidth=1, label="Plan")
    if columns.keys() & {"fdr", "overlap"}:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xscale="log", xlabel="Patients", ylabel=label)
    log_ticks(axes.xaxis)
    return legend_above(axes, 4)


def _division(division: BestDivision) -> Axes:
    axes, rows = new_axes(2.9), division.divisions
    patients = [row.discovery for row in rows]
    axes.plot(
        patients, floats(row.confirmed for row in rows), "o-", color=HONEST, ms=4, label="Formula"
    )
    axes.plot(
        patients,
        floats(row.confirmed_simulated for row in rows),
        "x",
        color=MUTED,
        label="Simulated",
    )
    axes.axvline(division.discovery, color=TEST, linestyle="--", linewidth=1, label="Plan")
    axes.set(xlabel="Patients for discovery", ylabel="Validation is significant", ylim=(0, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return legend_above(axes)
