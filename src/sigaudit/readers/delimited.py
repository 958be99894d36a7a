"""Delimited text, however it was saved."""

import csv
import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import charset_normalizer
import clevercsv

from sigaudit.cohort.provenance import InputFile
from sigaudit.messages import InputError
from sigaudit.storage import read_bytes

HEAD_ROWS = 40
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_DELIMITERS = [",", "\t", ";", "|", " "]
_SNIFFED_CHARACTERS = 1000


@dataclass(frozen=True)
class TextFile:
    file: InputFile
    data: bytes
    encoding: str

    @property
    def name(self) -> str:
        return self.file.path.name

    def open(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding)


def open_text(path: Path) -> TextFile:
    data = read_bytes(path)
    file = InputFile(path.resolve(), hashlib.sha256(data).hexdigest())
    try:
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path.name!r} is a damaged or incomplete gzip file: {error}.") from None
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path.name!r} is not a text file. Save it as CSV or TSV.")
    return TextFile(file, data, "utf_8_sig" if match.encoding == "utf_8" else match.encoding)


@dataclass(frozen=True)
class Table:
    text: TextFile
    delimiter: str

    @property
    def name(self) -> str:
        return self.text.name

    def rows(self, stream: TextIO | None = None) -> Iterator[list[str]]:
        """Every row, its cells trimmed and the empty ones at its end left off."""
        reader = csv.reader(
            stream or self.text.open(), delimiter=self.delimiter, skipinitialspace=True
        )
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                while cells and not cells[-1]:
                    cells.pop()
                yield cells
        except csv.Error as error:
            raise InputError(f"{self.name!r}, line {reader.line_num}: {error}.") from None


def open_table(path: Path) -> Table:
    text = open_text(path)
    lines = [line.rstrip("\n") for line in islice(filter(str.strip, text.open()), HEAD_ROWS)]
    if not lines:
        raise InputError(f"{text.name!r} is empty.")
    starts = [line[:_SNIFFED_CHARACTERS] for line in lines]
    sample = "\n".join(start + '"' * (start.count('"') % 2) for start in starts)
    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=_DELIMITERS)
    except clevercsv.Error as error:
        raise InputError(f"{text.name!r} is not a table: {error}.") from None
    if dialect is None or not dialect.delimiter:
        raise InputError(f"{text.name!r} is not a table: no comma, tab or semicolon divides it.")
    return Table(text, dialect.delimiter)


def column_names(header: list[str], body: list[list[str]]) -> list[str]:
    """A name, perhaps empty, for every column. R leaves the row names' column out of its header."""
    widths = [len(row) for row in body if row]
    if widths and max(widths) == len(header) + 1 and 2 * widths.count(max(widths)) > len(widths):
        return ["", *header] if header[0] else [*header, ""]
    return header


def is_row_counter(name: str, cells: list[str]) -> bool:
    """The unnamed column of row numbers that R and pandas write."""
    unnamed = name in ("", "X", "index", "Unnamed: 0")
    return unnamed and any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))
