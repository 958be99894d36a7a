"""Concordant pairs in n log n, with a binary indexed tree over the ranks of the scores."""

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel
from sigaudit.kernels.risk_sets import RiskSets

CONCORDANT, DISCORDANT, TIED = 0, 1, 2


@inner_kernel
def _insert(tree: Floats, equal: Floats, rank: int, weight: float) -> None:
    equal[rank] += weight
    node = rank + 1
    while node < len(tree):
        tree[node] += weight
        node += node & -node


@inner_kernel
def _sum_below(tree: Floats, rank: int) -> float:
    total = 0.0
    while rank > 0:
        total += tree[rank]
        rank -= rank & -rank
    return total


@kernel
def pairs_by_patient(rank: Ints, levels: int, sets: RiskSets, weights: Floats) -> Floats:
    """Concordant, discordant and score-tied pairs of each sorted row, within its stratum.

    `rank` is the dense rank of each sorted row's score. A pair has the weight of the block of its
    earlier event, and is counted at both its ends.
    """
    pairs = np.zeros((3, len(rank)))
    tree, equal = np.zeros(levels + 1), np.zeros(levels)
    start = opening = 0
    for block in range(len(sets.end)):  # Each event against those who outlived it.
        if sets.opens_stratum[block]:
            tree[:], equal[:], opening = 0.0, 0.0, start
        end, weight = sets.end[block], weights[block]
        first_event = end - sets.deaths[block]
        for row in range(start, first_event):
            _insert(tree, equal, rank[row], 1.0)
        for row in range(first_event, end):
            below, tied = _sum_below(tree, rank[row]), equal[rank[row]]
            pairs[CONCORDANT, row] = weight * below
            pairs[TIED, row] = weight * tied
            pairs[DISCORDANT, row] = weight * (first_event - opening - below - tied)
        for row in range(first_event, end):
            _insert(tree, equal, rank[row], 1.0)
        start = end

    events = 0.0
    for block in range(len(sets.end) - 1, -1, -1):  # Each patient against the events before.
        if block == len(sets.end) - 1 or sets.opens_stratum[block + 1]:
            tree[:], equal[:], events = 0.0, 0.0, 0.0
        end = sets.end[block]
        first_event = end - sets.deaths[block]
        for row in range(end - 1, (sets.end[block - 1] if block else 0) - 1, -1):
            below, tied = _sum_below(tree, rank[row]), equal[rank[row]]
            pairs[DISCORDANT, row] += below
            pairs[TIED, row] += tied
            pairs[CONCORDANT, row] += events - below - tied
            if row == first_event:
                for dead in range(first_event, end):
                    _insert(tree, equal, rank[dead], weights[block])
                events += weights[block] * (end - first_event)
    return pairs
