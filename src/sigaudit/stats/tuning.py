"""What the methods that tune themselves by cross-validation share."""

import numpy as np

from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.risk_sets import RiskSets

_DEEP_FALL, _DEEP_FALL_PER_EVENT = 25.0, 0.15


def has_fallen(curve: Floats, events: int) -> bool:
    """Whether a cross-validated log-likelihood is too far below its best to climb back.

    After a screen it often dips before it climbs. This fall is well beyond such dips.
    """
    return bool(curve.max() - curve[-1] > _DEEP_FALL + _DEEP_FALL_PER_EVENT * events)


def risk_sets_among(
    outcome: Outcome, rows: Ints, ties: Ties, strata: Ints | None = None
) -> RiskSets:
    """The risk sets of some rows alone, still numbered as in `outcome`."""
    inner = outcome.take(rows).risk_sets(ties, None if strata is None else strata[rows])
    return inner._replace(order=rows[inner.order])


def standardise(values: Floats) -> Floats:
    """Give each column mean 0 and variance 1 (or all 0) in place, and return its scale."""
    values -= values[0].copy()  # That makes a constant column exactly 0.
    values -= values.mean(axis=0)
    scale: Floats = np.sqrt(np.einsum("ij,ij->j", values, values) / len(values))
    scale[scale == 0] = 1.0
    values /= scale
    return scale


def variance_without(absent: Floats, size: int) -> Floats:
    """The variance of standardised columns over `size` rows, once the rows `absent` are left out.

    Only those few rows are read. A column that is left constant gets 0.
    """
    left = size - len(absent)
    squares = size - np.einsum("ij,ij->j", absent, absent)
    variance: Floats = squares / left - (absent.sum(axis=0) / left) ** 2
    return np.where(variance < 1e-10, 0.0, variance)
