"""The table of questions."""

from collections.abc import Callable

from sigaudit.audits.added_value import added_value
from sigaudit.audits.fragility.question import fragility
from sigaudit.audits.optimism import optimism
from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import Summary
from sigaudit.audits.signal import signal

QUESTIONS: dict[str, Callable[[Performance], Summary | None]] = {
    "optimism": optimism,
    "signal": signal,
    "added_value": added_value,
    "fragility": fragility,
}
