"""The rule for "robust", "fragile" and "no finding" (docs/methods.md, "Fragility")."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from sigaudit.kernels.arrays import Floats
from sigaudit.results.fragility import Checks, FragilityVerdict

KEPT = 0.5  # "most of its size": this share of the distance from C = 0.5
MOST_DIRECTION = 0.9  # No more than this share of the splits need keep the direction.
FEWEST_SETTINGS = 0.75


@dataclass(frozen=True)
class Variations:
    """All values are held-out C."""

    claim: float
    fresh: Floats
    se: float  # of C on one test side
    swapped: float | None  # None if the sides are too unequal for the swap to be fair
    settings: dict[str, float]  # the median over the same splits, by label
    own: float | None = None  # on the user's split

    def share_beyond(self, z: float, kept: float = 1.0) -> float:
        """The share of test sides expected past `z`, if this much of the claim is real."""
        return float(ndtr(kept * (self.claim - 0.5) / self.se - z)) if self.se > 0 else math.nan

    @property
    def power(self) -> float:
        return self.share_beyond(float(ndtri(0.975)))


@dataclass(frozen=True)
class FragilityRuling:
    verdict: FragilityVerdict
    checks: Checks | None = None
    right_way_needed: int | None = None
    lost_settings: tuple[str, ...] = ()


def judge(variations: Variations) -> FragilityRuling:
    claim, fresh, settings = variations.claim, variations.fresh, variations.settings
    median, right_way = float(np.median(fresh)), int(np.count_nonzero(fresh > 0.5))
    share_needed = np.fmin(variations.share_beyond(0.0, KEPT), MOST_DIRECTION)
    needed = math.floor(len(fresh) * share_needed + 1e-9)
    lost = tuple(label for label, c in settings.items() if c - 0.5 < KEPT * (median - 0.5))
    least_on_own_split = min(0.5, claim - 2 * variations.se)
    checks = Checks(
        size=median - 0.5 >= KEPT * (claim - 0.5),
        direction=right_way >= needed,
        own_split=None if variations.own is None else variations.own > least_on_own_split,
        swap=None if variations.swapped is None else variations.swapped > 0.5,
        settings=len(lost) <= (1 - FEWEST_SETTINGS) * len(settings) if settings else None,
    )
    is_fragile = any(met is False for _, met in checks)
    return FragilityRuling("fragile" if is_fragile else "robust", checks, needed, lost)
