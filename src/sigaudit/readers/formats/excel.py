"""Excel and OpenDocument workbooks."""

import re
import warnings
import zipfile
from functools import cache, partial
from pathlib import Path

from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.frames import cell_text
from sigaudit.readers.limits import check_memory, check_shape, check_unpacked
from sigaudit.readers.numbers import NumberStyle
from sigaudit.readers.parts import Contents, table_part, unreadable
from sigaudit.readers.tables import Sheet
from sigaudit.readers.text import input_file

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_BYTES_A_CELL = 150  # Each is a Python number, and then a text.
_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def open_workbook(path: Path, options: CohortOptions) -> Contents | None:
    """None if it is no workbook: many programs write plain text under the name .xls."""
    from python_calamine import CalamineWorkbook

    file = input_file(path)
    with path.open("rb") as stream:
        start = stream.read(4)
    if not start.startswith((b"PK", _OLD_WORKBOOK)):
        return None
    with unreadable(path.name, "a workbook"), warnings.catch_warnings(action="ignore"):
        if start != _OLD_WORKBOOK:
            _check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
    style = NumberStyle(options.decimal or ".")

    def text(value: object) -> str:
        typed = isinstance(value, str) and style.decimal == ","
        return style.plain(str(value)).strip() if typed else cell_text(value)

    @cache
    def table(name: str) -> Sheet:
        check_shape(path.name, sheets[name].height, sheets[name].width, _BYTES_A_CELL)
        with unreadable(path.name, "a workbook"):
            return Sheet(path.name, [list(map(text, row)) for row in sheets[name].to_python()])

    parts = [
        table_part(name, partial(table, name), sheet.height * sheet.width, options)
        for name, sheet in sheets.items()
        if sheet.height > 1 and sheet.width > 1
    ]
    return Contents(path.name, file, parts)


def _check_size(path: Path) -> None:
    """A sheet is held as a full rectangle, so one stray cell far away can take all memory."""
    with zipfile.ZipFile(path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        check_unpacked(path.name, size)
        check_memory(f"{path.name!r} unpacks to {size / 1e9:.1f} GB", size)
        for name in archive.namelist():
            with archive.open(name) as stream:
                extent = _EXTENT.search(stream.read(2048))
            if extent:
                columns = sum((letter - 64) * 26**k for k, letter in enumerate(extent[1][::-1]))
                check_shape(path.name, int(extent[2]), columns, _BYTES_A_CELL)
