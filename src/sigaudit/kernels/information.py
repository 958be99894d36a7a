"""The Cox information as a plain sum of squares (docs/methods.md, "The information matrix").

A weighted variance grows by one square whenever a patient joins the risk set, so the information
of any columns is A'A, where each row of A is a scaled difference from a running mean. The scales
depend on the linear predictor alone. They are worked out once, ties and strata included, and
whatever needs an information then follows the steps without knowing about either.
"""

import math
from typing import NamedTuple

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel
from sigaudit.kernels.risk_sets import Hazards, RiskSets, tied_share

RISK_SET, TIED_GROUP = 0, 1  # the two running means
GROUP_MEAN = -1  # as a source: the tied group joins the risk set as one


class Steps(NamedTuple):
    """Step s: gap = source - mean[target]; mean[target] += gain × gap; A[s] = scale × gap."""

    source: Ints
    target: Ints
    gain: Floats
    scale: Floats


@kernel
def information_steps(sets: RiskSets, hazards: Hazards) -> Steps:
    """The steps at the linear predictor for which `hazards` was last filled."""
    weight, end, deaths = hazards.weight, sets.end, sets.deaths
    earlier = np.empty(len(end))  # cumulative hazard strictly before each block's time
    cumulative = 0.0
    count = len(weight)
    for block in range(len(end) - 1, -1, -1):
        earlier[block] = cumulative
        cumulative = 0.0 if sets.opens_stratum[block] else cumulative + hazards.increment[block]
        count += deaths[block] > 1
    source, target = np.empty(count, np.int64), np.empty(count, np.int64)
    gain, scale = np.empty(count), np.empty(count)

    step = row = 0
    at_risk = 0.0
    for block in range(len(end)):
        if sets.opens_stratum[block]:
            at_risk = 0.0
        while row < end[block] - deaths[block]:
            source[step], target[step] = row, RISK_SET
            gain[step] = weight[row] / (at_risk + weight[row])
            exposure = earlier[block] + hazards.increment[block]
            scale[step] = math.sqrt(exposure * at_risk * gain[step])
            at_risk += weight[row]
            step += 1
            row += 1
        dying = 0.0
        while row < end[block]:
            if deaths[block] > 1:
                source[step], target[step] = row, TIED_GROUP
                gain[step] = weight[row] / (dying + weight[row])
                exposure = earlier[block] + hazards.dying_share[block]
                scale[step] = math.sqrt(exposure * dying * gain[step])
                step += 1
            dying += weight[row]
            row += 1
        source[step], target[step] = (GROUP_MEAN if deaths[block] > 1 else row - 1), RISK_SET
        gain[step] = dying / (at_risk + dying)
        square = earlier[block] * at_risk * gain[step]
        for rank in range(deaths[block]):
            present = tied_share(sets, deaths[block], rank) * dying
            share = present / (at_risk + present)
            square += share * (at_risk / (at_risk + present))
        scale[step] = math.sqrt(square)
        at_risk += dying
        step += 1
    return Steps(source, target, gain, scale)


@inner_kernel
def _follow_steps(design: Floats, steps: Steps, means: Floats, factor: Floats) -> None:
    for step in range(len(steps.source)):
        row = steps.source[step]
        values = means[TIED_GROUP] if row == GROUP_MEAN else design[row]
        mean, out = means[steps.target[step]], factor[step]
        gain, scale = design.dtype.type(steps.gain[step]), design.dtype.type(steps.scale[step])
        for column in range(len(out)):
            gap = values[column] - mean[column]
            mean[column] += gain * gap
            out[column] = scale * gap


@kernel
def information_factor(design: Floats, steps: Steps) -> Floats:
    """A, steps × columns, in the precision of `design`, which is sorted rows × columns."""
    factor = np.empty((len(steps.source), design.shape[1]), design.dtype)
    _follow_steps(design, steps, np.zeros((2, design.shape[1]), design.dtype), factor)
    return factor
