"""Cells as users write them, and arrays as users pass them."""

import math
import re
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError

# "None" is absent on purpose: it is a real level of a treatment or an invasion.
UNKNOWN_WORDS = frozenset(
    {"", ".", "-", "--", "---", "–", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null"}
    | {"missing", "unknown", "unk", "not available", "not reported", "not evaluated"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]", "[discrepancy]"}
    | {"[not reported]", "'--"}
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])


def frozen(array: ArrayT) -> ArrayT:
    array.flags.writeable = False
    return array


def parse_number(text: str) -> float | None:
    """The number that the whole text spells. Unlike float(), not 'inf', 'nan' or '1_000'."""
    text = text.strip().replace("−", "-")
    number = float(text) if _NUMBER.fullmatch(text) else math.inf
    return number if math.isfinite(number) else None


def as_cells(values: ArrayLike) -> list[str | None]:
    """Any column as trimmed text, with None where the value is unknown."""
    cells = [
        "" if pd.isna(v) else " ".join(str(v).split()) for v in np.asarray(values, object).ravel()
    ]
    unknown = UNKNOWN_WORDS
    if any(cell.startswith("+") and not cell[1:2].isdigit() for cell in cells):
        unknown -= {"-", "–"}  # Beside a plus, as for a receptor, a minus means negative.
    return [None if cell.casefold() in unknown else cell for cell in cells]


def as_floats(values: ArrayLike, name: str) -> Floats:
    """A copy, with NaN for what pandas or a mask marks as missing."""
    try:
        if isinstance(values, pd.DataFrame | pd.Series):
            values = (
                values.to_numpy(na_value=np.nan)
                if values.isna().to_numpy().any()
                else values.to_numpy()
            )
        elif isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        if np.asarray(values).dtype.kind == "M":
            raise TypeError("it holds dates")
        return np.array(values, dtype=np.float64, order="C", ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold only numbers: {error}.") from None


def finite_numbers(values: ArrayLike, name: str, rows: int | None = None) -> Floats:
    """A float copy of an argument that must be complete, and have `rows` rows if given."""
    array = as_floats(values, name)
    if rows is not None and len(array) != rows:
        raise InputError(f"{name} has {len(array):,} rows, but there are {rows:,} patients.")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0][0] + 1
        raise InputError(f"{name} has a missing or infinite value, first in row {row}.")
    return array


def finite_vector(values: ArrayLike, name: str, rows: int | None = None) -> Floats:
    array = finite_numbers(values, name, rows)
    if array.size != len(array):
        raise InputError(f"{name} must be one value a patient, but has shape {array.shape}.")
    return array.ravel()


def finite_columns(values: ArrayLike, name: str, rows: int) -> Floats:
    array = finite_numbers(values, name, rows)
    if array.ndim > 2:
        raise InputError(f"{name} must be patients × columns, but has shape {array.shape}.")
    return array if array.ndim == 2 else array[:, None].copy()
