"""Predictions in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import MODEL_NAMES, number, short
from sigaudit.report.tables import Row, by_row
from sigaudit.report.text import paragraph
from sigaudit.results.predict import PredictRecord

TABLES = ("predictions",)
FIGURES = ()


def headline(record: PredictRecord) -> str:
    role, unit = record.leading_model, record.time_unit or "the signature's own unit"
    groups = record.patients[f"{record.prefixes[role]}group"]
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


def lines(record: PredictRecord, width: int) -> Iterator[str]:
    times, role = [f"{time:g}" for time in record.times[:4]], record.leading_model

    def cell(column: str, row: int, form: str = ".2f") -> str:
        value = record.patients[record.prefixes[role] + column][row]
        return value if isinstance(value, str) else number(value, form)

    yield f"\nFrom {MODEL_NAMES[role]}:"
    yield f"{'Patient':20}{'Score':>7}{'Group':>7}" + "".join(
        f"{'Free at ' + t:>14}" for t in times
    )
    for row, patient in enumerate(record.patients["patient"][:10]):
        chances = "".join(f"{cell(f'survival_{time}', row, '.0%'):>14}" for time in times)
        yield f"{short(str(patient), 20):20}{cell('risk', row):>7}{cell('group', row):>7}{chances}"
    yield paragraph(column_guide(record), width, "")


def column_guide(record: PredictRecord) -> str:
    if len(record.prefixes) == 1:
        return "Every patient is in predictions.csv."
    guide = [
        f"{f'with {prefix}' if prefix else 'with no prefix'} from {MODEL_NAMES[role]}"
        for role, prefix in reversed(record.prefixes.items())
    ]
    return f"Every patient is in predictions.csv. Its columns are: {'; '.join(guide)}."


def cautions(record: PredictRecord) -> list[str]:
    return list(record.cautions)


def page_values(record: PredictRecord) -> dict[str, object]:
    return {"column_guide": column_guide(record)}


def tables(record: PredictRecord) -> dict[str, list[Row]]:
    return {"predictions": by_row(record.patients)}
