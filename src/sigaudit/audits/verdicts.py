"""The rules that turn numbers into verdicts."""

import math
from dataclasses import dataclass
from typing import Any

from sigaudit.results.estimates import Verdict
from sigaudit.results.grounds import Grounds, RealOutcomesFailed, TooManyFailures, Withheld
from sigaudit.runner.runner import Results
from sigaudit.stats.intervals import Interval
from sigaudit.stats.permutation import ALPHA

MOST_FAILURES = 0.1


@dataclass(frozen=True)
class Evidence:
    p: float | None
    honest: Interval  # of C, or of the gain in C
    useful: float
    events: int
    always_empty: bool = False  # no cross-validation fold kept a gene
    final_is_empty: bool = False
    withheld: Withheld | None = None  # why no verdict can be given


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    grounds: Grounds
    events_to_settle: int | None = None

    @property
    def is_withheld(self) -> bool:
        return isinstance(self.grounds, Withheld)


def too_many_failures(results: Results[Any]) -> TooManyFailures | None:
    if len(results.failures) <= MOST_FAILURES * len(results):
        return None
    return TooManyFailures(len(results.failures), len(results), results.failures[0].message)


def signal_verdict(evidence: Evidence) -> Ruling:
    if evidence.withheld or evidence.p is None:
        return Ruling("inconclusive", evidence.withheld or RealOutcomesFailed())
    if evidence.always_empty:
        return _never_rebuilt(evidence)
    if evidence.p <= ALPHA and evidence.honest.value <= 0.5:
        return Ruling("inconclusive", "significant but no better")
    if evidence.p <= ALPHA:
        return Ruling("holds", "significant")
    return _not_significant(evidence, null=0.5)


def added_value_verdict(evidence: Evidence) -> Ruling:
    if evidence.withheld or evidence.p is None:
        return Ruling("inconclusive", evidence.withheld or RealOutcomesFailed())
    if evidence.p <= ALPHA and evidence.honest.value > 0:
        return Ruling("holds", "significant")
    if evidence.p <= ALPHA:
        return Ruling("inconclusive", "significant but no better")
    if evidence.always_empty:
        return _never_rebuilt(evidence)
    return _not_significant(evidence, null=0.0)


def _never_rebuilt(evidence: Evidence) -> Ruling:
    if evidence.final_is_empty:
        return Ruling("fails", "never any gene")
    return Ruling("inconclusive", "genes in the final model only")


def _not_significant(evidence: Evidence, null: float) -> Ruling:
    if evidence.honest.high < evidence.useful:
        return Ruling("fails", "less than useful")
    return Ruling("inconclusive", "unsettled", _events_to_settle(evidence, null))


def _events_to_settle(evidence: Evidence, null: float) -> int | None:
    """How many events would shrink the interval clear of the null, or of the useful size."""
    honest = evidence.honest
    distance = max(honest.value - null, evidence.useful - honest.value)
    margin = max(honest.high - honest.value, honest.value - honest.low)
    needed = evidence.events * (margin / distance) ** 2
    if not needed > evidence.events:
        return None
    unit: int = 10 ** max(math.floor(math.log10(needed)) - 1, 1)
    return math.ceil(needed / unit) * unit
