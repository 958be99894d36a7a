"""Estimates and tests that several kinds of result share."""

from typing import Literal, Self, TypeAlias

from sigaudit.results.base import Number, Part

Verdict: TypeAlias = Literal["holds", "fails", "inconclusive"]

# The summary of a part that has its numbers, until the report has worded them.
UNWORDED = ""


class Estimate(Part):
    """An estimate with its 95% interval."""

    value: Number
    """The estimate."""
    low: Number
    """The lower limit of its 95% interval; null if there is no interval."""
    high: Number
    """The upper limit of its 95% interval."""


class NormalTest(Part):
    """A two-sided test whose statistic is standard normal by chance."""

    z: Number
    """The statistic."""
    p: Number
    """Its two-sided p-value."""


class Summarised(Part):
    """A part that begins with a sentence."""

    summary: str
    """The finding in words."""

    def worded(self, summary: str) -> Self:
        return self.model_copy(update={"summary": summary})


class _CalibrationGroup(Part):
    patients: int
    """The patients in this group of similar predictions."""
    predicted: Number
    """Their mean predicted risk."""


class CalibrationPoint(Estimate, _CalibrationGroup):
    """A point of a calibration plot. The estimate is the group's observed risk."""


class GlobalTest(Part):
    """Goeman's test of all the genes at once."""

    z: Number
    """The standardised statistic."""
    p: float
    """Its p-value by permutation."""
    p_error: float
    """The Monte Carlo standard error of p."""
    permutations: int
    """The shuffles that were used."""
    as_good: int
    """The shuffles that did as well as the real outcomes."""
    p_normal: Number
    """The p-value by the normal approximation; null where that is not sound."""


class GlobalTests(Part):
    """The global test, without and with the clinical variables."""

    alone: GlobalTest
    """Of the genes alone."""
    adjusted: GlobalTest | None
    """Of the genes given the clinical variables; null if there are none."""
