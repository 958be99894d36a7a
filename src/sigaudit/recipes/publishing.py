"""Take out of a final model whatever is one patient's own (docs/methods.md, "Privacy")."""

from dataclasses import replace

import numpy as np

from sigaudit.cohort.groups import GroupMeans
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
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
    measured = ~np.isnan(training.values(training.table.columns(model.genes)))
    means = {}
    for name, rows in training.groups.members():
        if name is not None and len(rows) >= FEWEST_TO_PUBLISH:
            enough = measured[rows].sum(axis=0) >= FEWEST_TO_PUBLISH
            means[name] = np.where(enough, model.group_means.means[name], np.nan)
    return replace(model, group_means=GroupMeans(means))
