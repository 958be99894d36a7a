"""Rows of text cells, from a delimited file or a worksheet, and what their header says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol, Self

HEAD_ROWS = 40
ID_NAME = re.compile(r"(id|gene|sample|patient|probe|symbol|name|barcode|ref)s?$", re.I)


class Table(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def delimiter(self) -> str:
        """Empty if the numbers were stored as numbers, and so have decimal points."""
        ...

    @property
    def most_rows(self) -> int: ...

    def rows(self) -> Iterator[list[str]]:
        """Every row that holds anything, with its cells trimmed."""
        ...

    def below(self, header: list[str]) -> Self: ...


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: list[list[str]]
    delimiter: str = ""

    @property
    def most_rows(self) -> int:
        return len(self.cells)

    def rows(self) -> Iterator[list[str]]:
        return filter(any, self.cells)

    def below(self, header: list[str]) -> Self:
        return replace(self, cells=self.cells[self.cells.index(header) + 1 :])


def used_width(row: list[str]) -> int:
    """The cells up to the last that holds anything."""
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width


def column_names(header: list[str], body: list[list[str]]) -> list[str]:
    """A name, perhaps empty, for every column. R's header leaves out the column of row names."""
    widths = [used_width(row) for row in body]
    widest = max(widths, default=0)
    if widest != len(header) + 1 or 2 * widths.count(widest) <= len(widths):
        return header[: max(used_width(header), widest)]
    # If the first name is that of ids, but the second column holds none, the last one is unnamed.
    first, second = ([row[place] for row in body if len(row) > 1] for place in (0, 1))
    numbers = 2 * sum(cell.lstrip("-")[:1].isdigit() for cell in second) > len(second)
    names_ids = ID_NAME.search(header[0]) and numbers and first != second
    if not header[0] or (names_ids and not all(cell.isdigit() for cell in first)):
        return [*header, ""]
    return ["", *header]


def is_row_counter(name: str, cells: list[str]) -> bool:
    """The unnamed column of row numbers that R and pandas write."""
    unnamed = name in ("", "X", "index", "Unnamed: 0")
    return unnamed and any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))
