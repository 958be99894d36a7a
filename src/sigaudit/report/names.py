"""What the report calls things, and how it writes numbers."""

from typing import TypeVar

from sigaudit.messages import printable
from sigaudit.results.answers import Judgement
from sigaudit.results.base import Part
from sigaudit.results.by_model import HasModels, Role, of_model
from sigaudit.results.fragility import Fragility

ValueT = TypeVar("ValueT")

MODELS: dict[Role, str] = {"clinical": "Clinical", "genes": "Genes", "combined": "Both"}
MODEL_NAMES = {
    "genes": "the genes alone",
    "clinical": "the clinical model",
    "combined": "the combined model",
    "signature": "the signature",
}
QUESTIONS = {
    "given_signature": "What is your own signature worth?",
    "optimism": "How well will it predict in new patients?",
    "signal": "Do the genes beat chance?",
    "added_value": "Do they add to the clinical variables?",
    "fragility": "Would it survive a small change?",
    "test_set": "How did it do on your test set?",
}
COMPARED: dict[Role, str] = {"genes": "Genes alone", "combined": "With the clinical variables"}


def number(value: float | None, form: str = ".2f") -> str:
    return "–" if value is None else format(value, form).replace("-", "−")


def limits(low: float | None, high: float | None, form: str = ".2f") -> str:
    return "no interval" if low is None else f"{number(low, form)} to {number(high, form)}"


def time_label(time: float, unit: str | None) -> str:
    return f"{time:g} {unit}" if unit else f"time {time:g}"


def verdict_of(answer: Part) -> str:
    """Empty for an answer that is only a sentence."""
    return answer.verdict if isinstance(answer, Judgement | Fragility) else ""


def verdict_label(answer: Part) -> str:
    if isinstance(answer, Judgement | Fragility) and answer.withheld:
        return "No verdict"
    return verdict_of(answer).capitalize()


def present(by_model: HasModels[ValueT]) -> list[tuple[Role, str, ValueT]]:
    """(role, label, value) for the models that this result has."""
    return [
        (role, label, value)
        for role, label in MODELS.items()
        if (value := of_model(by_model, role)) is not None
    ]


def short(text: str, most: int = 18) -> str:
    """Users' text, fit for a label."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"
