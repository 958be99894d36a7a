"""Predictions in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import MODEL_NAMES, Numbers, by_row, number, short
from sigaudit.report.text import paragraph

TABLES = ("predictions",)
FIGURES = ()


def headline(results: Numbers) -> str:
    role, unit = results["leading_model"], results["time_unit"] or "the signature's own unit"
    groups = results["patients"][f"{results['prefixes'][role]}group"]
    name = MODEL_NAMES[role] + (" of genes and clinical variables" if role == "combined" else "")
    text = (
        f"Scored {counted(len(groups), 'patient')} with {name}: {groups.count('high'):,} high risk "
        f"and {groups.count('low'):,} low."
    )
    if unscored := groups.count(None):
        text += (
            f" It cannot score {unscored:,}, for a value that is missing or that it cannot weigh."
        )
    return f"{text} Times are in {unit}."


def lines(results: Numbers, width: int) -> Iterator[str]:
    times, role = [f"{time:g}" for time in results["times"][:4]], results["leading_model"]
    prefix = results["prefixes"][role]
    yield f"\nFrom {MODEL_NAMES[role]}:"
    yield f"{'Patient':20}{'Score':>7}{'Group':>7}" + "".join(
        f"{'Free at ' + t:>14}" for t in times
    )
    for row in by_row(results["patients"], 10):
        chances = "".join(f"{number(row[f'{prefix}survival_{t}'], '.0%'):>14}" for t in times)
        name, risk = short(row["patient"], 20), number(row[f"{prefix}risk"])
        yield f"{name:20}{risk:>7}{row[f'{prefix}group'] or '–':>7}{chances}"
    yield paragraph(column_guide(results), width, "")


def column_guide(results: Numbers) -> str:
    if len(results["prefixes"]) == 1:
        return "Every patient is in predictions.csv."
    guide = [
        f"{f'with {prefix}' if prefix else 'with no prefix'} from {MODEL_NAMES[role]}"
        for role, prefix in reversed(results["prefixes"].items())
    ]
    return f"Every patient is in predictions.csv. Its columns are: {'; '.join(guide)}."


def page_values(results: Numbers) -> Numbers:
    return {"column_guide": column_guide(results)}


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    return {"predictions": by_row(results["patients"])}
