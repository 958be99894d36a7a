"""What Tibshirani's re-analysis says, and the words for each test."""

from collections.abc import Callable, Sequence

from sigaudit.messages import counted, p_value
from sigaudit.report.studies import worded_claim
from sigaudit.results.base import nan_if_none
from sigaudit.results.claim_grounds import CheckedClaim
from sigaudit.results.claims import Claim
from sigaudit.results.reanalysis import (
    AS_GIVEN,
    LARGER,
    LARGER_SWAPPED,
    MAXIMAL_SWAPPED,
    SWAPPED,
    Case,
)
from sigaudit.results.searches import Candidates

_VANISHES = "The best pair's test p is not under 0.05."
_FEWER = "Fewer than 5% have a test p under 0.05."


def _best_pair(case: Case, search: int) -> str:
    chosen = case.searches[search].pairs.chosen
    return p_value(nan_if_none(chosen[0].test_p)) if chosen else "no pair could be built"


def _count(tried: Candidates) -> str:
    if not tried.count:
        return "none could be built"
    return (
        f"{tried.significant:,} of {tried.count:,}, against {tried.expected:,.0f}; "
        f"by shuffling, {p_value(tried.p)}"
    )


def _components(case: Case) -> str:
    score = case.superpc
    if not score.built:
        return "no gene was kept"
    return f"C = {nan_if_none(score.c):.2f}, {p_value(nan_if_none(score.p))}"


def _resplits(case: Case) -> str:
    frozen = sum(split.frozen.significant for split in case.resplits)
    rebuilt = sum(split.rebuilt.significant for split in case.resplits)
    return f"{frozen} of {len(case.resplits)} frozen, {rebuilt} rebuilt"


# Each claim, with the search in which its finding should vanish.
_VANISHING = {
    "best pair, swapped": ("With the halves swapped, the finding vanishes.", SWAPPED),
    "best pair, larger": ("With slightly larger clusters, the finding vanishes.", LARGER),
    "best pair, larger and swapped": (
        "It vanishes with larger clusters and the halves swapped.",
        LARGER_SWAPPED,
    ),
}
# Each other claim, its test, and what to say of a case.
_OTHERS: dict[str, tuple[str, str, Callable[[Case], str]]] = {
    "best pair": (
        "The best training pair is significant in the test set.",
        "Its p is under 0.05.",
        lambda case: _best_pair(case, AS_GIVEN),
    ),
    "pairs": (
        "Yet fewer pairs are significant there than chance gives: 239 against 735.",
        _FEWER,
        lambda case: _count(case.searches[AS_GIVEN].pairs),
    ),
    "pairs, swapped": (
        "Then 5 pairs are significant, against 447.",
        _FEWER,
        lambda case: _count(case.searches[SWAPPED].pairs),
    ),
    "singles, swapped": (
        "And no single cluster is.",
        _FEWER,
        lambda case: _count(case.searches[SWAPPED].singles),
    ),
    "pairs, larger": (
        "Then 85 pairs are significant, against 581.",
        _FEWER,
        lambda case: _count(case.searches[LARGER].pairs),
    ),
    "pairs, maximal": (
        "Swapped, with maximal clusters only, no pair is significant.",
        _FEWER,
        lambda case: _count(case.searches[MAXIMAL_SWAPPED].pairs),
    ),
    "sam": (
        "SAM finds little or nothing, and would miss two clusters that only work together.",
        "It calls no gene at q ≤ 0.05, in all the patients.",
        lambda case: counted(case.sam.discoveries, "gene"),
    ),
    "superpc": (
        "Supervised principal components find little or nothing.",
        "Their score is not significant in the test set.",
        _components,
    ),
    "frozen": (
        "The frozen model is significant on new random halves, which proves nothing.",
        "It is significant on most of them, though they hold its own training patients.",
        _resplits,
    ),
}


def reanalysis_claim(checked: CheckedClaim, cases: Sequence[Case]) -> Claim:
    if checked.name in _OTHERS:
        claim, test, describe = _OTHERS[checked.name]
        return worded_claim(checked, claim, test, {case.name: describe(case) for case in cases})
    claim, search = _VANISHING[checked.name]
    findings = {case.name: _best_pair(case, search) for case in cases}
    for name, evidence in checked.cases.items():
        if evidence.agrees is None:
            findings[name] += ", with no finding to lose"
    return worded_claim(checked, claim, _VANISHES, findings)
