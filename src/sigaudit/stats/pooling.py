"""One estimate from several cohorts."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from sigaudit.kernels.arrays import Floats
from sigaudit.stats.intervals import Interval


class Pooled(NamedTuple):
    interval: Interval
    between: float  # the variance between cohorts
    inconsistency: float  # I²


def random_effects(values: Floats, se: Floats) -> Pooled:
    """DerSimonian and Laird's mean. The interval is Hartung and Knapp's, and never narrower."""
    weight, freedom = 1.0 / se**2, len(values) - 1
    scatter = float(weight @ (values - weight @ values / weight.sum()) ** 2)
    between = max(scatter - freedom, 0.0) / float(weight.sum() - weight @ weight / weight.sum())
    weight = 1.0 / (se**2 + between)
    mean = float(weight @ values / weight.sum())
    inflation = max(float(weight @ (values - mean) ** 2) / freedom, 1.0)
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(inflation / np.sum(weight))
    inconsistency = 1.0 - freedom / scatter if scatter > freedom else 0.0
    return Pooled(Interval(mean, mean - margin, mean + margin), between, inconsistency)
