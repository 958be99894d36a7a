"""A model built on expression centred within groups, made to take it as it was measured."""

from dataclasses import dataclass, field, replace

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.groups import GroupMeans
from sigaudit.cohort.patients import Expression, Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.recipes.signature import Model, Signature, as_patients
from sigaudit.recipes.training import Training

# The median patient's score is the cut-point. Centred again, it must not round to above it.
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class WithinGroups:
    """Any model but a signature, which centres its own few genes."""

    model: Model
    genes: tuple[str, ...]
    means: GroupMeans
    # A user's program is run once for each new table, so the same patients must give the same one.
    _centred: dict[tuple[Expression, bytes], Expression] = field(default_factory=dict)

    def risk(self, patients: Patients | Cohort) -> Floats:
        patients = as_patients(patients)
        groups = patients.groups_or_one
        key = _key(patients)
        if key not in self._centred:
            table = patients.table
            values = table.matrix[np.ix_(patients.rows, table.columns(self.genes))]
            self.means.subtract_from(values, groups)
            ids = tuple(patients.ids)
            self._centred[key] = replace(table, matrix=values, ids=ids, genes=self.genes)
        return self.model.risk(patients.with_table(self._centred[key]))


def _key(patients: Patients) -> tuple[Expression, bytes]:
    groups = patients.groups_or_one
    return patients.table, patients.rows.tobytes() + groups.codes.tobytes() + repr(
        groups.names
    ).encode()


def for_measured_expression(model: Model, training: Training) -> Model:
    """Without groups nothing was centred, and this is the model itself."""
    means, table = training.group_means, training.cohort.patients.table
    if means is None:
        return model
    if not isinstance(model, Signature):
        return WithinGroups(model, table.genes, means, {_key(training.measured.patients): table})
    means = means.of_genes(table.columns(model.genes))
    if model.group_means is not None:  # One recipe called another, which centred them once more.
        inner = model.group_means.means
        means = replace(means, means={n: own + inner.get(n, 0.0) for n, own in means.means.items()})
    margin = _ROUNDING if np.any(model.weights) else 0.0
    return replace(model, group_means=means, cutpoint=model.cutpoint + margin)
