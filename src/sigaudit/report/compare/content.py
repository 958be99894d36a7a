"""A comparison in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import printable
from sigaudit.report.names import COMPARED, present
from sigaudit.report.tables import Row
from sigaudit.report.text import C_COLUMNS, c_cells, cohort_headline, paragraph
from sigaudit.results.by_model import of_model
from sigaudit.results.compare import CompareRecord

TABLES = ("recipes", "differences")
FIGURES = tuple(f"recipes_{role}" for role in COMPARED)


def headline(record: CompareRecord) -> str:
    return cohort_headline(record.cohort)


def lines(record: CompareRecord, width: int) -> Iterator[str]:
    labels = [printable(recipe.label) for recipe in record.recipes]
    for role, title in COMPARED.items():
        if contest := of_model(record.comparison, role):
            margin = max(map(len, [*labels, title]))
            yield f"\n{title:{margin}}{C_COLUMNS}"
            for label, recipe in zip(labels, record.recipes, strict=True):
                if c := of_model(recipe.concordance, role):
                    yield f"{label:{margin}}{c_cells(c)}"
            yield "\n" + paragraph(contest.summary, width)


def tables(record: CompareRecord) -> dict[str, list[Row]]:
    recipes: list[Row] = [
        {"recipe": recipe.label, "model": role, **c.to_dict()}
        for recipe in record.recipes
        for role, _, c in present(recipe.concordance)
    ]
    differences: list[Row] = [
        {"model": role, **pair.to_dict()}
        for role, _, contest in present(record.comparison)
        for pair in contest.differences
    ]
    return {"recipes": recipes, "differences": differences}
