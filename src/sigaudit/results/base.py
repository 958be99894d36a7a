"""What every part of a result is built from."""

import math
from typing import Any, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Discriminator, field_validator, model_validator

# Almost any statistic is undefined for some cohort. Strict JSON has no NaN, so it is then None.
Number: TypeAlias = float | None
Numbers: TypeAlias = tuple[float | None, ...]


def nan_if_none(value: float | None) -> float:
    """NaN fails every comparison, as a value that could not be computed should."""
    return math.nan if value is None else value


def storable(value: Any) -> Any:
    """A value as strict JSON holds it: built-in numbers, with None for NaN and infinity."""
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, list | tuple):
        # No call for each item: a column can have half a million.
        return [None if isinstance(x, float) and not math.isfinite(x) else x for x in value]
    if isinstance(value, dict):
        return {key: _storable_scalar(item) for key, item in value.items()}
    return _storable_scalar(value)


def _storable_scalar(value: Any) -> Any:
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


class Part(BaseModel):
    """A part of a result. A field with a default is left out of the file unless it was given.

    Fields are stored in the order of their declaration, starting with the last base class.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _make_storable(cls, value: Any) -> Any:
        return storable(value)

    def to_dict(self) -> dict[str, Any]:
        """This part as it stands in `results.json`."""
        return self.model_dump(mode="json", exclude_unset=True)


class Table(Part):
    """A long table. It is stored by column, which is far smaller and faster than by row."""

    @model_validator(mode="after")
    def _columns_are_equally_long(self) -> Self:
        require_equal_lengths({name: len(column) for name, column in self})
        return self


def require_equal_lengths(lengths: dict[str, int]) -> None:
    first, rows = next(iter(lengths.items()))
    for name, length in lengths.items():
        if length != rows:
            raise ValueError(f"the column {name!r} has {length:,} rows, but {first!r} has {rows:,}")


def full_if_it_has(*fields: str) -> Discriminator:
    """Chooses between the tags "full" and "brief", so that an error speaks of only one form."""

    def form(value: object) -> str:
        given = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        return "full" if any(field in given for field in fields) else "brief"

    return Discriminator(form)
