"""Numbers and gene names as journals typeset them, and as R prints them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from sigaudit.cohort.values import UNKNOWN_WORDS, parse_number
from sigaudit.messages import InputError, fold_text
from sigaudit.readers.numbers import NumberStyle, number_style

FOOTNOTE_MARKS = "*†‡§¶#ᵃᵇᶜᵈᵉ¹²³"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d"
_PLAIN = str.maketrans(
    dict.fromkeys(_DASHES, "-")
    | dict.fromkeys("\xa0\u2009\u202f", " ")
    | dict.fromkeys("\u200b\ufeff", "")
    | dict(zip("\uff08\uff09\uff0b\uff1d\u2217\u22c5\u2715", "()+=*·×", strict=True))
)
_SUPERSCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_RAISED_POINT = re.compile(r"(?<![\w.])(\d+)·(?=\d+(?![\w.]))", re.ASCII)  # The Lancet's 0·45
_POWER_OF_TEN = re.compile(r"(?<=\d) ?[×x*] ?10(?:\^\(([+-]?\d+)\)|\^([+-]?\d+)|([⁻⁺]?[⁰¹²³⁴-⁹]+))")
_FLATTENED_POWER = re.compile(r"(?<=\d) ?[×x] ?10(?=-\d)")  # 2 × 10-3, its superscript lost
_ESTIMATE = re.compile(
    rf"""(?P<number> [+-]?\ ?(?:\d+[.,]?\d*|[.,]\d+) (?:[eE][+-]?\d+)? )
    \ ?(?:[{FOOTNOTE_MARKS}]+|[a-d])?
    \s*(?: [(\[].*\d.*[)\]] | ±\ ?[\d.,]+ )?  # an interval or a standard error
    \ ?[{FOOTNOTE_MARKS}]*""",
    re.VERBOSE | re.ASCII,
)
_CONSTANT_TERMS = frozenset(
    {"(intercept)", "intercept", "(constant)", "constant", "const", "_cons"}
)


def plain_text(text: str) -> str:
    """With typographic signs as a keyboard has them, and powers of ten as in 1.2e-3."""
    text = _RAISED_POINT.sub(r"\1.", text.translate(_PLAIN))
    return _POWER_OF_TEN.sub(
        lambda power: "e" + "".join(power.groups("")).translate(_SUPERSCRIPTS), text
    ).strip()


def gene_name(cell: str) -> str:
    """Without footnote marks, or the backticks that R puts round a name with a hyphen."""
    return plain_text(cell).rstrip(FOOTNOTE_MARKS + ": ").strip("`'\"")


def is_constant_term(name: str) -> bool:
    return fold_text(name) in _CONSTANT_TERMS


def is_missing(cell: str) -> bool:
    return fold_text(plain_text(cell)) in UNKNOWN_WORDS


def number_text(cell: str) -> str | None:
    """The number in a cell such as '1.65 (1.10-2.04)*'. A bound such as '<0.001' is none."""
    match = _ESTIMATE.fullmatch(_FLATTENED_POWER.sub("e", plain_text(cell)))
    return match["number"].replace(" ", "") if match else None


def is_number(cell: str) -> bool:
    return number_text(cell) is not None


@dataclass(frozen=True)
class Printed:
    """A rounded number. `last_digit` is the worth of its last place, such as 0.01 for 1.65."""

    value: float
    last_digit: float


def decimal_style(cells: Iterable[str], delimiter: str, source: str) -> NumberStyle:
    numbers = list(filter(None, map(number_text, cells)))
    try:
        # Even a workbook may hold numbers as text with decimal commas, so the cells always decide.
        return number_style(numbers, delimiter or "\t", None, source)
    except InputError:
        # Its remedy is --decimal, which applies to the cohort's files alone.
        raise InputError(
            f"In {source}, the mark in {max(numbers, key=len)!r} could stand for decimals or for "
            "thousands. Write the numbers with decimal points, and commas or tabs between columns."
        ) from None


def read_number(cell: str, style: NumberStyle) -> Printed | None:
    text = number_text(cell)
    # No weight runs into thousands, so the other mark means that the file mixes its styles.
    if text is None or {".", ","} & set(text) - {style.decimal}:
        return None
    plain = style.plain(text)
    value = parse_number(plain)
    if value is None:
        return None
    return Printed(value, float(f"1e{Decimal(plain).as_tuple().exponent}"))
