"""The rules that turn numbers into verdicts, and the sentence that goes with each."""

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from sigaudit.audits.plan import Summary
from sigaudit.messages import counted, p_value
from sigaudit.runner.runner import Results
from sigaudit.stats.intervals import Interval
from sigaudit.stats.permutation import ALPHA

Verdict: TypeAlias = Literal["holds", "fails", "inconclusive"]

MOST_FAILURES = 0.1


@dataclass(frozen=True)
class Evidence:
    p: float | None
    honest: Interval  # of C, or of the gain in C
    useful: float
    events: int
    always_empty: bool = False  # no cross-validation fold kept a gene
    final_is_empty: bool = False
    withheld: str | None = None  # why no verdict can be given


def too_many_failures(results: Results[Any]) -> str | None:
    if len(results.failures) <= MOST_FAILURES * len(results):
        return None
    return (
        f"No verdict: {len(results.failures)} of {counted(len(results), 'trial')} failed. "
        f"The first said: {results.failures[0].message}"
    )


def signal_verdict(evidence: Evidence) -> Summary:
    if evidence.withheld or evidence.p is None:
        return _withheld(evidence)
    honest, useful = evidence.honest, evidence.useful
    numbers = f"honest C {_with_interval(honest, '.2f')}; {p_value(evidence.p)}"
    if evidence.always_empty:
        return _never_rebuilt(evidence)
    if evidence.p <= ALPHA and honest.value <= 0.5:
        return _said(
            "inconclusive",
            "The evidence is mixed: the permutation test is significant, but repeated "
            f"cross-validation does no better than chance ({numbers}).",
        )
    if evidence.p <= ALPHA:
        size = _size(honest, useful, f"a useful C of {useful:.2f}", null=0.5)
        return _said("holds", f"The genes predict outcome better than chance ({numbers}). {size}")
    if honest.high < useful:
        return _said(
            "fails",
            f"With this recipe and this many patients, the genes fall short of a useful C of "
            f"{useful:.2f} ({numbers}).",
        )
    lead = f"There is no evidence that the genes predict better than chance ({numbers})"
    return _unsettled(lead, "a useful effect", evidence, null=0.5)


def added_value_verdict(evidence: Evidence) -> Summary:
    if evidence.withheld or evidence.p is None:
        return _withheld(evidence)
    gain, useful = evidence.honest, evidence.useful
    numbers = f"gain in C {_with_interval(gain, '+.3f')}; {p_value(evidence.p)}"
    if evidence.p <= ALPHA and gain.value > 0:
        size = _size(gain, useful, f"a useful gain of {useful:g}", null=0.0)
        return _said("holds", f"The genes add to this clinical model ({numbers}). {size}")
    if evidence.p <= ALPHA:
        return _said(
            "inconclusive",
            "The genes carry information beyond this clinical model, but this recipe does not "
            f"turn it into better predictions ({numbers}).",
        )
    if evidence.always_empty:
        return _never_rebuilt(evidence)
    if gain.high < useful:
        return _said(
            "fails",
            f"With this recipe and this many patients, the genes add less than a useful {useful:g} "
            f"to this clinical model ({numbers}).",
        )
    lead = f"There is no evidence that the genes add to this clinical model ({numbers})"
    return _unsettled(lead, "a useful gain", evidence, null=0.0)


def optimism_sentence(apparent: float, honest: Interval, *, always_empty: bool) -> str:
    lead = f"The genes score C = {apparent:.2f} on the patients who built the signature"
    if always_empty:
        return f"{lead}. No rebuild kept any gene, so the honest C is 0.50 and has no interval."
    expected = f"{lead}. In new patients like them, expect {_bracketed(honest)}"
    # The difference of the printed figures, so that the sentence adds up.
    gap = round(apparent, 2) - round(honest.value, 2)
    return f"{expected}. The other {gap:.2f} is optimism." if gap > 0.005 else f"{expected}."


def winner_sentence(winner: str, second: str, lead: Interval, claimed: float, honest: float) -> str:
    clear = "clearly ahead of" if lead.low > 0 else "not clearly ahead of"
    cost = round(claimed, 3) - round(honest, 3)
    price = (
        f"so picking it costs {cost:.3f}" if cost > 0.0005 else "so picking it costs nothing here"
    )
    return (
        f"The best honest C is {claimed:.3f}, from {winner}, which is {clear} {second} "
        f"({_with_interval(lead, '+.3f')}). With the choice of recipe also repeated in every fold, "
        f"C is {honest:.3f}, {price}."
    )


def split_sentence(concordance: Interval, patients: int, events: int) -> str:
    return (
        f"On your {counted(patients, 'test patient')} ({counted(events, 'event')}), the frozen "
        f"gene signature scores C = {_bracketed(concordance)}."
    )


def _said(verdict: Verdict, sentence: str, events_to_settle: int | None = None) -> Summary:
    return {
        "verdict": verdict,
        "summary": sentence,
        "withheld": False,
        "events_to_settle": events_to_settle,
    }


def _never_rebuilt(evidence: Evidence) -> Summary:
    if evidence.final_is_empty:
        return _said("fails", "On these patients this recipe keeps no gene, in any rebuild.")
    return _said(
        "inconclusive",
        "The signature has genes, but no rebuild on slightly fewer patients kept any, so there is "
        "no evidence either way. More patients or a less strict recipe may settle it.",
    )


def _withheld(evidence: Evidence) -> Summary:
    reason = evidence.withheld or "No verdict: the rebuild on the real outcomes failed."
    return {**_said("inconclusive", reason), "withheld": True}


def _unsettled(lead: str, what: str, evidence: Evidence, null: float) -> Summary:
    """How many events would shrink the interval clear of the null, or of the useful size."""
    honest = evidence.honest
    distance = max(honest.value - null, evidence.useful - honest.value)
    margin = max(honest.high - honest.value, honest.value - honest.low)
    needed = evidence.events * (margin / distance) ** 2
    lead = f"{lead}, but {what} is not ruled out."
    if not needed > evidence.events:
        return _said("inconclusive", f"{lead} More patients or a greater effort may settle it.")
    unit = 10 ** max(math.floor(math.log10(needed)) - 1, 1)
    events = math.ceil(needed / unit) * unit
    advice = f"If the estimate held, about {events:,} events would settle it; there are"
    return _said("inconclusive", f"{lead} {advice} {evidence.events:,}.", events)


def _size(honest: Interval, useful: float, name: str, *, null: float) -> str:
    if honest.value < useful:
        return f"The estimate is below {name}."
    if honest.low >= useful:
        return f"The whole interval is above {name}."
    if honest.low <= null:
        return f"The estimate reaches {name}, but its size is uncertain and could be negligible."
    return f"The estimate reaches {name}, though the interval allows less."


def _bracketed(interval: Interval) -> str:
    value, _, limits = _with_interval(interval, ".2f").partition(", ")
    return f"{value} ({limits})" if limits else value


def _with_interval(interval: Interval, form: str) -> str:
    if math.isnan(interval.low):
        return f"{interval.value:{form}}"
    return f"{interval.value:{form}}, 95% interval {interval.low:{form}} to {interval.high:{form}}"
