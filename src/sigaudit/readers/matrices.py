"""The cells of a table, or of a data frame, as an expression table."""

import io
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, examples, fold_text
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.delimited import Delimited
from sigaudit.readers.expression import ExpressionTable, label_columns
from sigaudit.readers.frames import column_text, labelled
from sigaudit.readers.limits import check_shape
from sigaudit.readers.numbers import CellParser, NumberStyle, number_style
from sigaudit.readers.tables import HEAD_ROWS, Table, column_names, used_width

_SAMPLED_COLUMNS = 100
_MOST_ODD_CELLS = 2_000_000
_SHARES = 2  # of a block, which Arrow parses side by side


def read_expression(table: Table, options: CohortOptions) -> ExpressionTable:
    head = list(islice(table.rows(), HEAD_ROWS))
    width = max(map(used_width, head), default=0)
    # Titles and comments fill a cell or two, and a header nearly all.
    full = (row for row in head if used_width(row) > 1 and sum(map(bool, row)) >= 0.8 * (width - 1))
    header = next(full, None)
    if header is None or header is head[-1]:
        raise InputError(f"{table.name!r} has no header with rows of values below it.")
    body = head[head.index(header) + 1 :]
    return read_body(table.below(header), column_names(header, body), options, body)


def read_body(
    table: Table, names: list[str], options: CohortOptions, head: list[list[str]] | None = None
) -> ExpressionTable:
    """`table` starts at the first row of values, and `head` is its first rows."""
    check_shape(table.name, table.most_rows, len(names))
    head = list(islice(table.rows(), HEAD_ROWS)) if head is None else head
    cells = (cell for row in head for cell in row[1:_SAMPLED_COLUMNS])
    parser = CellParser(
        number_style(cells, table.delimiter, options.decimal, table.name), options.unknown
    )
    named = set(map(fold_text, options.columns))
    text = {
        *label_columns(len(names)),
        *(k for k, name in enumerate(names) if name.casefold() in named),
    }
    if head:  # The last row of the head, since a table may open with some rows of text.
        text.update(parser.parse(head[-1][: len(names)])[1][:1000])
    reader = _Reader(table.name, names, sorted(text), parser, table.most_rows)
    if isinstance(table, Delimited):
        width = max(len(names), len(head[0]) if head else 0)
        for block in table.blocks(_SHARES * _share(width)):
            if not reader.add_block(block, table.delimiter, width):
                reader.add_rows(table.rows(io.StringIO(block)))
    else:
        reader.add_rows(table.rows())
    return ExpressionTable(
        table.name, names, reader.values[: reader.rows], reader.text, parser, reader.odd
    )


def _share(width: int) -> int:
    """In characters. Arrow pays for each column in each share, so a wide table gets large ones."""
    return min(max(1 << 22, 2000 * width), 1 << 26)


class _Reader:
    def __init__(
        self, file: str, names: list[str], text: list[int], parser: CellParser, most: int
    ) -> None:
        self.file, self.names, self.parser, self.rows = file, names, parser, 0
        self.values = np.empty((most, len(names)), order="F")
        self.text: dict[int, list[str]] = {column: [] for column in text}
        self.odd: dict[tuple[int, int], str] = {}
        self._numeric = np.setdiff1d(np.arange(len(names)), text)

    def add_block(self, block: str, delimiter: str, width: int) -> bool:
        """The quick way, for rows that are all regular. False if these are not."""
        import pyarrow as pa  # Slow to import.
        from pyarrow import csv

        if " " in block and (' "' in block or (delimiter == " " and "  " in block)):
            return False
        types = [pa.float64()] * len(self.names) + [pa.null()] * (width - len(self.names))
        for column in self.text:
            types[column] = pa.string()
        data, names = block.encode(), list(map(str, range(width)))
        try:
            read = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(column_names=names, block_size=len(data) // _SHARES + 40 * width),
                csv.ParseOptions(delimiter=delimiter),
                csv.ConvertOptions(
                    column_types=dict(zip(names, types, strict=True)),
                    null_values=list(self.parser.usual_unknowns),
                    decimal_point=self.parser.style.decimal,
                ),
            )
        except pa.ArrowInvalid:
            return False
        labels = {
            column: [cell.strip() for cell in read[column].to_numpy()] for column in self.text
        }
        if "" in labels[0] and not all(map(any, zip(*labels.values(), strict=True))):
            return False  # There may be an empty row.
        for column, cells in labels.items():
            self.text[column] += cells
        room, first = self._room(len(read)), 0
        for batch in read.select(self._numeric.tolist()).to_batches() if len(self._numeric) else ():
            numbers = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
            room.T[self._numeric, first : first + len(numbers)] = numbers.T
            first += len(numbers)
        return True

    def add_rows(self, rows: Iterable[list[str]]) -> None:
        width = len(self.names)
        for row in rows:
            # A lost cell may have shifted the rest to other patients. A footnote has no numbers.
            if len(row) < width and not any(c.lstrip('"- ')[:1].isdigit() for c in row[1:]):
                continue
            if len(row) < width or used_width(row) > width:
                raise InputError(
                    f"In {self.file!r} the row of {examples(row[:1])} has {len(row):,} cells, not "
                    f"{width:,}. Is the file damaged, or its download incomplete?"
                )
            cells = row[:width]
            for column, labels in self.text.items():
                labels.append(cells[column])
                cells[column] = ""
            place = self.rows
            self._room(1)[0], bad = self.parser.parse(cells)
            self.odd |= {(place, column): cells[column] for column in bad}
            if len(self.odd) > _MOST_ODD_CELLS:
                raise InputError(
                    f"{self.file!r} is mostly text, such as {examples(self.odd.values(), 3)}."
                )

    def _room(self, count: int) -> Floats:
        self.rows += count
        return self.values[self.rows - count : self.rows]


def from_frame(file: str, frame: pd.DataFrame, options: CohortOptions) -> ExpressionTable:
    check_shape(file, *frame.shape)
    frame = labelled(frame)
    numeric = np.array([dtype.kind in "fiu" for dtype in frame.dtypes], np.bool_)
    values = np.empty(frame.shape, order="F")
    for columns in np.array_split(np.flatnonzero(numeric), frame.size // 10_000_000 + 1):
        values[:, columns] = frame.iloc[:, columns].to_numpy(np.float64, na_value=np.nan)
    places = {*label_columns(frame.shape[1]), *np.flatnonzero(~numeric).tolist()}
    text = {column: column_text(frame.iloc[:, column]) for column in sorted(places)}
    parser = CellParser(NumberStyle(), options.unknown)
    return ExpressionTable(
        file, [str(name).strip() for name in frame.columns], values, text, parser
    )


def from_array(
    file: str,
    values: Floats,
    rows: Iterable[object],
    columns: Iterable[object],
    options: CohortOptions,
) -> ExpressionTable:
    names, parser = (
        ["", *(str(name).strip() for name in columns)],
        CellParser(NumberStyle(), options.unknown),
    )
    return ExpressionTable(file, names, values, {0: [str(name).strip() for name in rows]}, parser)


def with_genes_in_rows(table: ExpressionTable, annotations: int = 0) -> ExpressionTable:
    """For formats that fix the layout. The first `annotations` columns describe the genes."""
    return replace(table, names=[""] * annotations + table.names[annotations:], genes_in="rows")
