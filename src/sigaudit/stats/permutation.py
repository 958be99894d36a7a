"""Permutation p-values that may stop early (Besag and Clifford)."""

import math
from dataclasses import dataclass

import numpy as np

from sigaudit.kernels.arrays import Floats

ALPHA = 0.05
_EQUAL = 1e-12


@dataclass(frozen=True)
class PermutationTest:
    permutations: int
    as_good: int
    settled: bool  # More permutations could not make the result significant.

    @property
    def p(self) -> float:
        return (1 + self.as_good) / (1 + self.permutations)

    @property
    def error(self) -> float:
        """The Monte Carlo standard error of p."""
        return math.sqrt(self.p * (1 - self.p) / max(self.permutations, 1))


def sequential_test(observed: float, shuffled: Floats, most: int) -> PermutationTest:
    """One-sided, on `shuffled` in order, up to the point where the answer was clear.

    It is clear when so many were as good that even `most` permutations could not give p ≤ ALPHA.
    A statistic that could not be computed (NaN) counts as being as good.
    """
    enough = max(10, math.ceil(ALPHA * (most + 1)))
    as_good = np.flatnonzero(~(shuffled < observed - _EQUAL))
    if len(as_good) >= enough:
        return PermutationTest(int(as_good[enough - 1]) + 1, enough, settled=True)
    return PermutationTest(len(shuffled), len(as_good), settled=False)
