"""The expression table, with genes in its rows or in its columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from sigaudit.cohort.provenance import Note
from sigaudit.cohort.values import UNKNOWN_WORDS, as_cells, fold_text, parse_number
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, counted, examples
from sigaudit.readers.delimited import HEAD_ROWS, Table, column_names, is_row_counter
from sigaudit.readers.numbers import NumberStyle, number_style
from sigaudit.readers.options import CohortOptions

LABEL_COLUMNS = 3  # Ids and gene names are looked for in this many leading columns.
_SAMPLED_COLUMNS = 100


@dataclass(frozen=True)
class Axis:
    """A place where the samples' ids may be: the header, or one leading column."""

    ids: list[str]
    column: int | None
    is_counter: bool = False

    @property
    def genes_in(self) -> str:
        return "rows" if self.column is None else "columns"


@dataclass(frozen=True)
class ExpressionTable:
    file: str
    names: list[str]
    frame: pd.DataFrame
    style: NumberStyle
    options: CohortOptions

    def labels(self, column: int) -> list[str]:
        return [cell.strip() if isinstance(cell, str) else "" for cell in self.frame[column]]

    def axes(self) -> list[Axis]:
        axes = [Axis(["", *self.names[1:]], None)]
        for column, name in enumerate(self.names[: min(LABEL_COLUMNS, len(self.names) - 1)]):
            labels = self.labels(column)
            axes.append(Axis(labels, column, is_row_counter(name, labels)))
        return [axis for axis in axes if self.options.genes_in in (None, axis.genes_in)]

    def matrix(
        self, axis: Axis, places: Sequence[int], log: list[Note]
    ) -> tuple[Floats, list[str]]:
        """Samples × genes for these places on the axis, and the genes' names."""
        if axis.column is None:
            labelled = is_row_counter(self.names[0], self.labels(0)) and self._is_text(1)
            rows, columns = range(len(self.frame)), places
            genes = row_names = self.labels(int(labelled))
        else:
            columns = [
                column
                for column in range(axis.column + 1, len(self.names))
                if not (column < LABEL_COLUMNS and self._is_text(column))
            ]
            skipped = set(range(len(self.names))) - {axis.column, *columns}
            if named := [self.names[column] for column in sorted(skipped) if self.names[column]]:
                text = f"Took {counted(len(named), 'leading column')} as labels, not genes"
                log.append(Note("genes", f"{text}: {examples(named)}."))
            genes, row_names = [self.names[column] for column in columns], axis.ids
        self._refuse_outcome(genes)

        block = self.frame.iloc[list(rows if axis.column is None else places), list(columns)]
        for place in np.flatnonzero([dtype.kind not in "fiu" for dtype in block.dtypes]):
            block.isetitem(int(place), self._parsed(block.iloc[:, place], row_names))
        values = block.to_numpy(np.float64)
        if np.isinf(values).any():
            row, column = np.argwhere(np.isinf(values))[0]
            cell = self._cell(row_names[block.index[row]], columns[column])
            raise InputError(f"{cell} is infinite. Was a logarithm taken of zero?")
        return np.require(values.T if axis.column is None else values, requirements="CW"), genes

    def _is_text(self, column: int) -> bool:
        cells = [cell for cell in as_cells(self.labels(column)) if cell is not None]
        return bool(cells) and all(parse_number(self.style.plain(cell)) is None for cell in cells)

    def _parsed(self, column: "pd.Series[str]", row_names: list[str]) -> Floats:
        unknown = set(map(fold_text, self.options.unknown))
        numbers = []
        for row, value, cell in zip(column.index, column, as_cells(column), strict=True):
            number: float | None = math.nan
            if cell is not None and fold_text(cell) not in unknown:
                number = value if isinstance(value, float) else parse_number(self.style.plain(cell))
            if number is None:
                raise InputError(
                    f"{self._cell(row_names[row], int(str(column.name)))} holds the text {cell!r}, "
                    "not a number. If that means unknown, say so with --unknown."
                )
            numbers.append(number)
        return np.array(numbers)

    def _cell(self, row_name: str, column: int) -> str:
        return f"In {self.file!r}, row {row_name!r}, column {self.names[column]!r}"

    def _refuse_outcome(self, genes: list[str]) -> None:
        # T and OS are real gene symbols. Under a name that short, a leak is found by its values.
        outcome = {fold_text(name) for name in (self.options.time, self.options.event) if name[2:]}
        if leaks := [gene for gene in genes if gene.casefold() in outcome]:
            raise InputError(
                f"{self.file!r} has {examples(leaks)} among its genes. The outcome as a predictor "
                "is a leak: remove it from that file."
            )


def read_expression(table: Table, options: CohortOptions) -> ExpressionTable:
    head = list(islice(filter(None, table.rows()), HEAD_ROWS))
    width = max(map(len, head), default=0)
    # Titles and comments fill a cell or two, and a header nearly all.
    full = (row for row in head if len(row) > 1 and sum(map(bool, row)) >= 0.8 * (width - 1))
    header = next(full, None)
    if header is None or header is head[-1]:
        raise InputError(f"{table.name!r} has no header with rows of values below it.")
    body = head[head.index(header) + 1 :]
    names = column_names(header, body)
    cells = (cell for row in body for cell in row[1:_SAMPLED_COLUMNS])
    style = number_style(cells, table.delimiter, options.decimal, table.name)

    stream = table.text.open()
    next(row for row in table.rows(stream) if row == header)
    unknown = {spelling for word in UNKNOWN_WORDS for spelling in (word, word.upper())}
    try:
        frame = pd.read_csv(
            stream,
            sep=table.delimiter,
            header=None,
            skipinitialspace=True,
            decimal=style.decimal,
            na_values=sorted({*unknown, "NaN", *options.unknown}),
            keep_default_na=False,
            converters=dict.fromkeys(range(min(LABEL_COLUMNS, len(names))), str),
            low_memory=False,
        )
    except ValueError as error:
        detail = str(error).strip().removeprefix("Error tokenizing data. C error: ")
        raise InputError(
            f"{table.name!r} is not a regular table. Below its header: {detail}."
        ) from None
    beyond = frame.iloc[:, len(names) :]
    if frame.shape[1] < len(names) or beyond.replace("", np.nan).notna().any(axis=None):
        raise InputError(
            f"The header of {table.name!r} has {len(names):,} cells, but its first row has "
            f"{frame.shape[1]:,}."
        )
    _refuse_cut_off(table, len(names))
    return ExpressionTable(table.name, names, frame, style, options)


def _refuse_cut_off(table: Table, width: int) -> None:
    """pandas would take the rest of an unfinished last row as missing values."""
    data = table.text.data
    last = data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :]
    if 0 < last.count(table.delimiter.encode()) < width - 1:
        raise InputError(f"{table.name!r} stops in the middle of a row. Is the download complete?")
