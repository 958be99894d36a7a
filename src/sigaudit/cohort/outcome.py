"""One right-censored time a patient."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from sigaudit.cohort.status import event_meanings, names_the_opposite
from sigaudit.cohort.values import as_cells, finite_vector, frozen
from sigaudit.kernels import tolerances
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.risk_sets import RiskSets, group_by_event_time
from sigaudit.messages import InputError, counted

Ties: TypeAlias = Literal["efron", "breslow"]


@dataclass(frozen=True, eq=False)
class Outcome:
    """Build one with `Outcome.checked`; the plain constructor trusts its arguments."""

    time: Floats
    event: Flags

    def __post_init__(self) -> None:
        frozen(self.time)
        frozen(self.event)

    @classmethod
    def checked(cls, time: ArrayLike, event: ArrayLike) -> Self:
        times = finite_vector(time, "time")
        if len(times) == 0:
            raise InputError("There are no patients.")
        if times.min() < 0:
            raise InputError(f"time is negative in row {np.argmax(times < 0) + 1}.")
        events = _event_flags(event)
        if len(events) != len(times):
            raise InputError(f"There are {len(times):,} times but {len(events):,} status values.")
        return cls(_tie_near_times(times), events)

    def __len__(self) -> int:
        return len(self.time)

    @property
    def events(self) -> int:
        return int(np.count_nonzero(self.event))

    def take(self, rows: Ints) -> Self:
        return type(self)(self.time[rows], self.event[rows])

    def require_events(self, needed: int = 1, purpose: str = "this analysis") -> None:
        if self.events < needed:
            found = counted(self.events, "event") if self.events else "no events"
            raise InputError(
                f"The {len(self):,} patients have {found}, and {purpose} needs at least {needed}."
            )

    def risk_sets(self, ties: Ties = "efron", strata: Ints | None = None) -> RiskSets:
        if ties not in get_args(Ties):
            raise InputError(f"ties must be 'efron' or 'breslow', not {ties!r}.")
        stratum = np.zeros(len(self), np.int64) if strata is None else strata
        rows = np.lexsort((self.event, -self.time, stratum))
        return RiskSets(*group_by_event_time(rows, self.time, self.event, stratum), ties == "efron")


def _event_flags(event: ArrayLike) -> Flags:
    values, name = np.asarray(event).ravel(), str(getattr(event, "name", None) or "event")
    plain = values.dtype.kind in "biuf" and ((values == 0) | (values == 1)).all()
    if plain and not names_the_opposite(name):
        return values.astype(np.bool_)
    cells = as_cells(values)
    if None in cells:
        raise InputError(f"event is missing in row {cells.index(None) + 1}.")
    known = [str(cell) for cell in cells]
    meanings = event_meanings(known, name)
    return np.array([meanings[cell] for cell in known], np.bool_)


def _tie_near_times(time: Floats) -> Floats:
    """Times that differ only by rounding, such as 0.3 and 0.1 + 0.2, all become the smallest."""
    distinct, position = np.unique(time, return_inverse=True)
    apart = np.diff(distinct) > tolerances.TIME_TIE * max(1.0, float(distinct.mean()))
    starts = np.concatenate(([True], apart))
    tied: Floats = distinct[starts][np.cumsum(starts)[position] - 1]
    return tied
