"""Small dense linear algebra. LAPACK's Cholesky cannot skip, add or drop a column."""

import math

from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.compiler import inner_kernel


@inner_kernel
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


@inner_kernel
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]


@inner_kernel
def _forward(upper: Floats, vector: Floats) -> None:
    for row in range(len(vector)):
        vector[row] = vector[row] / upper[row, row] if upper[row, row] > 0.0 else 0.0
        add_multiple(vector[row + 1 :], -vector[row], upper[row, row + 1 :])


@inner_kernel
def cholesky_solve(upper: Floats, vector: Floats) -> None:
    """Solve in place, with the leading len(vector) columns. One with a diagonal of 0 gets 0."""
    _forward(upper, vector)
    for row in range(len(vector) - 1, -1, -1):
        if upper[row, row] > 0.0:
            vector[row] -= dot(vector[row + 1 :], upper[row, row + 1 :])
            vector[row] /= upper[row, row]


@inner_kernel
def cholesky_extend(upper: Floats, column: Floats) -> float:
    """Add a matrix column, given down to its diagonal, and return its pivot. Overwrites `column`.

    The caller puts the pivot's root on the diagonal, or 0 to have the column passed over.
    """
    last = len(column) - 1
    above = column[:last]
    _forward(upper, above)
    for row in range(last):
        upper[row, last] = above[row]
    return float(column[last] - dot(above, above))


@inner_kernel
def cholesky_delete(upper: Floats, size: int, gone: int) -> None:
    """Take a column out of a factor of `size` columns, and rotate the rest back to a triangle."""
    for row in range(size):
        tail = upper[row, max(gone, row - 1) : size]
        for column in range(len(tail) - 1):
            tail[column] = tail[column + 1]
    for row in range(gone, size - 1):
        top, below = upper[row, row : size - 1], upper[row + 1, row : size - 1]
        length = math.sqrt(top[0] ** 2 + below[0] ** 2)
        cosine, sine = top[0] / length, below[0] / length
        for column in range(len(top)):
            first, second = top[column], below[column]
            top[column] = cosine * first + sine * second
            below[column] = cosine * second - sine * first
