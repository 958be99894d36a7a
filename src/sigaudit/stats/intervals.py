"""95% intervals."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from sigaudit.kernels.arrays import Floats


class Interval(NamedTuple):
    """An estimate with its limits, which are NaN where none can be given."""

    value: float
    low: float
    high: float

    def within(self, lowest: float, highest: float) -> "Interval":
        return Interval(*np.clip(self, lowest, highest).tolist())

    def exp(self) -> "Interval":
        with np.errstate(over="ignore"):
            return Interval(*np.exp(self).tolist())


def normal_interval(value: float, se: float) -> Interval:
    margin = float(ndtri(0.975)) * se if se > 0 else math.nan
    return Interval(value, value - margin, value + margin)


def cross_validation_interval(
    value: float, by_fold: Floats, folds: int, frozen_se: float = 0.0, widening: float = 2.0
) -> Interval:
    """The corrected resampled variance, times `widening` (docs/methods.md, "Intervals").

    Folds share most of their training patients, so their plain spread understates the error. Folds
    that keep no gene have no spread at all, so the error of the final model's score on these
    patients, `frozen_se`, sets a floor.
    """
    runs = len(by_fold)
    if runs < 2 or np.ptp(by_fold) == 0:
        return Interval(value, math.nan, math.nan)
    variance = widening * max(by_fold.var(ddof=1) * (1 / runs + 1 / (folds - 1)), frozen_se**2)
    margin = float(stdtrit(runs - 1, 0.975)) * math.sqrt(variance)
    return Interval(value, value - margin, value + margin)
