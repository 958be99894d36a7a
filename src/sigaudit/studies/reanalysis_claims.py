"""How each statement of Tibshirani's re-analysis is put to the test. The report has their words.

They are about Dave's cohort. Here each says whether the same is seen in another.
"""

from collections.abc import Callable, Sequence

from sigaudit.results.base import nan_if_none
from sigaudit.results.claim_grounds import CaseEvidence, CheckedClaim
from sigaudit.results.reanalysis import (
    AS_GIVEN,
    LARGER,
    LARGER_SWAPPED,
    MAXIMAL_SWAPPED,
    SWAPPED,
    Case,
)
from sigaudit.results.searches import Candidates
from sigaudit.stats.permutation import ALPHA


def _best_pair_is_significant(case: Case, search: int) -> bool:
    chosen = case.searches[search].pairs.chosen
    return bool(chosen) and nan_if_none(chosen[0].test_p) < ALPHA


def _finding_vanishes(case: Case, search: int) -> bool | None:
    if not _best_pair_is_significant(case, AS_GIVEN):
        return None
    return not _best_pair_is_significant(case, search)


def _fewer_than_chance(tried: Candidates) -> bool | None:
    return tried.significant < tried.expected if tried.count else None


def _frozen_is_mostly_significant(case: Case) -> bool:
    return sum(split.frozen.significant for split in case.resplits) > len(case.resplits) / 2


_TESTS: dict[str, Callable[[Case], bool | None]] = {
    "best pair": lambda case: _best_pair_is_significant(case, AS_GIVEN),
    "pairs": lambda case: _fewer_than_chance(case.searches[AS_GIVEN].pairs),
    "best pair, swapped": lambda case: _finding_vanishes(case, SWAPPED),
    "pairs, swapped": lambda case: _fewer_than_chance(case.searches[SWAPPED].pairs),
    "singles, swapped": lambda case: _fewer_than_chance(case.searches[SWAPPED].singles),
    "best pair, larger": lambda case: _finding_vanishes(case, LARGER),
    "pairs, larger": lambda case: _fewer_than_chance(case.searches[LARGER].pairs),
    "best pair, larger and swapped": lambda case: _finding_vanishes(case, LARGER_SWAPPED),
    "pairs, maximal": lambda case: _fewer_than_chance(case.searches[MAXIMAL_SWAPPED].pairs),
    "sam": lambda case: case.sam.discoveries == 0,
    "superpc": lambda case: not case.superpc.significant,
    "frozen": _frozen_is_mostly_significant,
}


def reanalysis_claims(cases: Sequence[Case]) -> list[CheckedClaim]:
    return [
        CheckedClaim(name, {case.name: CaseEvidence(test(case)) for case in cases})
        for name, test in _TESTS.items()
    ]
