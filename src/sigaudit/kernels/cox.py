"""Newton's method for one Cox model."""

import math
from typing import NamedTuple

import numpy as np

from sigaudit.kernels import tolerances
from sigaudit.kernels.algebra import add_multiple, cholesky_extend, cholesky_solve, dot
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import kernel
from sigaudit.kernels.information import information_factor, information_steps
from sigaudit.kernels.risk_sets import RiskSets, new_hazards, partial_likelihood

FINITE, ALIASED, UNBOUNDED = 0, 1, 2


class Maximum(NamedTuple):
    coef: Floats  # 0 where aliased; the last point reached where unbounded
    covariance: Floats
    status: Ints
    loglik: float


@kernel
def standardise_sorted(columns: Floats, order: Ints) -> tuple[Floats, Floats]:
    """The sorted rows with mean 0 and variance 1 (or all 0), and the scale of each column."""
    size, width = len(order), columns.shape[1]
    design = np.empty((size, width))
    mean, scale = np.zeros(width), np.zeros(width)
    for row in range(size):
        # Measuring from the first row makes a constant column exactly 0.
        values, origin, out = columns[order[row]], columns[order[0]], design[row]
        for column in range(width):
            out[column] = values[column] - origin[column]
            mean[column] += out[column]
    for column in range(width):
        mean[column] /= size
    for out in design:
        for column in range(width):
            out[column] -= mean[column]
            scale[column] += out[column] * out[column]
    for column in range(width):
        scale[column] = math.sqrt(scale[column] / size) if scale[column] > 0.0 else 1.0
    for out in design:
        for column in range(width):
            out[column] /= scale[column]
    return design, scale


@kernel
def maximise_likelihood(columns: Floats, offset: Floats, start: Floats, sets: RiskSets) -> Maximum:
    """Fit patients × columns, unsorted and on any scale, from the coefficients `start`."""
    design, scale = standardise_sorted(columns, sets.order)
    size, width = design.shape
    hazards, predictor = new_hazards(sets), np.empty(size)
    coef, trial, step = np.empty(width), np.empty(width), np.zeros(width)
    gradient = np.empty(width)
    status = np.zeros(width, np.int64)
    upper = np.zeros((width, width))
    for column in range(width):
        coef[column] = start[column] * scale[column]

    loglik = -math.inf
    last_step = False
    for iteration in range(tolerances.NEWTON_ITERATIONS):
        length, accepted, reached = 1.0, False, loglik
        for _ in range(tolerances.STEP_HALVINGS):
            for column in range(width):
                trial[column] = coef[column] + length * step[column]
            for row in range(size):
                predictor[row] = offset[sets.order[row]] + dot(design[row], trial)
            reached = partial_likelihood(predictor, sets, hazards)
            accepted = reached >= loglik - tolerances.ROUNDING * (size + abs(loglik))
            if accepted:
                break
            length *= 0.5
        if not accepted:
            break
        coef, trial, loglik = trial, coef, reached

        factor = information_factor(design, information_steps(sets, hazards))
        information = np.dot(factor.T, factor)
        largest = 1.0
        for column in range(width):
            largest = max(largest, information[column, column])
            gradient[column] = 0.0
        for row in range(size):
            add_multiple(gradient, hazards.residual[row], design[row])
        for column in range(width):
            smallest_pivot = tolerances.LOST_PIVOT * information[column, column]
            if iteration == 0:
                smallest_pivot = tolerances.ALIASED_PIVOT * largest
            pivot = cholesky_extend(upper, information[column, : column + 1])
            if status[column] == FINITE and not pivot > smallest_pivot:
                status[column] = UNBOUNDED if iteration else ALIASED
            upper[column, column] = math.sqrt(pivot) if status[column] == FINITE else 0.0
            step[column] = gradient[column]
        cholesky_solve(upper, step)
        if last_step:
            break
        last_step = dot(step, gradient) <= tolerances.NEWTON_GAIN

    covariance = np.zeros((width, width))
    for column in range(width):
        if abs(step[column]) > tolerances.UNBOUNDED_STEP:
            status[column] = UNBOUNDED
        coef[column] /= scale[column]
        covariance[column, column] = 1.0 / scale[column]
        cholesky_solve(upper, covariance[column])
        for other in range(width):
            covariance[column, other] /= scale[other]
    return Maximum(coef, covariance, status, loglik)
