"""GEO's series matrix: the samples' characteristics, and then the expression table."""

import re
from collections import deque
from itertools import takewhile

from sigaudit.messages import InputError, counted
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable
from sigaudit.readers.delimited import Delimited
from sigaudit.readers.expression import ExpressionTable
from sigaudit.readers.matrices import read_body, with_genes_in_rows
from sigaudit.readers.parts import Contents, Part
from sigaudit.readers.tables import used_width
from sigaudit.readers.text import TextFile

_BEGIN, _END = "!series_matrix_table_begin", "!series_matrix_table_end"
_FIELDS = ("geo_accession", "title", "source_name_ch1")


def open_series_matrix(text: TextFile, options: CohortOptions) -> Contents:
    whole = Delimited(text, "\t")
    # Only these lines are parsed: a summary may hold stray quotes, and be longer than csv allows.
    preamble = list(takewhile(lambda line: not line.startswith(_BEGIN), whole.lines()))
    wanted = tuple(f"!Sample_{name}" for name in (*_FIELDS, "characteristics"))
    fields = [next(whole.rows([line])) for line in preamble if line.startswith(wanted)]
    clinical = _characteristics(text.name, fields)
    table = Delimited(text, "\t", len(preamble) + 1)
    rows = table.rows()
    header, first = next(rows, None), next(rows, None)

    def expression() -> ExpressionTable:
        assert header is not None
        if not deque(filter(str.strip, table.lines()), 1)[0].startswith(_END):
            raise InputError(f"{text.name!r} stops before the end of its table. Download it again.")
        return with_genes_in_rows(
            read_body(table.below(header), header[: used_width(header)], options)
        )

    has_values = first is not None and first[0] != _END
    lacks = (
        f"describes {counted(len(clinical.rows), 'sample')}, but its expression table is "
        f"empty, as is "
        "usual for sequencing. Download the expression from the series' supplementary files, and "
        "name that file first and this one second."
    )
    if first is None:
        lacks = "stops before its expression table. Download it again."
    part = Part(text.name, expression if has_values else None, lambda: clinical)
    return Contents(text.name, text, [part], lacks)


def _characteristics(file: str, fields: list[list[str]]) -> ClinicalTable:
    """A sample that lacks a characteristic has its later ones moved up, so keys go by cell."""
    ids = next((row[1 : used_width(row)] for row in fields if row[0].endswith(_FIELDS[0])), None)
    if not ids:
        raise InputError(f"{file!r} lists no samples. Download it again.")
    columns: dict[str, list[str]] = {_FIELDS[0]: ids}
    spelling: dict[str, str] = {}
    for number, (label, *cells) in enumerate(fields):
        label = label.removeprefix("!Sample_")
        if label == _FIELDS[0]:
            continue
        if used_width(cells) > len(ids) or (len(cells) < len(ids) and label in _FIELDS):
            raise InputError(f"In {file!r}, the line {label} does not have a cell for each sample.")
        for sample, cell in enumerate(cells[: len(ids)]):
            for key, value in (
                [(label, cell)] if label in _FIELDS else _pairs(cell, f"{label} {number}")
            ):
                key += " (channel 2)" * label.endswith("ch2")
                column = columns.setdefault(
                    spelling.setdefault(key.casefold(), key), [""] * len(ids)
                )
                same = column[sample] in ("", value)
                column[sample] = value if same else f"{column[sample]}; {value}"
    return ClinicalTable(
        file, "\t", list(columns), list(map(list, zip(*columns.values(), strict=True))), 0
    )


def _pairs(cell: str, unnamed: str) -> list[tuple[str, str]]:
    # Older series put several in one cell, with semicolons between them.
    parts = re.split(r";(?![^(]*\))", cell.rstrip("; "))
    parts = parts if all(":" in part for part in parts) else [cell]
    pairs = (re.split(r":(?![^(]*\))", part, maxsplit=1) for part in parts if part.strip())
    return [
        (key.strip(), value[0].strip()) if value else (unnamed, key.strip())
        for key, *value in pairs
    ]
