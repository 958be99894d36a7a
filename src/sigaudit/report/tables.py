"""Tables as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from sigaudit.results.base import Part, Table

ValueT = TypeVar("ValueT")
Row: TypeAlias = Mapping[str, object]  # by the heading of each column

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_rows(parts: Iterable[Part]) -> list[Row]:
    return [part.to_dict() for part in parts]


def by_row(table: Table | Mapping[str, Sequence[object]], most: int | None = None) -> list[Row]:
    """A table that is stored by column, as its first rows."""
    columns = dict(table)
    lines = zip(*(column[:most] for column in columns.values()), strict=True)
    return [dict(zip(columns, line, strict=True)) for line in lines]


def to_csv(rows: list[Row]) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows({name: inert(value) for name, value in row.items()} for row in rows)
    return out.getvalue()


def inert(value: ValueT) -> ValueT | str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
