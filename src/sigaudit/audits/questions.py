"""The questions that an audit can be asked."""

from collections.abc import Collection
from dataclasses import dataclass

from sigaudit.audits.added_value import added_value
from sigaudit.audits.fragility.question import fragility
from sigaudit.audits.optimism import optimism
from sigaudit.audits.performance import Performance
from sigaudit.audits.signal import signal
from sigaudit.audits.verdicts import too_many_failures
from sigaudit.results.answers import AddedValue, Optimism, Signal
from sigaudit.results.fragility import Fragility
from sigaudit.results.grounds import AuditGrounds


@dataclass(frozen=True)
class Answers:
    """None for a question that was not asked, or cannot be."""

    optimism: Optimism | None
    signal: Signal | None
    added_value: AddedValue | None
    fragility: Fragility | None
    grounds: AuditGrounds


def answer_questions(performance: Performance, asked: Collection[str]) -> Answers:
    on_optimism = optimism(performance) if "optimism" in asked else None
    # Fragility may need the signal test too, so that is run only once.
    on_signal = performance.answer(signal) if "signal" in asked else None
    on_added_value = added_value(performance) if "added_value" in asked else None
    on_fragility = fragility(performance) if "fragility" in asked else None

    signal_answer, signal_grounds = on_signal or (None, None)
    added_value_answer, added_value_grounds = on_added_value or (None, None)
    fragility_answer, fragility_grounds = on_fragility or (None, None)
    failures = too_many_failures(performance.results)
    grounds = AuditGrounds(failures, signal_grounds, added_value_grounds, fragility_grounds)
    return Answers(on_optimism, signal_answer, added_value_answer, fragility_answer, grounds)
