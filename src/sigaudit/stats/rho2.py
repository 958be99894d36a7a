"""Kent and O'Quigley's measure of dependence (docs/methods.md, "Explained randomness")."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, gammaln, zeta

from sigaudit.cohort.values import finite_columns, finite_vector
from sigaudit.kernels import tolerances
from sigaudit.kernels.arrays import Floats


def rho2(linear_predictor: ArrayLike, *, given: ArrayLike | None = None) -> float:
    """The exact rho² of a Cox model's linear predictor, where higher means higher hazard.

    With `given`, some of that model's columns, it is the partial rho² of the remaining ones.
    """
    predictor = finite_vector(linear_predictor, "linear_predictor")
    rows = len(predictor)
    centred = predictor - predictor.mean()
    basis = np.empty((rows, 0)) if given is None else _basis(finite_columns(given, "given", rows))
    # The free coefficients absorb whatever of the predictor lies in the columns' span.
    residual = centred - basis @ (basis.T @ centred) / rows
    design = np.column_stack((-residual, basis))

    point = np.zeros(design.shape[1])
    point[0] = 1.0 / np.sqrt(1.0 + residual.var())
    value, weights = _half_information_gain(design, point)
    for _ in range(tolerances.NEWTON_ITERATIONS):
        gradient = weights @ design
        spread = (design - gradient) * np.sqrt(weights)[:, None]
        hessian = spread.T @ spread
        gradient[0] += digamma(point[0]) + np.euler_gamma
        hessian[0, 0] += zeta(2, point[0])
        step = np.linalg.solve(hessian, -gradient)
        if -gradient @ step < 1e-15:
            break
        for _ in range(tolerances.STEP_HALVINGS):
            trial = _half_information_gain(design, point + step)
            if trial[0] <= value:
                point, (value, weights) = point + step, trial
                break
            step /= 2
        else:
            break
    return float(-np.expm1(-2.0 * max(value, 0.0)))


def _half_information_gain(design: Floats, point: Floats) -> tuple[float, Floats]:
    """The objective at (shape, coefficients), and the softmax weights that its derivatives use."""
    shape, exponents = point[0], design @ point
    top = exponents.max()
    weights = np.exp(exponents - top)
    value = (shape - 1.0) * np.euler_gamma + gammaln(shape) + top + np.log(weights.mean())
    return (float(value) if shape > 0 else np.inf), weights / weights.sum()


def _basis(columns: Floats) -> Floats:
    """Uncorrelated columns of unit variance with the same centred span."""
    varying = columns[:, np.ptp(columns, axis=0) > 0]
    standard = (varying - varying.mean(axis=0)) / varying.std(axis=0)
    left, sizes, _ = np.linalg.svd(standard, full_matrices=False)
    basis: Floats = left[:, sizes > 1e-7 * sizes.max(initial=0.0)] * np.sqrt(len(columns))
    return basis
