"""Delimited text, however it was saved."""

import csv
import gzip
import hashlib
import io
import re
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
_ID_NAME = re.compile(r"(id|gene|sample|patient|probe|symbol|name|barcode|ref)s?$", re.I)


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
        """Every row that holds anything, with its cells trimmed."""
        reader = csv.reader(
            stream or self.text.open(), delimiter=self.delimiter, skipinitialspace=True
        )
        try:
            for row in reader:
                if any(cells := [cell.strip() for cell in row]):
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
    names_ids = _ID_NAME.search(header[0]) and numbers and first != second
    if not header[0] or (names_ids and not all(cell.isdigit() for cell in first)):
        return [*header, ""]
    return ["", *header]


def is_row_counter(name: str, cells: list[str]) -> bool:
    """The unnamed column of row numbers that R and pandas write."""
    unnamed = name in ("", "X", "index", "Unnamed: 0")
    return unnamed and any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))
