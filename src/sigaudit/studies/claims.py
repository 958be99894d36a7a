"""What the tests of the papers' claims share."""

from collections.abc import Callable, Sequence

import numpy as np

from sigaudit.kernels.arrays import Floats
from sigaudit.results.claim_grounds import CaseEvidence, CheckedClaim
from sigaudit.sampling.assumptions import Assumptions


def series(
    values: Sequence[float] | Floats, test: Callable[[Floats], object], fewest: int = 1
) -> CaseEvidence:
    """The test is of the values that are known, and needs `fewest` of them."""
    array = np.array(values, np.float64)
    known = array[~np.isnan(array)]
    return CaseEvidence(bool(test(known)) if len(known) >= fewest else None, tuple(array.tolist()))


def stated_censoring(printed: Assumptions) -> CheckedClaim:
    """Both papers say that their Weibull censors about 40%."""
    share = printed.population().censored_share
    evidence = series([share], lambda v: abs(v[0] - 0.4) < 0.05)
    return CheckedClaim("censoring", {"as printed": evidence})


def rises(values: Floats) -> bool:
    return bool((np.diff(values) >= 0).all() and values[-1] > values[0])


def falls(values: Floats) -> bool:
    return rises(-values)


def nearest(values: Sequence[int], usual: int) -> int:
    """The value of a changed grid that stands in for the paper's."""
    return min(values, key=lambda value: abs(np.log((value + 1) / (usual + 1))))
