"""What the report calls things, and how it writes numbers."""

from typing import Any, TypeAlias

Numbers: TypeAlias = dict[str, Any]

MODELS = {"clinical": "Clinical", "genes": "Genes", "combined": "Both"}
QUESTIONS = {
    "optimism": "How well will it predict in new patients?",
    "signal": "Do the genes beat chance?",
    "added_value": "Do they add to the clinical variables?",
    "test_set": "How did it do on your test set?",
}
TABLES = (
    "concordance",
    "signature_genes",
    "clinical_effects",
    "permutations",
    "recipes",
    "differences",
)
COMPARED = {"genes": "Genes alone", "combined": "With the clinical variables"}
CURVES = ("apparent", "honest", "shuffled_apparent", "shuffled_honest")
FIGURES = (
    *("concordance", "ladder", "rho2", "signal_shuffles"),
    *(f"curves_{name}" for name in CURVES),
    *("added_value_gain", "added_value_shuffles", "curves_test_set"),
    *(f"recipes_{role}" for role in COMPARED),
)


def number(value: float | None, form: str = ".2f") -> str:
    return "–" if value is None else format(value, form).replace("-", "−")


def limits(low: float | None, high: float | None, form: str = ".2f") -> str:
    return "no interval" if low is None else f"{number(low, form)} to {number(high, form)}"


def verdict_label(answer: Numbers) -> str:
    return "No verdict" if answer.get("withheld") else str(answer.get("verdict", "")).capitalize()


def present(by_model: Numbers) -> list[tuple[str, str, Numbers]]:
    """(role, label, numbers) for the models that this audit has."""
    return [(role, label, by_model[role]) for role, label in MODELS.items() if by_model.get(role)]
