"""Dates, in the one order of day and month that all of them allow."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date

import numpy as np

from sigaudit.cohort.values import parse_number
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, mention

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"[ t]\d\d?:\d\d.*")
_PART = re.compile(r"[a-z]+|\d+")
_PACKED = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_ORDERS = ("day-first", "month-first")


def are_dates(cells: Iterable[str | None]) -> bool:
    return any(cell and (parse_number(cell) is None or _PACKED.fullmatch(cell)) for cell in cells)


def days_of(columns: Mapping[str, Sequence[str | None]], order: str | None) -> list[Floats]:
    """Each column as days. Columns of plain numbers, such as ages, are kept as they are."""
    cells = {cell: name for name, column in columns.items() for cell in column if cell is not None}
    if not are_dates(cells):
        if packed := next((cell for cell in cells if len(cell) == 6 and cell.isdigit()), None):
            raise InputError(
                f"In {cells[packed]!r}, {packed!r} is not a clear date. Write dates as 2010-04-03."
            )
        return [
            np.array([parse_number(c or "") for c in column], np.float64)
            for column in columns.values()
        ]
    readings = [
        {cell: _day(cell, one) for cell in cells} for one in ([order] if order else _ORDERS)
    ]
    whole = [reading for reading in readings if None not in reading.values()]
    if not whole:
        best = min(readings, key=lambda reading: list(reading.values()).count(None))
        cell = next(cell for cell, day in best.items() if day is None)
        raise InputError(
            f"In {cells[cell]!r}, {cell!r} is not a date in the same form as the others. If it "
            f"means unknown, say so with {mention('unknown')}."
        )
    doubtful = [cell for cell in cells if whole[0][cell] != whole[-1][cell]]
    short = [cell for cell in cells if re.fullmatch(r"\d\d\W+\d\d?\W+\d\d", cell)]
    # Two-digit years could also come first, unless the last number is too large for a day.
    if not order and short and all(1 <= int(cell[-2:]) <= 31 for cell in short):
        doubtful += short
    if doubtful:
        raise InputError(
            f"In {cells[doubtful[0]]!r}, {doubtful[0]!r} could be more than one date. Say which "
            f"with {mention('dates', 'day-first')} or {mention('dates', 'month-first')}, or write "
            "dates as 2010-04-03.",
            choices=("day-first", "month-first"),
        )
    return [
        np.array([math.nan if cell is None else whole[0][cell] for cell in column], np.float64)
        for column in columns.values()
    ]


def _day(cell: str, order: str) -> int | None:
    text = _CLOCK.sub("", cell.casefold())
    packed = _PACKED.fullmatch(text)
    parts = list(packed.groups()) if packed else _PART.findall(text)
    parts = [part for part in parts if part not in ("st", "nd", "rd", "th")]
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdigit():
        year, month, day = parts
    elif parts[0].isalpha() or (order == "month-first" and parts[1].isdigit()):
        month, day, year = parts
    else:
        day, month, year = parts
    with suppress(ValueError, OverflowError):
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        century = {2: 1900 if int(year) >= 69 else 2000, 4: 0}.get(len(year))  # as POSIX has it
        return None if century is None else date(century + int(year), number, int(day)).toordinal()
    return None
