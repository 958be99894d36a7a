"""The expression table, with genes in its rows or in its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from sigaudit.cohort.provenance import Note
from sigaudit.cohort.values import as_cells, parse_number
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, counted, examples, mention
from sigaudit.readers.numbers import CellParser
from sigaudit.readers.tables import is_row_counter

_CELLS_A_COPY = 100_000


def label_columns(width: int) -> list[int]:
    """Where ids and gene names are looked for: the first three columns, and the last."""
    return sorted({*range(min(3, width)), width - 1})


@dataclass(frozen=True)
class Axis:
    """A place where the samples' ids may be: the header, or one column.

    `genes` are the rows or columns that hold genes, where the table holds other things too.
    """

    ids: list[str]
    column: int | None
    is_counter: bool = False
    genes: range | None = None

    @property
    def genes_in(self) -> str:
        return "rows" if self.column is None else "columns"


@dataclass(frozen=True)
class ExpressionTable:
    """`values` are the last columns. Those in `text` stay text until they are wanted as numbers.

    `odd` has the other cells that were no numbers, by row and column.
    """

    file: str
    names: list[str]
    values: Floats
    text: dict[int, list[str]]
    parser: CellParser
    odd: dict[tuple[int, int], str] = field(default_factory=dict)
    genes_in: Literal["rows", "columns"] | None = None  # if the format says

    def labels(self, column: int) -> list[str]:
        if column in self.text:
            return self.text[column]
        return [self.cell(row, column) for row in range(len(self.values))]

    def cell(self, row: int, column: int) -> str:
        if column in self.text:
            return self.text[column][row]
        value = float(self.values[row, column - len(self.names)])
        return self.odd.get(
            (row, column), "" if np.isnan(value) else f"{value!r}".removesuffix(".0")
        )

    def header_axis(self) -> Axis:
        # The first column names the genes, even as numbers, unless the last one does.
        naming = {*self.text_columns, *([] if len(self.names) - 1 in self.text_columns else [0])}
        return Axis(["" if k in naming else name for k, name in enumerate(self.names)], None)

    def axes(self, genes_in: str | None) -> list[Axis]:
        axes = [self.header_axis()]
        for column in label_columns(len(self.names)):
            if column in self.text:
                axes.append(Axis(self.text[column], column, self.is_counter(column)))
        return [axis for axis in axes if (genes_in or self.genes_in) in (None, axis.genes_in)]

    def row_names(self, samples: Sequence[int] = ()) -> list[str]:
        elsewhere = self.text_columns and (0 in samples or self.is_counter(0))
        return self.labels(self.text_columns[0] if elsewhere else 0)

    def matrix(
        self, axis: Axis, places: Sequence[int], log: list[Note]
    ) -> tuple[Floats, list[str]]:
        """Samples × genes for these places on the axis, and the genes' names."""
        if axis.column is None:
            names, rows = self.row_names(places), axis.genes or range(len(self.values))
            matrix = np.empty((len(places), len(rows)))
            self._fill(matrix.T, rows, places, names)
            return matrix, names[rows.start : rows.stop]

        before = range(axis.column) if axis.column < len(self.names) - 1 else ()
        labels = {*before, *self.text_columns, *([0] if self.is_counter(0) else [])}
        named = [self.names[k] for k in sorted(labels - {axis.column}) if self.names[k]]
        if named and not axis.genes:
            text = f"Took {counted(len(named), 'column')} as labels, not genes"
            log.append(Note("genes", f"{text}: {examples(named)}."))
        columns = axis.genes or [
            k for k in range(len(self.names)) if k != axis.column and k not in labels
        ]
        matrix = np.empty((len(places), len(columns)))
        self._fill(matrix, places, columns, axis.ids)
        return matrix, [self.names[column] for column in columns]

    @cached_property
    def text_columns(self) -> list[int]:
        """The label columns that hold text and no number."""
        found = []
        for column in label_columns(len(self.names)):
            cells = [
                cell for cell in as_cells(self.text.get(column, [])[:1000]) if cell is not None
            ]
            if cells and all(parse_number(self.parser.style.plain(cell)) is None for cell in cells):
                found.append(column)
        return found

    def is_counter(self, column: int) -> bool:
        return column in self.text and is_row_counter(self.names[column], self.text[column])

    def _fill(
        self, out: Floats, rows: Sequence[int], columns: Sequence[int], row_names: list[str]
    ) -> None:
        def refuse(row: int, column: int, problem: str) -> InputError:
            cell = f"In {self.file!r}, row {row_names[row]!r}, column {self.names[column]!r}"
            return InputError(f"{cell} {problem}")

        def not_a_number(row: int, column: int) -> InputError:
            text = f"holds {examples([self.cell(row, column)])}, which is not a finite number."
            return refuse(
                row, column, f"{text} If that means unknown, say so with {mention('unknown')}."
            )

        if self.odd:
            wanted_rows, wanted_columns = set(rows), set(columns)
            for row, column in self.odd:
                if row in wanted_rows and column in wanted_columns:
                    raise not_a_number(row, column)
        stored = np.maximum(
            np.array(columns, np.int64) - (len(self.names) - self.values.shape[1]), 0
        )
        wanted = slice(rows.start, rows.stop) if isinstance(rows, range) else np.array(rows)
        step = max(_CELLS_A_COPY // len(self.values), 1)
        for first in range(0, len(columns), step):
            out[:, first : first + step] = self.values.T[stored[first : first + step]][:, wanted].T
        for place, column in enumerate(columns):
            if column in self.text:
                cells = self.text[column]
                out[:, place], bad = self.parser.parse([cells[row] for row in rows])
                if bad:
                    raise not_a_number(rows[bad[0]], column)
        if (infinite := np.isinf(out)).any():
            row, place = np.argwhere(infinite)[0]
            raise refuse(rows[row], columns[place], "is infinite. Was a logarithm taken of zero?")
        for code in self.parser.unknown_numbers:
            out[out == code] = np.nan
