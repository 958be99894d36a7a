"""Round numbers, for axes and for values that must not be any one patient's own."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray


def round_step(at_least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on, or of their tenths, that reaches `at_least`."""
    unit = 10.0 ** math.floor(math.log10(at_least))
    return next(unit * size for size in (1, 2, 5, 10) if unit * size >= at_least)


def significant(values: ArrayLike, digits: int) -> NDArray[np.float64]:
    return np.array([float(f"{value:.{digits}g}") for value in np.ravel(values)], np.float64)


def to_step(value: float, step: float) -> float:
    """The nearest multiple of a round `step`, without the dust of floating point."""
    return float(f"{round(value / step) * step:.12g}")


def roundest_between(low: float, high: float) -> float:
    """A number with as few digits as any strictly between these two, if there is room for one."""
    middle = (low + high) / 2
    for decimals in range(-9, 16):
        if low < (rounded := round(middle, decimals) + 0.0) < high:
            return rounded
    return low
