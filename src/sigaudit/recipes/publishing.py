"""Take out of a final model whatever is one patient's own (docs/methods.md, "Privacy")."""

from dataclasses import replace

import numpy as np

from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.columns import patients_apart
from sigaudit.recipes.baseline import FEWEST_TO_PUBLISH
from sigaudit.recipes.signature import Signature
from sigaudit.rounding import round_step, roundest_between, to_step

_FLOOR_STEP = 0.1  # at least, in standard deviations


def without_single_patients(model: Signature, training: Patients) -> Signature:
    """The baselines are not rounded here, but when they are recalibrated or saved."""
    model = _without_small_groups(model, training)
    cutpoint = round_cutpoint(model.cutpoint, model.risk(training))
    if model.preparation.fill == "floor":
        model = replace(model, fill=_round_floors(model))
    return replace(model, cutpoint=cutpoint)


def round_cutpoint(cutpoint: float, risk: Floats) -> float:
    """One that divides these patients in the same way. A median is some patient's very score."""
    low, high = risk[risk <= cutpoint], risk[risk > cutpoint]
    if len(low) == 0 or len(high) == 0:
        return cutpoint
    return roundest_between(float(low.max()), float(high.min()))


def _round_floors(model: Signature) -> Floats:
    """A gene's floor is the value of the patient who has least of it."""
    floors = zip(model.fill.tolist(), model.gene_block.sd.tolist(), strict=True)
    return np.array([to_step(floor, round_step(_FLOOR_STEP * sd or 1.0)) for floor, sd in floors])


def _without_small_groups(model: Signature, training: Patients) -> Signature:
    """The mean of a patient or two is their expression. Such a group then counts as a new one."""
    if model.group_means is None or training.groups is None:
        return model
    values, means = training.values(training.table.columns(model.genes)), {}
    for name, rows in training.groups.members():
        if name is None or len(rows) < FEWEST_TO_PUBLISH:
            continue
        own = model.group_means.means[name].copy()
        enough = np.count_nonzero(~np.isnan(values[rows]), axis=0) >= FEWEST_TO_PUBLISH
        # Where one patient differs from all the rest, the mean would give their value away.
        lone = enough & (patients_apart(values, rows) == 1)
        own[lone] = np.nanmedian(values[rows][:, lone], axis=0) if lone.any() else 0.0
        means[name] = np.where(enough, own, np.nan)
    return replace(model, group_means=replace(model.group_means, means=means))
