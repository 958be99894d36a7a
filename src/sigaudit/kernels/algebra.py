"""Small dense linear algebra. LAPACK's Cholesky cannot pass over a dependent column."""

import math

import numpy as np

from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.compiler import kernel


@kernel
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


@kernel
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]


@kernel
def cholesky(matrix: Floats, smallest_pivot: Floats) -> Floats:
    """The lower factor. A column whose pivot is too small is left as zeros."""
    size = len(matrix)
    lower = np.zeros((size, size))
    for column in range(size):
        head = lower[column, :column]
        pivot = matrix[column, column] - dot(head, head)
        if pivot > smallest_pivot[column]:
            root = math.sqrt(pivot)
            lower[column, column] = root
            for row in range(column + 1, size):
                lower[row, column] = (matrix[row, column] - dot(head, lower[row])) / root
    return lower


@kernel
def cholesky_solve(lower: Floats, vector: Floats) -> None:
    """Solve in place. Columns that the factorisation passed over get 0."""
    for row in range(len(vector)):
        rest = vector[row] - dot(vector[:row], lower[row])
        vector[row] = rest / lower[row, row] if lower[row, row] > 0.0 else 0.0
    for row in range(len(vector) - 1, -1, -1):
        if lower[row, row] > 0.0:
            vector[row] /= lower[row, row]
            add_multiple(vector[:row], -vector[row], lower[row])
