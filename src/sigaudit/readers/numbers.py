"""Decimal commas and thousands separators."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sigaudit.cohort.values import parse_number
from sigaudit.messages import InputError

_MARKED = re.compile(r"[+−-]?\d*[.,][\d.,]*\d([eE][+-]?\d+)?")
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
    if given is not None:
        return NumberStyle(given)
    marked = {cell.strip() for cell in cells if _MARKED.fullmatch(cell.strip())}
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
            f"{comma.plain(doubtful[0])}. Give the decimal mark with --decimal."
        )
    return usual
