"""The global test's statistic and its moments, in one sweep over the patients' inner products."""

import numpy as np

from sigaudit.kernels.algebra import dot
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.compiler import kernel
from sigaudit.kernels.risk_sets import Hazards, RiskSets


@kernel
def global_moments(gram: Floats, sets: RiskSets, hazards: Hazards) -> tuple[float, float, float]:
    """Q, its expectation and its variance. `gram` is R, by sorted row; the ties are Breslow's.

    The sweep runs back in time, so R × (the martingale residuals before a block's time) starts
    from R × all of them, and each block takes its own part out.
    """
    size, weight = len(sets.order), hazards.weight
    past, diagonal = np.empty(size), np.empty(size)
    for row in range(size):
        past[row], diagonal[row] = dot(gram[row], hazards.residual), gram[row, row]
    statistic, expectation, variance = dot(past, hazards.residual), 0.0, 0.0
    risk_set, dying = np.zeros(size), np.empty(size)  # R × the weights at risk; R × the deaths
    at_risk, start, row = 0.0, 0, 0
    for block in range(len(sets.end)):
        end, deaths = sets.end[block], sets.deaths[block]
        if sets.opens_stratum[block]:
            risk_set[:] = 0.0
            at_risk, start = 0.0, row
        dying[:] = 0.0
        while row < end:
            products, joining, dies = gram[row], weight[row], 1.0 * (row >= end - deaths)
            for other in range(size):
                risk_set[other] += joining * products[other]
                dying[other] += dies * products[other]
            at_risk += joining
            row += 1
        inverse = 1.0 / at_risk
        for other in range(size):
            past[other] -= dying[other] - deaths * inverse * risk_set[other]

        shares, own, before = weight[start:end], diagonal[start:end], past[start:end]
        pull = risk_set[start:end]
        centre, mean_own = dot(shares, pull) * inverse**2, dot(shares, own) * inverse
        expectation += deaths * (mean_own - centre)
        mean = mean_own + 2.0 * (dot(shares, before) * inverse - centre)
        squares = 0.0
        for at in range(len(shares)):
            squares += shares[at] * (own[at] + 2.0 * (before[at] - inverse * pull[at]) - mean) ** 2
        variance += deaths * inverse * squares
        for dead in range(end - deaths, end):
            others = dying[dead] - diagonal[dead]
            statistic -= others + (deaths - 1) * (centre - 2.0 * inverse * risk_set[dead])
    return statistic, expectation, variance
