"""The same minimum as in `quadratic`, by coordinate descent on the information's factor.

A ridge penalty can keep far more columns in the model than there are patients. Their curvature
matrix would then be too large to factorise, and the ridge makes coordinate descent converge.
"""

import math

import numpy as np

from sigaudit.kernels import tolerances
from sigaudit.kernels.algebra import add_multiple, cholesky_extend, cholesky_solve
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel


@inner_kernel
def _product(left: Floats, right: Floats) -> float:
    total = np.float32(0.0)  # `dot` would widen every term to double precision.
    for index in range(len(left)):
        total += left[index] * right[index]
    return float(total)


@kernel
def coordinate_step(
    factor: Floats,
    free: Ints,
    ridge: Floats,
    coef: Floats,
    slope: Floats,
    bound: Floats,
    step: Floats,
) -> None:
    """Find `step`. `factor` is columns × steps, and the curvature is its square plus `ridge`.

    The `free` columns have no ridge to speak of, and can be nearly collinear, as a spline's are.
    So after each sweep they are also solved for together.
    """
    width, length = factor.shape
    fitted, stiffness, order = np.zeros(length, factor.dtype), np.empty(width), np.arange(width)
    for column in range(width):
        step[column] = 0.0
        stiffness[column] = _product(factor[column], factor[column]) + ridge[column] + 1e-9
    upper, joint = np.zeros((len(free), len(free))), np.empty(len(free))
    for place in range(len(free)):
        for other in range(place):
            joint[other] = _product(factor[free[place]], factor[free[other]])
        joint[place] = stiffness[free[place]] * (1.0 + tolerances.LASSO_PIVOT)
        upper[place, place] = math.sqrt(max(cholesky_extend(upper, joint[: place + 1]), 0.0))

    state, first = 1, 0.0
    for sweep in range(tolerances.LASSO_SWEEPS):
        progress = 0.0
        for place in range(width):
            # In a fixed order, genes that are all correlated with each other take far longer.
            state = state * 48271 % 2147483647
            other = place + state % (width - place)
            order[place], order[other] = order[other], order[place]
            column = order[place]
            now = coef[column] + step[column]
            pull = slope[column] - _product(factor[column], fitted) - ridge[column] * step[column]
            pull += stiffness[column] * now
            target = math.copysign(max(abs(pull) - bound[column], 0.0), pull) / stiffness[column]
            if target != now:
                step[column] = target - coef[column]
                progress += stiffness[column] * (target - now) ** 2
                add_multiple(fitted, factor.dtype.type(target - now), factor[column])
        for place in range(len(free)):
            column = free[place]
            joint[place] = (
                slope[column] - _product(factor[column], fitted) - ridge[column] * step[column]
            )
        cholesky_solve(upper, joint)
        for place in range(len(free)):
            step[free[place]] += joint[place]
            add_multiple(fitted, factor.dtype.type(joint[place]), factor[free[place]])
        first = first if sweep else progress
        if progress <= tolerances.LASSO_PROGRESS * first:
            break
