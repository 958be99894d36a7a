"""What each gene looks like in some rows of the matrix, read without copying them."""

import math

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import kernel


@kernel
def fill_values(matrix: Floats, rows: Ints, at_floor: bool) -> tuple[Floats, Floats]:
    """Each gene's mean or lowest observed value (0 if it has none), and how many it has."""
    width = matrix.shape[1]
    fill, observed = np.full(width, math.inf if at_floor else 0.0), np.zeros(width)
    for row in rows:
        values = matrix[row]
        for gene in range(width):
            value = values[gene]
            present = not math.isnan(value)
            observed[gene] += present
            if at_floor:
                fill[gene] = value if value < fill[gene] else fill[gene]
            else:
                fill[gene] += value if present else 0.0
    for gene in range(width):
        if observed[gene] == 0.0:
            fill[gene] = 0.0
        elif not at_floor:
            fill[gene] /= observed[gene]
    return fill, observed


@kernel
def central_sums(matrix: Floats, rows: Ints, fill: Floats) -> tuple[Floats, Floats]:
    """The sums of the squares and of the fourth powers of each filled gene's deviations."""
    width = matrix.shape[1]
    mean, squares, fourths = np.zeros(width), np.zeros(width), np.zeros(width)
    for row in rows:
        values = matrix[row]
        for gene in range(width):
            mean[gene] += fill[gene] if math.isnan(values[gene]) else values[gene]
    mean /= len(rows)
    for row in rows:
        values = matrix[row]
        for gene in range(width):
            gap = (fill[gene] if math.isnan(values[gene]) else values[gene]) - mean[gene]
            squares[gene] += gap * gap
            fourths[gene] += gap * gap * gap * gap
    return squares, fourths


@kernel
def patients_apart(matrix: Floats, rows: Ints) -> Ints:
    """How many observed values differ from each gene's commonest: 0, 1, or 2 for two or more."""
    apart = np.zeros(matrix.shape[1], np.int64)
    for gene in range(matrix.shape[1]):
        first = second = math.nan
        seen = firsts = seconds = 0
        for row in rows:
            value = matrix[row, gene]
            if math.isnan(value):
                continue
            seen += 1
            if firsts == 0 or value == first:
                first, firsts = value, firsts + 1
            elif seconds == 0 or value == second:
                second, seconds = value, seconds + 1
            apart[gene] = seen - max(firsts, seconds)
            if apart[gene] == 2:  # Nearly every gene gets here by its third row.
                break
    return apart


@kernel
def gather(matrix: Floats, rows: Ints, genes: Ints, fill: Floats) -> Floats:
    """Rows × genes, with `fill[k]` for the missing values of `genes[k]`."""
    out = np.empty((len(rows), len(genes)))
    for position in range(len(rows)):
        values = matrix[rows[position]]
        for column in range(len(genes)):
            value = values[genes[column]]
            out[position, column] = fill[column] if math.isnan(value) else value
    return out


@kernel
def centre_within_groups(
    matrix: Floats, rows: Ints, group: Ints, groups: int
) -> tuple[Floats, Floats]:
    """A copy of `rows` less their group's means, and those means as groups × genes.

    Missing values stay missing, and a gene that a group never measured has the mean NaN there.
    """
    width = matrix.shape[1]
    # Sums run from a group's first value, so that a gene constant in it comes out exactly 0.
    first = np.full((groups, width), math.nan)
    excess, observed = np.zeros((groups, width)), np.zeros((groups, width))
    for position in range(len(rows)):
        values, code = matrix[rows[position]], group[position]
        origins, sums, counts = first[code], excess[code], observed[code]
        for gene in range(width):
            value = values[gene]
            origin = value if math.isnan(origins[gene]) else origins[gene]
            origins[gene] = origin
            sums[gene] += 0.0 if math.isnan(value) else value - origin
            counts[gene] += 0.0 if math.isnan(value) else 1.0
    means = first + excess / observed
    centred = np.empty((len(rows), width))
    for position in range(len(rows)):
        values, centres, out = matrix[rows[position]], means[group[position]], centred[position]
        for gene in range(width):
            out[gene] = values[gene] - centres[gene]
    return centred, means
