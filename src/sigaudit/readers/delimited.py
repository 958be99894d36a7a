"""Delimited text, however it was saved."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import clevercsv

from sigaudit.messages import InputError
from sigaudit.readers.tables import HEAD_ROWS
from sigaudit.readers.text import TextFile

_DELIMITERS = [",", "\t", ";", "|", " "]
_SNIFFED_CHARACTERS = 400
_MOST_LINES_IN_A_CELL = 20


@dataclass(frozen=True)
class Delimited:
    text: TextFile
    delimiter: str
    skipped_lines: int = 0

    @property
    def name(self) -> str:
        return self.text.name

    @property
    def most_rows(self) -> int:
        return self.text.lines - self.skipped_lines

    def lines(self) -> Iterator[str]:
        with self.text.open() as stream:
            yield from islice(stream, self.skipped_lines, None)

    def blocks(self, characters: int) -> Iterator[str]:
        """Whole rows, about so many characters at a time."""
        with self.text.open() as stream:
            deque(islice(stream, self.skipped_lines), 0)
            while block := stream.read(characters):
                # A quoted cell may hold a line break, which leaves its line with an odd quote.
                block += stream.readline()
                for _ in range(_MOST_LINES_IN_A_CELL):
                    if (
                        block.count('"', block.rfind("\n", 0, -1) + 1) % 2 == 0
                        or block.count('"') % 2 == 0
                    ):
                        break
                    block += stream.readline()
                yield block

    def rows(self, lines: Iterable[str] | None = None) -> Iterator[list[str]]:
        return (row for _, row in self._numbered(self.lines() if lines is None else lines))

    def below(self, header: list[str]) -> Self:
        line = next(line for line, row in self._numbered(self.lines()) if row == header)
        return replace(self, skipped_lines=self.skipped_lines + line)

    def _numbered(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if any(cells := list(map(str.strip, row))):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise InputError(f"{self.name!r} is not a regular table: {error}.") from None


def as_table(text: TextFile) -> Delimited:
    with text.open() as stream:
        lines = [line.rstrip("\n") for line in islice(filter(str.strip, stream), HEAD_ROWS)]
    if not lines:
        raise InputError(f"{text.name!r} is empty.")
    # Comments are prose, whose spaces and commas would outvote a short table's delimiter.
    starts = [line[:_SNIFFED_CHARACTERS] for line in lines if line[0] not in "#!^"] or lines
    sample = "\n".join(start + '"' * (start.count('"') % 2) for start in starts)
    # Spaces divide a table only if nothing else runs through it: clinical cells are full of them.
    throughout = any(
        sum(mark in line for line in starts) > 0.8 * len(starts) for mark in ("\t", ";", ", ")
    )
    try:
        dialect = clevercsv.Detector().detect(
            sample, delimiters=_DELIMITERS[: 4 if throughout else 5]
        )
    except clevercsv.Error as error:
        raise InputError(f"{text.name!r} is not a table: {error}.") from None
    if dialect is None or not dialect.delimiter:
        raise InputError(f"{text.name!r} is not a table: no comma, tab or semicolon divides it.")
    return Delimited(text, dialect.delimiter)
