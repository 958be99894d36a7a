"""Kent and O'Quigley's measure of dependence (docs/methods.md, "Explained randomness")."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sigaudit.cohort.values import finite_columns, finite_vector
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.information_gain import information_gain


def rho2(linear_predictor: ArrayLike, *, given: ArrayLike | None = None) -> float:
    """Kent and O'Quigley's exact rho²: the share of the variation that a Cox model explains.

    Parameters
    ----------
    linear_predictor
        The model's value for each patient. Higher means higher hazard.
    given
        Some of that model's columns. The result is then the partial rho² of the others.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> sa.rho2([0.0, 0.0, 0.0])
    0.0
    >>> sa.rho2([-1.0, 0.0, 1.0]) < sa.rho2([-2.0, 0.0, 2.0])
    True
    """
    predictor = finite_vector(linear_predictor, "linear_predictor")
    if given is None:
        return whole_rho2(predictor)
    basis = _basis(finite_columns(given, "given", len(predictor)))
    # The free coefficients absorb whatever of the predictor lies in the columns' span.
    centred = predictor - predictor.mean()
    residual = centred - basis @ (basis.T @ centred) / len(predictor)
    return -math.expm1(-information_gain(np.ascontiguousarray(np.vstack((-residual, basis.T)))))


def whole_rho2(predictor: Floats) -> float:
    """For callers whose predictor is already checked."""
    return -math.expm1(-information_gain((predictor.sum() / len(predictor) - predictor)[None]))


def _basis(columns: Floats) -> Floats:
    """Uncorrelated columns of unit variance with the same centred span."""
    varying = columns[:, np.ptp(columns, axis=0) > 0]
    standard = (varying - varying.mean(axis=0)) / varying.std(axis=0)
    left, sizes, _ = np.linalg.svd(standard, full_matrices=False)
    basis: Floats = left[:, sizes > 1e-7 * sizes.max(initial=0.0)] * np.sqrt(len(columns))
    return basis
