"""What the report calls things, and how it writes numbers."""

from typing import Any, TypeAlias

from sigaudit.messages import printable

Numbers: TypeAlias = dict[str, Any]

MODELS = {"clinical": "Clinical", "genes": "Genes", "combined": "Both"}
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
COMPARED = {"genes": "Genes alone", "combined": "With the clinical variables"}


def number(value: float | None, form: str = ".2f") -> str:
    return "–" if value is None else format(value, form).replace("-", "−")


def limits(low: float | None, high: float | None, form: str = ".2f") -> str:
    return "no interval" if low is None else f"{number(low, form)} to {number(high, form)}"


def time_label(time: float, unit: str | None) -> str:
    return f"{time:g} {unit}" if unit else f"time {time:g}"


def verdict_label(answer: Numbers) -> str:
    return "No verdict" if answer.get("withheld") else str(answer.get("verdict", "")).capitalize()


def present(by_model: Numbers) -> list[tuple[str, str, Numbers]]:
    """(role, label, numbers) for the models that this audit has."""
    return [(role, label, by_model[role]) for role, label in MODELS.items() if by_model.get(role)]


def by_row(columns: Numbers, most: int | None = None) -> list[Numbers]:
    """A table that is stored by column, as its first rows."""
    lines = zip(*(column[:most] for column in columns.values()), strict=True)
    return [dict(zip(columns, line, strict=True)) for line in lines]


def short(text: str, most: int = 18) -> str:
    """Users' text, fit for a label."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"
