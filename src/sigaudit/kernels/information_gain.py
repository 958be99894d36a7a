"""The minimum behind Kent and O'Quigley's rho² (docs/methods.md, "Explained randomness")."""

import math

import numpy as np

from sigaudit.kernels import tolerances
from sigaudit.kernels.algebra import add_multiple, cholesky_extend, cholesky_solve, dot
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.compiler import inlined, kernel
from sigaudit.kernels.exponential import vector_exp


@inlined
def _digamma_and_trigamma(x: float) -> tuple[float, float]:
    """By their recurrences up to 20, where the asymptotic series are exact to rounding."""
    first = second = 0.0
    while x < 20.0:
        first, second, x = first - 1.0 / x, second + 1.0 / (x * x), x + 1.0
    r = 1.0 / (x * x)
    first += math.log(x) - 0.5 / x - r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r / 240)))
    second += (1.0 + 0.5 / x + r * (1 / 6 - r * (1 / 30 - r * (1 / 42 - r / 30)))) / x
    return first, second


@inlined
def _half_gain(design: Floats, point: Floats, weights: Floats) -> float:
    """The objective at (shape, coefficients). Fills in the softmax weights of its derivatives."""
    if not point[0] > 0.0:
        return math.inf
    weights[:] = 0.0
    for column in range(len(point)):
        add_multiple(weights, point[column], design[column])
    top, total = -math.inf, 0.0
    for exponent in weights:
        top = max(top, exponent)
    for row in range(len(weights)):
        weights[row] = vector_exp(weights[row] - top)
        total += weights[row]
    for row in range(len(weights)):
        weights[row] /= total
    shape = float(point[0])
    return (
        (shape - 1.0) * np.euler_gamma + math.lgamma(shape) + top + math.log(total / len(weights))
    )


@kernel
def information_gain(design: Floats) -> float:
    """`design` is centred columns × patients: minus the predictor, then the free columns."""
    width, size = design.shape
    point, trial, weights = np.zeros(width), np.empty(width), np.empty(size)
    means, step, column = np.empty(width), np.empty(width), np.empty(width)
    upper, weighted = np.zeros((width, width)), np.empty(size)
    point[0] = 1.0 / math.sqrt(1.0 + dot(design[0], design[0]) / size)
    value = _half_gain(design, point, weights)
    for _ in range(tolerances.NEWTON_ITERATIONS):
        digamma, trigamma = _digamma_and_trigamma(point[0])
        for a in range(width):
            step[a] = means[a] = dot(weights, design[a])
            for row in range(size):
                weighted[row] = weights[row] * (design[a, row] - means[a])
            for b in range(a + 1):
                column[b] = dot(weighted, design[b]) + (trigamma if a == 0 else 0.0)
            upper[a, a] = math.sqrt(max(cholesky_extend(upper, column[: a + 1]), 0.0))
        step[0] = means[0] = means[0] + digamma + np.euler_gamma
        cholesky_solve(upper, step)
        if dot(step, means) < 1e-15:
            break
        length, reached = 1.0, math.inf
        for _ in range(tolerances.STEP_HALVINGS):
            for a in range(width):
                trial[a] = point[a] - length * step[a]
            reached = _half_gain(design, trial, weights)
            if reached <= value:
                break
            length /= 2
        if not reached <= value:
            break
        point, trial, value = trial, point, reached
    return 2.0 * max(value, 0.0)
