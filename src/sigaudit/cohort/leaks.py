"""Refuse the outcome as a predictor."""

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError

# Among fewer patients, one of 60,000 genes could follow the outcome exactly by chance.
_FEWEST_PATIENTS = 30
_FEWEST_IN_A_GROUP = 5
_PROBE = 64


def refuse_leaks(patients: Patients, outcome: Outcome) -> None:
    """Stop if a gene or covariate is the time, in any unit, or the status, in any coding."""
    if len(patients) < _FEWEST_PATIENTS:
        return
    targets = {"time": outcome.time}
    if _FEWEST_IN_A_GROUP <= outcome.events <= len(outcome) - _FEWEST_IN_A_GROUP:
        targets["status"] = outcome.event.astype(np.float64)
    matrix = patients.table.matrix
    for what, target in targets.items():
        # A few patients across the outcome's range clear nearly every gene.
        probe = np.argsort(target)[np.linspace(0, len(target) - 1, _PROBE).astype(np.int64)]
        suspects = _copies(matrix[patients.rows[probe]], target[probe])
        genes = suspects[_copies(matrix[np.ix_(patients.rows, suspects)], target)]
        leaks = [f"gene {patients.genes[gene]!r}" for gene in genes]
        for covariate in patients.covariates:
            known = ~np.isnan(covariate.values)
            if known.sum() >= _FEWEST_PATIENTS and len(
                _copies(covariate.values[known, None], target[known])
            ):
                leaks.append(f"covariate {covariate.name!r}")
        if leaks:
            raise InputError(
                f"The {leaks[0]} is a copy of the outcome's {what}. That is a leak: remove it."
            )


def _copies(columns: Floats, target: Floats) -> Ints:
    """The columns that are a straight line in `target`, but for rounding."""
    columns, target = columns - columns.mean(axis=0), target - target.mean()
    explained = (target @ columns) ** 2
    total = (target @ target) * np.einsum("ij,ij->j", columns, columns)
    return np.flatnonzero(explained > 0.9999 * total)
