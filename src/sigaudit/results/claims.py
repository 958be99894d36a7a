"""A paper's claim beside what a run found."""

from typing import Literal, TypeAlias

from sigaudit.results.base import Part

ClaimVerdict: TypeAlias = Literal["agrees", "in part", "differs", "not tested"]


class CaseFinding(Part):
    """What one case says of a claim."""

    case: str
    """The cohort, or the way of selecting genes."""
    found: str
    """What was found in it."""
    agrees: bool | None
    """Whether that passes the test; null if it cannot be tested."""


class Claim(Part):
    """One statement of a paper, put to the test."""

    claim: str
    """What the paper says."""
    test: str
    """What would count as agreement."""
    verdict: ClaimVerdict
    """Whether all, some or none of the cases agree."""
    found: tuple[CaseFinding, ...]
    """Each case."""
