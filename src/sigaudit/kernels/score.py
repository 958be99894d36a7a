"""The score and its variance for every gene, in one pass over the matrix.

This is `information_factor` again, arranged to run at the speed of memory: four steps at a time,
with both running means in registers.
"""

import math
from typing import TypeAlias

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel
from sigaudit.kernels.information import GROUP_MEAN, TIED_GROUP, Steps

# Genes in a strip: long enough to stream from memory, short enough for the sums to stay in cache.
_STRIP = 4096

_Step: TypeAlias = tuple[bool, bool, float, float, float, float]
_Sums: TypeAlias = tuple[float, float, float, float, float]


@inner_kernel
def _step_at(steps: Steps, residual: Floats, step: int) -> tuple[int, _Step]:
    """The sorted row that a step reads, and its constants. Past the end, a step does nothing."""
    if step >= len(steps.source):
        return 0, (False, False, 0.0, 0.0, 0.0, 0.0)
    from_group, to_group = steps.source[step] == GROUP_MEAN, steps.target[step] == TIED_GROUP
    row, gain = steps.source[step - from_group], steps.gain[step]
    gains = (0.0, gain) if to_group else (gain, 0.0)
    surprise = 0.0 if from_group else residual[row]
    return row, (from_group, to_group, gains[0], gains[1], steps.scale[step], surprise)


@inner_kernel
def _advance(sums: _Sums, value: float, filler: float, step: _Step) -> _Sums:
    """One gene's two means, score and information after a step, and its entry in the factor."""
    mean, group, score, information, _ = sums
    from_group, to_group, gain, group_gain, scale, surprise = step
    value = filler if math.isnan(value) else value
    gap = (group if from_group else value) - (group if to_group else mean)
    entry = scale * gap
    mean, group = mean + gain * gap, group + group_gain * gap
    return mean, group, score + surprise * value, information + entry * entry, entry


@kernel
def score_sweep(
    matrix: Floats, rows: Ints, fill: Floats, residual: Floats, steps: Steps, basis: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each gene's score, its information, and its factor's projection on the `basis`, by column.

    `rows` and `residual` are in sorted order. `basis`, steps × covariates, is an orthonormal basis
    of the covariates' information factor, followed by three rows of zeros.
    """
    genes, covariates = matrix.shape[1], basis.shape[1]
    score, information, projection = np.zeros(genes), np.zeros(genes), np.empty((covariates, genes))
    entries = np.empty((4, _STRIP + 8))  # The padding keeps rows out of each other's cache sets.
    for first in range(0, genes, _STRIP):
        last = min(first + _STRIP, genes)
        width = last - first
        mean, group, cross = np.zeros(width), np.zeros(width), np.zeros((covariates, width))
        total, squares, fillers = score[first:last], information[first:last], fill[first:last]
        for step in range(0, len(steps.source), 4):
            row0, step0 = _step_at(steps, residual, step)
            row1, step1 = _step_at(steps, residual, step + 1)
            row2, step2 = _step_at(steps, residual, step + 2)
            row3, step3 = _step_at(steps, residual, step + 3)
            values0, values1 = matrix[rows[row0], first:last], matrix[rows[row1], first:last]
            values2, values3 = matrix[rows[row2], first:last], matrix[rows[row3], first:last]
            for gene in range(width):
                filler = fillers[gene]
                sums = (mean[gene], group[gene], total[gene], squares[gene], 0.0)
                sums0 = _advance(sums, values0[gene], filler, step0)
                sums1 = _advance(sums0, values1[gene], filler, step1)
                sums2 = _advance(sums1, values2[gene], filler, step2)
                sums3 = _advance(sums2, values3[gene], filler, step3)
                mean[gene], group[gene], total[gene], squares[gene], _ = sums3
                if covariates:
                    entries[0, gene], entries[1, gene] = sums0[4], sums1[4]
                    entries[2, gene], entries[3, gene] = sums2[4], sums3[4]
            for column in range(covariates):
                share0, share1 = basis[step, column], basis[step + 1, column]
                share2, share3 = basis[step + 2, column], basis[step + 3, column]
                for gene in range(width):
                    cross[column, gene] += (
                        share0 * entries[0, gene]
                        + share1 * entries[1, gene]
                        + share2 * entries[2, gene]
                        + share3 * entries[3, gene]
                    )
        for column in range(covariates):
            for gene in range(width):
                projection[column, first + gene] = cross[column, gene]
    return score, information, projection
