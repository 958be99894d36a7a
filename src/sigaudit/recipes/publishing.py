"""Remove from a final model any value of a single patient (docs/methods.md, "Privacy")."""

from dataclasses import replace

import numpy as np

from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.columns import patients_apart
from sigaudit.recipes.baseline import FEWEST_TO_PUBLISH
from sigaudit.recipes.signature import Signature
from sigaudit.rounding import round_step, roundest_between, to_step

# A floor is rounded to a step of at least this many standard deviations, to hide its source.
_FLOOR_STEP = 0.1


def without_single_patients(model: Signature, training: Patients) -> Signature:
    """Round or drop such values. Baselines are rounded later, when recalibrated or saved."""
    model = _without_small_groups(model, training)
    cutpoint = round_cutpoint(model.cutpoint, model.risk(training))
    if model.preparation.fill == "floor":
        model = replace(model, fill=_round_floors(model))
    return replace(model, cutpoint=cutpoint)


def round_cutpoint(cutpoint: float, risk: Floats) -> float:
    """A round cut-point that divides these patients alike. A median is one patient's score."""
    low, high = risk[risk <= cutpoint], risk[risk > cutpoint]
    if len(low) == 0 or len(high) == 0:
        return cutpoint
    return roundest_between(float(low.max()), float(high.min()))


def _round_floors(model: Signature) -> Floats:
    """Round each gene's floor, which is the value of the patient who has least of it."""
    floors = zip(model.fill.tolist(), model.gene_block.sd.tolist(), strict=True)
    return np.array([to_step(floor, round_step(_FLOOR_STEP * sd or 1.0)) for floor, sd in floors])


def _without_small_groups(model: Signature, training: Patients) -> Signature:
    """Drop the means of very small groups, which reveal their patients. They then count as new."""
    if model.group_means is None or training.groups is None:
        return model
    values, means = training.values(training.table.columns(model.genes)), {}
    for name, rows in training.groups.members():
        if name is None or len(rows) < FEWEST_TO_PUBLISH:
            continue
        group_means = model.group_means.means[name].copy()
        enough = np.count_nonzero(~np.isnan(values[rows]), axis=0) >= FEWEST_TO_PUBLISH
        # Where one patient differs from all the rest, the mean would give their value away.
        lone = enough & (patients_apart(values, rows) == 1)
        if lone.any():
            group_means[lone] = np.nanmedian(values[rows][:, lone], axis=0)
        means[name] = np.where(enough, group_means, np.nan)
    return replace(model, group_means=replace(model.group_means, means=means))
