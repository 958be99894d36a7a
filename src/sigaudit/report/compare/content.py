"""A comparison in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import printable
from sigaudit.report.names import COMPARED, Numbers, present
from sigaudit.report.text import C_COLUMNS, c_cells, cohort_headline, paragraph

TABLES = ("recipes", "differences")
FIGURES = tuple(f"recipes_{role}" for role in COMPARED)

headline = cohort_headline


def lines(results: Numbers, width: int) -> Iterator[str]:
    labels = [printable(recipe["label"]) for recipe in results["recipes"]]
    for role, title in COMPARED.items():
        if found := results["comparison"][role]:
            margin = max(map(len, [*labels, title]))
            yield f"\n{title:{margin}}{C_COLUMNS}"
            for label, recipe in zip(labels, results["recipes"], strict=True):
                yield f"{label:{margin}}{c_cells(recipe['concordance'][role])}"
            yield "\n" + paragraph(found["summary"], width)


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    recipes = [
        {"recipe": recipe["label"], "model": role, **c}
        for recipe in results["recipes"]
        for role, _, c in present(recipe["concordance"])
    ]
    differences = [
        {"model": role, **pair}
        for role, _, found in present(results["comparison"])
        for pair in found["differences"]
    ]
    return {"recipes": recipes, "differences": differences}
