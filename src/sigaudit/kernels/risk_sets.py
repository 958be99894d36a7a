"""Risk sets, and the partial likelihood with its gradient.

Patients are sorted by stratum, then from the latest time to the earliest, with censorings before
the events of the same time. Each risk set is then the one before it plus a few rows, so sums only
ever grow: taking patients out again would lose precision.
"""

import math
from typing import NamedTuple

import numpy as np

from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel
from sigaudit.kernels.exponential import vector_exp


class RiskSets(NamedTuple):
    """One block of sorted rows for each distinct event time.

    Block k holds the sorted rows from `end[k - 1]` to `end[k]`, of which the last `deaths[k]` are
    its events. Patients censored before their stratum's first event are in no risk set, and so
    are not in `order`.
    """

    order: Ints
    end: Ints
    deaths: Ints
    opens_stratum: Flags
    efron: bool


class Hazards(NamedTuple):
    """Work arrays that `partial_likelihood` fills, by sorted row and by block."""

    weight: Floats  # exp(linear predictor - `hazard_shift`)
    residual: Floats  # martingale residuals: the gradient in the linear predictor
    increment: Floats  # baseline hazard at the block's time, on the scale of `weight`
    dying_share: Floats  # the part of it that the block's own events are exposed to


@kernel
def group_by_event_time(
    sorted_rows: Ints, time: Floats, event: Flags, stratum: Ints
) -> tuple[Ints, Ints, Ints, Flags]:
    """The arrays of `RiskSets`, from rows already in the order described above."""
    size = len(sorted_rows)
    order = np.empty(size, np.int64)
    end = np.empty(size, np.int64)
    deaths = np.empty(size, np.int64)
    opens = np.empty(size, np.bool_)
    blocks = kept = 0
    fresh = True
    for position in range(size):
        row = sorted_rows[position]
        if position > 0 and stratum[row] != stratum[sorted_rows[position - 1]]:
            kept = end[blocks - 1] if blocks else 0
            fresh = True
        order[kept] = row
        kept += 1
        if event[row]:
            if fresh or time[row] != time[order[end[blocks - 1] - 1]]:
                deaths[blocks] = 0
                opens[blocks] = fresh
                blocks += 1
                fresh = False
            deaths[blocks - 1] += 1
            end[blocks - 1] = kept
    kept = end[blocks - 1] if blocks else 0
    return order[:kept], end[:blocks], deaths[:blocks], opens[:blocks]


@kernel
def new_hazards(sets: RiskSets) -> Hazards:
    rows, blocks = len(sets.order), len(sets.end)
    return Hazards(np.empty(rows), np.empty(rows), np.empty(blocks), np.empty(blocks))


@inner_kernel
def tied_share(sets: RiskSets, deaths: int, rank: int) -> float:
    """How much of a tied group's weight is at risk for its event `rank`, counted from 0."""
    return (rank + 1) / deaths if sets.efron else 1.0


@inner_kernel
def hazard_shift(predictor: Floats) -> float:
    """The constant to subtract so that no weight overflows, and as few as possible underflow."""
    low, high = math.inf, -math.inf
    for value in predictor:
        low = min(low, value)
        high = max(high, value)
    return max(0.5 * (low + high), high - 600.0)


@inner_kernel
def partial_likelihood(predictor: Floats, sets: RiskSets, out: Hazards) -> float:
    """The log partial likelihood of a linear predictor given by sorted row. Fills `out`."""
    weight, residual, increment, dying_share = out
    end, deaths, opens = sets.end, sets.deaths, sets.opens_stratum
    shift = hazard_shift(predictor)
    for row in range(len(predictor)):
        weight[row] = vector_exp(predictor[row] - shift)

    loglik = at_risk = 0.0
    row = 0
    for block in range(len(end)):
        if opens[block]:
            at_risk = 0.0
        while row < end[block] - deaths[block]:
            at_risk += weight[row]
            row += 1
        dying = hazard = own = 0.0
        while row < end[block]:
            dying += weight[row]
            loglik += predictor[row] - shift
            row += 1
        for rank in range(deaths[block]):
            share = tied_share(sets, deaths[block], rank)
            total = at_risk + share * dying
            loglik -= math.log(total)
            hazard += 1.0 / total
            own += share / total
        increment[block] = hazard
        dying_share[block] = own
        at_risk += dying

    cumulative = 0.0
    for block in range(len(end) - 1, -1, -1):
        while row > end[block] - deaths[block]:
            row -= 1
            residual[row] = 1.0 - weight[row] * (cumulative + dying_share[block])
        cumulative += increment[block]
        while row > (end[block - 1] if block else 0):
            row -= 1
            residual[row] = -weight[row] * cumulative
        if opens[block]:
            cumulative = 0.0
    return loglik
