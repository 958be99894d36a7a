"""Concordant pairs in n log n, with a binary indexed tree over the ranks of the scores."""

import numpy as np

from sigaudit.kernels.arrays import Ints
from sigaudit.kernels.compiler import inner_kernel, kernel
from sigaudit.kernels.risk_sets import RiskSets

CONCORDANT, DISCORDANT, TIED = 0, 1, 2


@inner_kernel
def _insert(tree: Ints, equal: Ints, rank: int) -> None:
    equal[rank] += 1
    node = rank + 1
    while node < len(tree):
        tree[node] += 1
        node += node & -node


@inner_kernel
def _count_below(tree: Ints, rank: int) -> int:
    count = 0
    while rank > 0:
        count += tree[rank]
        rank -= rank & -rank
    return count


@kernel
def pairs_by_patient(rank: Ints, levels: int, sets: RiskSets) -> Ints:
    """Concordant, discordant and score-tied pairs of each sorted row, in a single stratum.

    `rank` is the dense rank of each sorted row's score. Every pair is counted at both its ends.
    """
    pairs = np.zeros((3, len(rank)), np.int64)
    tree, equal = np.zeros(levels + 1, np.int64), np.zeros(levels, np.int64)
    start = 0
    for block in range(len(sets.end)):  # Each event against those who outlived it.
        end = sets.end[block]
        first_event = end - sets.deaths[block]
        for row in range(start, first_event):
            _insert(tree, equal, rank[row])
        for row in range(first_event, end):
            below = _count_below(tree, rank[row])
            pairs[CONCORDANT, row] = below
            pairs[TIED, row] = equal[rank[row]]
            pairs[DISCORDANT, row] = first_event - below - equal[rank[row]]
        for row in range(first_event, end):
            _insert(tree, equal, rank[row])
        start = end

    tree[:] = 0
    equal[:] = 0
    events = 0
    for block in range(len(sets.end) - 1, -1, -1):  # Each patient against the events before.
        end = sets.end[block]
        first_event = end - sets.deaths[block]
        for row in range(end - 1, (sets.end[block - 1] if block else 0) - 1, -1):
            below = _count_below(tree, rank[row])
            pairs[DISCORDANT, row] += below
            pairs[TIED, row] += equal[rank[row]]
            pairs[CONCORDANT, row] += events - below - equal[rank[row]]
            if row == first_event:
                for dead in range(first_event, end):
                    _insert(tree, equal, rank[dead])
                events += end - first_event
    return pairs
