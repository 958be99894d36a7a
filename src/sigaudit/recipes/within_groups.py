"""Let a model that was built on expression centred within groups score uncentred expression."""

from dataclasses import dataclass, field, replace

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.groups import GroupMeans
from sigaudit.cohort.patients import Expression, Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.recipes.signature import Model, Signature, as_patients
from sigaudit.recipes.training import Training

# The cut-point is the median patient's score. When that patient is centred again, rounding must not
# lift the score above it.
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class WithinGroups:
    """Centres patients before `model` scores them. A signature does that for itself."""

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
    membership = groups.codes.tobytes() + repr(groups.names).encode()
    return patients.table, patients.rows.tobytes() + membership


def for_measured_expression(model: Model, training: Training) -> Model:
    """Add the centring within groups to a model. Without groups, return the model as it is."""
    means, table = training.group_means, training.cohort.patients.table
    if means is None:
        return model
    if not isinstance(model, Signature):
        return WithinGroups(model, table.genes, means, {_key(training.measured.patients): table})
    means = means.of_genes(table.columns(model.genes))
    if model.group_means is not None:  # One recipe called another, which centred them once more.
        inner = model.group_means.means
        totals = {group: outer + inner.get(group, 0.0) for group, outer in means.means.items()}
        means = replace(means, means=totals)
    margin = _ROUNDING if np.any(model.weights) else 0.0
    return replace(model, group_means=means, cutpoint=model.cutpoint + margin)
