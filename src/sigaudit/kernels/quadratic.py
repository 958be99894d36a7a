"""The minimum of a quadratic with a lasso penalty, by an active-set method.

With the signs of the non-zero coefficients fixed, the minimum is one linear solve. Each round moves
towards it until a coefficient reaches zero and leaves; at the minimum, columns whose slope exceeds
their penalty join. Unlike coordinate descent, that is no slower for highly correlated genes.
"""

import math
from typing import NamedTuple

import numpy as np

from sigaudit.kernels import tolerances
from sigaudit.kernels.algebra import cholesky_delete, cholesky_extend, cholesky_solve, dot
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel


class Quadratic(NamedTuple):
    """A curvature matrix, and the Cholesky factor of its active columns, kept between solves."""

    curvature: Floats
    upper: Floats
    active: Ints  # in the factor's order
    is_active: Flags
    work: Floats


@kernel
def new_quadratic(curvature: Floats, size: int) -> Quadratic:
    upper = np.empty((size, size + 1 - size % 2))  # An odd width spreads a column over the cache.
    active, is_active = np.empty(size, np.int64), np.zeros(size, np.bool_)
    return Quadratic(curvature, upper, active, is_active, np.empty((5, size)))


@inner_kernel
def penalised_step(
    model: Quadratic, coef: Floats, slope: Floats, bound: Floats, slack: float, step: Floats
) -> None:
    """Find the `step` that minimises step'C step / 2 - slope'step + sum(bound × |coef + step|).

    A column whose slope exceeds its bound by no more than `slack` is left at zero.
    """
    curvature, upper, active, is_active, work = model
    width = len(coef)
    moved, left, sign = work[0], work[1], work[2]  # the coefficients, and the slope left there
    pull, direction = work[3], work[4]  # in the factor's order
    size = 0
    for column in range(width):
        moved[column], left[column] = coef[column], slope[column]
        size += is_active[column]

    for attempt in range(tolerances.LASSO_ROUNDS):
        before = size
        for column in range(width):
            sign[column] = math.copysign(1.0, moved[column] if moved[column] else left[column])
            wanted = moved[column] != 0.0 or abs(left[column]) > bound[column] + slack
            if wanted and not is_active[column]:
                active[size], is_active[column] = column, True
                for place in range(size + 1):
                    direction[place] = curvature[column, active[place]]
                noise = tolerances.LASSO_PIVOT * (curvature[column, column] + 1e-3)
                pivot = cholesky_extend(upper, direction[: size + 1])
                if pivot < 0.5 * noise:
                    # The column depends on the others. A pivot near the size of the rounding
                    # errors would magnify them in every later column.
                    pivot = 1000.0 * (noise - pivot)
                upper[size, size] = math.sqrt(pivot)
                size += 1
        if attempt and size == before:
            break
        for place in range(size):
            pull[place] = left[active[place]] - bound[active[place]] * sign[active[place]]

        length = 0.0
        while length < 1.0:
            for place in range(size):
                direction[place] = pull[place]
            cholesky_solve(upper, direction[:size])
            length, blocker = 1.0, -1
            for place in range(size):
                column = active[place]
                if bound[column] > 0.0 and direction[place] * sign[column] < 0.0:
                    reach = abs(moved[column] / direction[place])
                    if reach < length:
                        length, blocker = reach, place
            for place in range(size - 1, -1, -1):
                column = active[place]
                moved[column] += length * direction[place]
                pull[place] *= 1.0 - length
                heading_out = bound[column] > 0.0 and direction[place] * sign[column] < 0.0
                if place == blocker or (heading_out and moved[column] * sign[column] <= 0.0):
                    moved[column], is_active[column] = 0.0, False
                    cholesky_delete(upper, size, place)
                    size -= 1
                    for later in range(place, size):
                        active[later], pull[later] = active[later + 1], pull[later + 1]

        for column in range(width):
            step[column] = moved[column] - coef[column]
        for column in range(width):
            left[column] = bound[column] * sign[column]
            if not is_active[column]:
                left[column] = slope[column] - dot(step, curvature[column])
