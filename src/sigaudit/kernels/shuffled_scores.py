"""Every gene's score and its exact variance, for many shuffles of the outcomes at once.

With no covariates and Breslow's ties all weights are 1, and a shuffle changes only which patient
stands in each sorted row. A tile of genes is read from memory once and serves all the shuffles.
"""

import math

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel

_LANES = 128


@inner_kernel
def _sweep(tile: Floats, patients: Ints, weights: Floats, sums: Floats) -> None:
    running, score, variance = sums[0], sums[1], sums[2]
    for row in range(0, len(patients), 4):
        x0, x1 = tile[patients[row]], tile[patients[row + 1]]
        x2, x3 = tile[patients[row + 2]], tile[patients[row + 3]]
        r0, r1, r2, r3 = (
            weights[0, row],
            weights[0, row + 1],
            weights[0, row + 2],
            weights[0, row + 3],
        )
        h0, h1, h2, h3 = (
            weights[1, row],
            weights[1, row + 1],
            weights[1, row + 2],
            weights[1, row + 3],
        )
        m0, m1, m2, m3 = (
            weights[2, row],
            weights[2, row + 1],
            weights[2, row + 2],
            weights[2, row + 3],
        )
        for lane in range(len(running)):
            a, b, c, d = x0[lane], x1[lane], x2[lane], x3[lane]
            s0 = running[lane] + a
            s1 = s0 + b
            s2 = s1 + c
            s3 = s2 + d
            running[lane] = s3
            score[lane] += r0 * a + r1 * b + r2 * c + r3 * d
            variance[lane] += (h0 * a * a + h1 * b * b + h2 * c * c + h3 * d * d) - (
                m0 * s0 * s0 + m1 * s1 * s1 + m2 * s2 * s2 + m3 * s3 * s3
            )


@kernel
def shuffled_scores(
    matrix: Floats, rows: Ints, genes: Ints, fill: Floats, orders: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    """Scores and their standard deviations, each shuffles × genes.

    `orders` is shuffles × sorted rows, and holds places in `rows`. For each sorted row `weights`
    has the martingale residual, the cumulative hazard, and deaths / (number at risk)² where a block
    ends. The number of sorted rows is padded to a multiple of four, with weights of 0.
    """
    score, sd = np.empty((len(orders), len(genes))), np.empty((len(orders), len(genes)))
    tile, sums, mean = np.zeros((len(rows), _LANES)), np.empty((3, _LANES)), np.empty(_LANES)
    for first in range(0, len(genes), _LANES):
        width = min(_LANES, len(genes) - first)
        mean[:] = 0.0
        for patient in range(len(rows)):
            values = matrix[rows[patient]]
            for lane in range(width):
                value = values[genes[first + lane]]
                tile[patient, lane] = fill[first + lane] if math.isnan(value) else value
                mean[lane] += tile[patient, lane]
        for patient in range(len(rows)):  # Centred, so that the two sums of squares do not cancel.
            for lane in range(width):
                tile[patient, lane] -= mean[lane] / len(rows)
        for shuffle in range(len(orders)):
            sums[:] = 0.0
            _sweep(tile, orders[shuffle], weights, sums)
            for lane in range(width):
                score[shuffle, first + lane] = sums[1, lane]
                sd[shuffle, first + lane] = math.sqrt(max(sums[2, lane], 0.0))
    return score, sd
