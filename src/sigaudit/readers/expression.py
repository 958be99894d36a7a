"""The expression table, with genes in its rows or in its columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TextIO

import numpy as np
import pandas as pd

from sigaudit.cohort.provenance import Note
from sigaudit.cohort.values import UNKNOWN_WORDS, as_cells, fold_text, parse_number
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, counted, examples
from sigaudit.readers.delimited import HEAD_ROWS, Table, column_names, is_row_counter, used_width
from sigaudit.readers.numbers import NumberStyle, number_style
from sigaudit.readers.options import CohortOptions

_SAMPLED_COLUMNS = 100


def _label_columns(width: int) -> list[int]:
    """Where ids and gene names are looked for: the first three columns, and the last."""
    return sorted({*range(min(3, width)), width - 1})


@dataclass(frozen=True)
class Axis:
    """A place where the samples' ids may be: the header, or one column."""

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
        # The first column names the genes, even as numbers, unless the last one does.
        naming = {*self._text_columns, *([] if len(self.names) - 1 in self._text_columns else [0])}
        axes = [Axis(["" if k in naming else name for k, name in enumerate(self.names)], None)]
        for column in _label_columns(len(self.names)):
            axes.append(Axis(self.labels(column), column, self._is_counter(column)))
        return [axis for axis in axes if self.options.genes_in in (None, axis.genes_in)]

    def matrix(
        self, axis: Axis, places: Sequence[int], log: list[Note]
    ) -> tuple[Floats, list[str]]:
        """Samples × genes for these places on the axis, and the genes' names."""
        if axis.column is None:
            elsewhere = self._text_columns and (0 in places or self._is_counter(0))
            genes = self.labels(self._text_columns[0] if elsewhere else 0)
            self._refuse_outcome(genes)
            return np.array(self._numbers(self.frame[list(places)], genes).T, order="C"), genes

        before = range(axis.column) if axis.column < len(self.names) - 1 else ()
        labels = {*before, *self._text_columns, *([0] if self._is_counter(0) else [])}
        if named := [self.names[k] for k in sorted(labels - {axis.column}) if self.names[k]]:
            text = f"Took {counted(len(named), 'column')} as labels, not genes"
            log.append(Note("genes", f"{text}: {examples(named)}."))
        columns = [k for k in range(len(self.names)) if k != axis.column and k not in labels]
        genes = [self.names[column] for column in columns]
        self._refuse_outcome(genes)
        values = self._numbers(self.frame.iloc[list(places), columns], axis.ids)
        return np.array(values, order="C"), genes

    @cached_property
    def _text_columns(self) -> list[int]:
        """The label columns that hold text and no number."""
        found = []
        for column in _label_columns(len(self.names)):
            cells = [cell for cell in as_cells(self.labels(column)[:1000]) if cell is not None]
            if cells and all(parse_number(self.style.plain(cell)) is None for cell in cells):
                found.append(column)
        return found

    def _is_counter(self, column: int) -> bool:
        return is_row_counter(self.names[column], self.labels(column))

    def _numbers(self, block: pd.DataFrame, row_names: list[str]) -> Floats:
        unparsed = block.columns[[dtype.kind not in "fiu" for dtype in block.dtypes]]
        block = block.copy(deep=False)
        for column in unparsed:
            block[column] = self._parsed(block[column], int(column), row_names)
        values = block.to_numpy(np.float64)
        if np.isinf(values).any():
            row, place = np.argwhere(np.isinf(values))[0]
            cell = self._cell(row_names[block.index[row]], int(block.columns[place]))
            raise InputError(f"{cell} is infinite. Was a logarithm taken of zero?")
        return values

    def _parsed(self, cells: "pd.Series[str]", column: int, row_names: list[str]) -> Floats:
        unknown = set(map(fold_text, self.options.unknown))
        numbers = []
        for row, cell in zip(cells.index, as_cells(cells), strict=True):
            known = cell is not None and fold_text(cell) not in unknown
            number = parse_number(self.style.plain(str(cell))) if known else math.nan
            if number is None:
                raise InputError(
                    f"{self._cell(row_names[row], column)} holds {cell!r}, which is not a finite "
                    "number. If that means unknown, say so with --unknown."
                )
            numbers.append(number)
        return np.array(numbers)

    def _cell(self, row_name: str, column: int) -> str:
        return f"In {self.file!r}, row {row_name!r}, column {self.names[column]!r}"

    def _refuse_outcome(self, genes: list[str]) -> None:
        # T is a real gene symbol. Under a name that short, a leak is found by its values.
        outcome = {fold_text(name) for name in (self.options.time, self.options.event) if name[1:]}
        if leaks := [gene for gene in genes if gene.casefold() in outcome]:
            raise InputError(
                f"{self.file!r} has {examples(leaks)} among its genes. The outcome as a predictor "
                "is a leak: remove it from that file."
            )


def read_expression(table: Table, options: CohortOptions) -> ExpressionTable:
    head = list(islice(table.rows(), HEAD_ROWS))
    width = max(map(used_width, head), default=0)
    # Titles and comments fill a cell or two, and a header nearly all.
    full = (row for row in head if used_width(row) > 1 and sum(map(bool, row)) >= 0.8 * (width - 1))
    header = next(full, None)
    if header is None or header is head[-1]:
        raise InputError(f"{table.name!r} has no header with rows of values below it.")
    body = head[head.index(header) + 1 :]
    names = column_names(header, body)
    cells = (cell for row in body for cell in row[1:_SAMPLED_COLUMNS])
    style = number_style(cells, table.delimiter, options.decimal, table.name)

    _refuse_short_rows(table, _below(table, header), len(names))
    unknown = {spelling for word in UNKNOWN_WORDS for spelling in (word, word.upper())}
    try:
        frame = pd.read_csv(
            _below(table, header),
            sep=table.delimiter,
            header=None,
            skipinitialspace=True,
            decimal=style.decimal,
            na_values=sorted({*unknown, "NaN", *options.unknown}),
            keep_default_na=False,
            # The space keeps pandas from taking a gene named NA or UNK for a missing value.
            converters=dict.fromkeys(_label_columns(len(names)), " {}".format),
            low_memory=False,
        )
    except (ValueError, IndexError) as error:
        detail = str(error).strip().removeprefix("Error tokenizing data. C error: ")
        message = f"{table.name!r} is not a regular table. Below its header: {detail}."
        raise InputError(message) from None
    if frame.shape[1] < len(names) or frame.iloc[:, len(names) :].notna().any(axis=None):
        raise InputError(
            f"The header of {table.name!r} has {len(names):,} cells, but its first row has "
            f"{frame.shape[1]:,}."
        )
    return ExpressionTable(table.name, names, frame, style, options)


def _below(table: Table, header: list[str]) -> TextIO:
    stream = table.text.open()
    next(row for row in table.rows(stream) if row == header)
    return stream


def _refuse_short_rows(table: Table, lines: TextIO, width: int) -> None:
    """pandas would pad them, but a lost cell may have shifted the rest to other patients."""
    for line in lines:
        if 0 < line.count(table.delimiter) < width - 1:
            cells = line.split(table.delimiter)
            # A footnote may hold a comma too, but no numbers.
            if any(cell.strip('" -')[:1].isdigit() for cell in cells[1:]):
                raise InputError(
                    f"In {table.name!r} the row of {cells[0]!r} has {len(cells):,} cells, not "
                    f"{width:,}. Is the file damaged, or its download incomplete?"
                )
