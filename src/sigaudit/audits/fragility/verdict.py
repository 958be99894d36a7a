"""The rule for "robust", "fragile" and "no finding" (docs/methods.md, "Fragility")."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from sigaudit.audits.plan import Summary
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import counted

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


def judge(found: Variations) -> Summary:
    median, splits = float(np.median(found.fresh)), len(found.fresh)
    right_way = int(np.count_nonzero(found.fresh > 0.5))
    needed = math.floor(splits * np.fmin(found.share_beyond(0.0, KEPT), MOST_DIRECTION) + 1e-9)
    lost = [label for label, c in found.settings.items() if c - 0.5 < KEPT * (median - 0.5)]
    checks = {
        "size": median - 0.5 >= KEPT * (found.claim - 0.5),
        "direction": right_way >= needed,
        "own_split": None
        if found.own is None
        else found.own > min(0.5, found.claim - 2 * found.se),
        "swap": None if found.swapped is None else found.swapped > 0.5,
        "settings": len(lost) <= (1 - FEWEST_SETTINGS) * len(found.settings)
        if found.settings
        else None,
    }
    fresh = f"on {splits} fresh splits the median C is {median:.2f}, against {found.claim:.2f}"
    named = (
        " or ".join(lost)
        if len(lost) <= 2
        else f"{len(lost)} of {len(found.settings)} other settings"
    )
    reasons = {
        "size": fresh,
        "direction": f"only {right_way} of {splits} fresh splits point the right way",
        "own_split": f"on your own test set, C is {found.own or 0:.2f}",
        "swap": f"with training and test patients swapped, C is {found.swapped or 0:.2f}",
        "settings": f"most of the effect is lost with {named}",
    }
    if not checks["size"]:  # With no effect left, there is none for a setting to lose.
        del reasons["settings"]
    if failed := [reason for name, reason in reasons.items() if checks[name] is False]:
        sentence = f"The finding does not survive small changes: {'; '.join(failed)}."
    else:
        sentence = f"The finding survives being rebuilt: {fresh}."
        if found.settings:
            kept = len(found.settings) - len(lost)
            sentence += (
                f" {kept} of {counted(len(found.settings), 'other setting')} kept most of that"
            )
            sentence += f"; it is lost with {named}." if 0 < len(lost) <= 2 else "."
    return {
        "verdict": "fragile" if failed else "robust",
        "summary": sentence,
        "withheld": False,
        "checks": checks,
        "right_way_needed": needed,
    }


def no_finding(fresh: Floats, *, has_split: bool, withheld: str | None = None) -> Summary:
    lead = "Neither your test set nor the signal test is" if has_split else "The signal test is not"
    sentence = (
        f"{lead} significant, so there is no finding to test. On {len(fresh)} fresh splits the "
        f"median C is {np.median(fresh):.2f}."
    )
    return {
        "verdict": "no finding",
        "summary": withheld or sentence,
        "withheld": withheld is not None,
        "checks": None,
        "right_way_needed": None,
    }
