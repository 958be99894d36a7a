"""Cells as numbers, with decimal commas and thousands separators."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from sigaudit.cohort.values import UNKNOWN_WORDS, parse_number
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, fold_text, mention

_MARKED = re.compile(r"[+−-]?\d*[.,][\d.,]*\d([eE][+-]?\d+)?")
_DOTTED_DATE = re.compile(r"\d+\.\d\d?\.\d")
_OTHER = {".": ",", ",": "."}


@dataclass(frozen=True)
class NumberStyle:
    decimal: str = "."

    def plain(self, cell: str) -> str:
        """A number in this style as Python writes it. Any other text is returned as it is."""
        thousands = _OTHER[self.decimal]
        grouped = rf"[+−-]?[1-9]\d{{0,2}}([{thousands} \xa0\u202f']\d{{3}})+([{self.decimal}]\d+)?"
        digits = cell.strip()
        if re.fullmatch(grouped, digits):
            digits = re.sub(rf"[{thousands} \xa0\u202f']", "", digits)
        digits = digits.replace(self.decimal, ".")
        return cell if parse_number(digits) is None else digits


def number_style(cells: Iterable[str], delimiter: str, given: str | None, file: str) -> NumberStyle:
    """The decimal mark that the cells agree on. 1,234 alone could be read either way."""
    if given is not None or not delimiter:
        return NumberStyle(given if given and delimiter else ".")
    marked = {
        cell.strip()
        for cell in cells
        if _MARKED.fullmatch(cell.strip()) and not _DOTTED_DATE.match(cell)
    }
    point, comma = NumberStyle("."), NumberStyle(",")
    needs_comma = any(parse_number(point.plain(cell)) is None for cell in marked)
    needs_point = any(
        "." in cell and parse_number(cell) is not None and comma.plain(cell) == cell.strip()
        for cell in marked
    ) or any(parse_number(comma.plain(cell)) is None for cell in marked)
    if needs_point or not marked:
        return point
    if needs_comma:
        return comma
    # Semicolons come from places that write decimal commas, and the other separators do not.
    usual = comma if delimiter == ";" else point
    doubtful = sorted(cell for cell in marked if _OTHER[usual.decimal] in cell)
    if doubtful:
        raise InputError(
            f"In {file!r}, {doubtful[0]!r} could be {point.plain(doubtful[0])} or "
            f"{comma.plain(doubtful[0])}. Give the decimal mark with {mention('decimal')}.",
            choices=(".", ","),
        )
    return usual


class CellParser:
    """Many cells at once, as numbers. What is unknown becomes NaN."""

    def __init__(self, style: NumberStyle, unknown: Sequence[str]) -> None:
        self.style = style
        self._unknown = UNKNOWN_WORDS | set(map(fold_text, unknown))
        usual = (f(word) for word in self._unknown for f in (str.lower, str.upper, str.title))
        self.usual_unknowns = dict.fromkeys((*usual, "NaN", *unknown), "nan")
        codes = (parse_number(style.plain(word)) for word in unknown)
        self.unknown_numbers = [code for code in codes if code is not None]

    def parse(self, cells: Sequence[str]) -> tuple[Floats, list[int]]:
        """The numbers, and the places of the cells that are neither numbers nor unknown."""
        joined = "\n".join([self.usual_unknowns.get(cell, cell) for cell in cells])
        if joined.isascii() and "_" not in joined and _OTHER[self.style.decimal] not in joined:
            with suppress(ValueError):
                plain = joined.replace(self.style.decimal, ".").split("\n")
                return np.array(plain, np.float64).reshape(len(cells)), []
        numbers = [
            math.nan if fold_text(cell) in self._unknown else parse_number(self.style.plain(cell))
            for cell in cells
        ]
        return np.array(numbers, np.float64), [k for k, n in enumerate(numbers) if n is None]
