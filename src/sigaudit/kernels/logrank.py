"""The two-group log-rank statistic at each of several cut-points."""

import math

import numpy as np

from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.compiler import kernel
from sigaudit.kernels.risk_sets import RiskSets


@kernel
def logrank_z(score: Floats, cuts: Floats, sets: RiskSets) -> Floats:
    """(Observed - expected) / its standard deviation for the sorted rows that score above a cut.

    Strata are summed. Where the groups are never at risk together the statistic is 0.
    """
    width = len(cuts)
    above, excess, variance = np.zeros(width), np.zeros(width), np.zeros(width)
    row = opening = 0
    for block in range(len(sets.end)):
        if sets.opens_stratum[block]:
            above[:], opening = 0.0, row
        at_risk, deaths = sets.end[block] - opening, sets.deaths[block]
        while row < sets.end[block]:
            died = 1.0 if row >= sets.end[block] - deaths else 0.0
            for cut in range(width):
                high = 1.0 if score[row] > cuts[cut] else 0.0
                above[cut] += high
                excess[cut] += died * high
            row += 1
        spread = deaths * (at_risk - deaths) / max(at_risk - 1, 1)
        for cut in range(width):
            share = above[cut] / at_risk
            excess[cut] -= deaths * share
            variance[cut] += spread * share * (1.0 - share)
    for cut in range(width):
        excess[cut] = excess[cut] / math.sqrt(variance[cut]) if variance[cut] > 0.0 else 0.0
    return excess
