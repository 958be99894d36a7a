"""One clinical variable: numbers, or levels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from sigaudit.cohort.values import as_cells, frozen, parse_number
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError, examples, fold_text, mention

_PREFIX = re.compile(r"^(stage|grade)[ _]+")
_STAGING_X = re.compile(r"([cp]?[tnmgr]|)x")
_SUBSTAGE = re.compile(r"\d[a-d]\d?")


@dataclass(frozen=True, eq=False)
class Covariate:
    """`values` are the numbers themselves, or positions in `levels`. NaN is missing."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        frozen(self.values)

    def take(self, rows: Ints) -> Self:
        return replace(self, values=self.values[rows])

    def to_array(self) -> "Floats | pd.Categorical[str]":
        if self.levels is None:
            return self.values.copy()
        codes = np.nan_to_num(self.values, nan=-1).astype(np.int64)
        return pd.Categorical.from_codes(codes, pd.Index(self.levels))


def level_key(label: str) -> str:
    """What makes 'Stage IIA', 'stage iia' and 'IIA ' one level, and '1' and '1.0' another."""
    key = _PREFIX.sub("", fold_text(label))
    number = parse_number(key)
    return key if number is None else f"{number:.15g}"


def covariate_from_series(name: str, column: "pd.Series[float]") -> Covariate:
    if pd.api.types.is_numeric_dtype(column.dtype):
        values = np.array(column.to_numpy(dtype=np.float64, na_value=np.nan), np.float64)
        if np.isinf(values).any():
            raise InputError(f"The covariate {name!r} has an infinite value.")
        return Covariate(name, values)
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    return covariate_from_cells(name, as_cells(column), categorical=declared)


def covariate_from_cells(name: str, cells: Sequence[str | None], *, categorical: bool) -> Covariate:
    """Numbers if every known cell is one; levels if few are, or if `categorical` says so."""
    counts = Counter(cell for cell in cells if cell is not None)
    for cell in unassessable(list(counts)):
        del counts[cell]
    numbers = {cell: parse_number(cell) for cell in counts}
    text = sorted(cell for cell, number in numbers.items() if number is None)
    if not text and not categorical:
        return Covariate(name, np.array([numbers.get(cell or "") for cell in cells], np.float64))

    mostly_numbers = 2 * sum(counts[cell] for cell in text) < counts.total()
    substages = all(_SUBSTAGE.fullmatch(level_key(cell)) for cell in text)
    if mostly_numbers and not substages and not categorical:
        raise InputError(
            f"The covariate {name!r} is mostly numbers, but also holds {examples(text)}. If that "
            f"means unknown, say so with {mention('unknown')}; if these are levels, use "
            f"{mention('categorical')}."
        )
    labels: dict[str, str] = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        labels.setdefault(level_key(cell), cell)
    keys = sorted(labels)
    places = {key: place for place, key in enumerate(keys)}
    codes = {cell: places[level_key(cell)] for cell in counts}
    values = np.array([codes.get(cell or "") for cell in cells], np.float64)
    return Covariate(name, values, tuple(labels[key] for key in keys))


def unassessable(labels: Sequence[str]) -> list[str]:
    """The X of staging, as in 0/1/x or N0/N1/NX, which means 'cannot be assessed'."""
    keys = {label: level_key(label) for label in labels}
    found = []
    for label, key in keys.items():
        if match := _STAGING_X.fullmatch(key):
            others = [other for other in keys.values() if other != key]
            graded = re.compile(match[1] + r"(\d|i|v)")
            if others and all(graded.match(other) for other in others):
                found.append(label)
    return found
