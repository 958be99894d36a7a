"""Predictions in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import Numbers, by_row, number, short

TABLES = ("predictions",)
FIGURES = ()


def headline(results: Numbers) -> str:
    groups, unit = results["patients"]["group"], results["time_unit"]
    return (
        f"Scored {counted(len(groups), 'patient')} with {counted(results['genes'], 'gene')}: "
        f"{groups.count('high'):,} high risk and {groups.count('low'):,} low. "
        + (f"Times are in {unit}." if unit else "Times are in the unit of the signature's cohort.")
    )


def lines(results: Numbers, width: int) -> Iterator[str]:
    times = [f"{time:g}" for time in results["times"][:4]]
    yield f"\n{'Patient':20}{'Risk':>7}{'Group':>7}" + "".join(
        f"{'Free at ' + t:>14}" for t in times
    )
    for row in by_row(results["patients"], 10):
        chances = "".join(f"{number(row[f'survival_{time}'], '.0%'):>14}" for time in times)
        name, risk = short(row["patient"], 20), number(row["risk"])
        yield f"{name:20}{risk:>7}{row['group'] or '–':>7}{chances}"
    yield "Every patient and model is in predictions.csv."


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    return {"predictions": by_row(results["patients"])}
