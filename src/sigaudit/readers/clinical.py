"""The clinical table, and its columns by name."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import pandas as pd

from sigaudit.messages import InputError, examples, fold_text
from sigaudit.readers.frames import column_text, labelled
from sigaudit.readers.limits import MOST_CLINICAL_CELLS
from sigaudit.readers.tables import HEAD_ROWS, Table, column_names, used_width

SURVIVAL = re.compile(r"time|surv|event|status|dea[dt]|follow|days|month|year|(?<![a-z])os", re.I)


class MissingColumnError(InputError):
    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True)
class ClinicalTable:
    file: str
    delimiter: str
    names: list[str]
    rows: list[list[str]]
    own_ids: int | None = None  # the column of ids, if the format has one

    def position(self, name: str) -> int:
        """By exact name, else by name in any letter case."""
        for same in (str.strip, fold_text):
            places = [place for place, own in enumerate(self.names) if same(own) == same(name)]
            if len(places) > 1:
                raise InputError(f"{self.file!r} has {len(places)} columns named {name!r}.")
            if places:
                return places[0]
        near = difflib.get_close_matches(name, self.names, n=1, cutoff=0.8)
        hint = f"Did you mean {near[0]!r}?" if near else f"It has {examples(self.names, 20)}."
        if not near and not any(map(SURVIVAL.search, self.names)):
            hint += " None of them looks like survival, which may be in another file."
        raise MissingColumnError(f"{self.file!r} has no column {name!r}. {hint}", name)

    def column(self, position: int) -> list[str]:
        return [row[position] for row in self.rows]

    def for_ids(self, id_column: int, ids: Sequence[str], used: list[int]) -> Self:
        """One row for each id. Rows may repeat an id only if they agree in the columns used."""
        wanted = set(ids)
        row_of: dict[str, list[str]] = {}
        for row in self.rows:
            first = row_of.setdefault(row[id_column], row)
            for place in used if row[id_column] in wanted else ():
                if first[place] != row[place]:
                    raise InputError(
                        f"{self.file!r} has several rows for {row[id_column]!r}, which disagree "
                        f"in {self.names[place]!r}. Keep one row a patient."
                    )
        return replace(self, rows=[row_of[text] for text in ids])


def read_clinical(table: Table, expected: Sequence[str]) -> ClinicalTable:
    """The header is the row with most of the `expected` names."""
    _refuse_huge(
        table.name, table.most_rows, max(map(len, islice(table.rows(), HEAD_ROWS)), default=0)
    )
    rows, wanted = list(table.rows()), set(map(fold_text, expected))

    def likeness(row: list[str]) -> tuple[int, bool, bool]:
        full = 2 * sum(map(bool, row)) > max(map(used_width, rows[:HEAD_ROWS]))
        return len(wanted & set(map(fold_text, row))), not row[0].startswith("#"), full

    if not rows:
        raise InputError(f"{table.name!r} is empty.")
    start = rows.index(max(rows[:HEAD_ROWS], key=likeness))
    body = [row for row in rows[start + 1 :] if row != rows[start]]
    names = column_names(rows[start], body)
    if not body:
        raise InputError(f"{table.name!r} has a header but no patients.")
    long = next((row for row in body if used_width(row) > len(names)), None)
    clinical = ClinicalTable(
        table.name,
        table.delimiter,
        [name or f"column {place + 1}" for place, name in enumerate(names)],
        [(row + [""] * len(names))[: len(names)] for row in body],
    )
    if long and not wanted & set(map(fold_text, names)):
        for name in expected:  # The likelier fault is that this is not the header at all.
            clinical.position(name)
    if long:
        raise InputError(
            f"In {table.name!r} the row of {long[0]!r} has {used_width(long)} cells, but the "
            f"header has {len(names)}. Does a value hold a {table.delimiter!r} without quotes?"
        )
    return clinical


def clinical_from_frame(
    file: str, frame: pd.DataFrame, own_ids: int | None = None
) -> ClinicalTable:
    frame = labelled(frame)
    _refuse_huge(file, *frame.shape)
    columns = [column_text(frame.iloc[:, place]) for place in range(frame.shape[1])]
    names = [
        str(name).strip() or ("row names" if place == own_ids else f"column {place + 1}")
        for place, name in enumerate(frame.columns)
    ]
    return ClinicalTable(file, "", names, list(map(list, zip(*columns, strict=True))), own_ids)


def _refuse_huge(file: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_CLINICAL_CELLS:
        raise InputError(
            f"{file!r} has about {rows:,} × {columns:,} cells, and a clinical table may have "
            f"{MOST_CLINICAL_CELLS:,}. The expression file comes first."
        )
