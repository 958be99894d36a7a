"""One right-censored time a patient."""

from dataclasses import dataclass
from typing import Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from sigaudit.cohort.groups import Groups
from sigaudit.cohort.status import event_meanings, names_the_opposite
from sigaudit.cohort.values import as_cells, finite_vector, frozen
from sigaudit.kernels import tolerances
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.risk_sets import RiskSets, group_by_event_time
from sigaudit.messages import InputError, RebuildError, counted
from sigaudit.options.base import Ties as Ties

MOST_GROUPS = 200


@dataclass(frozen=True, eq=False)
class Outcome:
    """Build one with `Outcome.checked`; the plain constructor trusts its arguments.

    Patients are compared only within their `group`, a position in `group_names`.
    """

    time: Floats
    event: Flags
    group: Ints | None = None
    group_names: tuple[str, ...] = ()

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
        group = None if self.group is None else self.group[rows]
        return type(self)(self.time[rows], self.event[rows], group, self.group_names)

    def grouped(self, labels: ArrayLike) -> Self:
        groups = Groups.from_labels(labels)
        names = tuple(name for name in groups.names if name is not None)
        if None in groups.names or len(groups.codes) != len(self):
            raise InputError(f"group needs one known value for each of the {len(self):,} patients.")
        if len(names) > min(MOST_GROUPS, len(self) / 4):
            raise InputError(
                f"There are {len(names):,} groups among {len(self):,} patients, which is "
                f"too many to be sites or cohorts."
            )
        return type(self)(self.time, self.event, groups.codes, names)

    @property
    def group_labels(self) -> list[str] | None:
        return None if self.group is None else [self.group_names[code] for code in self.group]

    def by_group(self) -> list[Ints]:
        """The rows of each group. Without groups, everyone is in one."""
        if self.group is None:
            return [np.arange(len(self))]
        return [np.flatnonzero(self.group == code) for code in np.unique(self.group)]

    def within_groups(self, values: Floats) -> Floats:
        """Less each group's mean, since differences between groups explain nothing."""
        centred = values.copy()
        for rows in [] if self.group is None else self.by_group():
            centred[rows] -= values[rows].mean(axis=0)
        return centred

    def require_events(self, needed: int = 1, purpose: str = "this analysis") -> None:
        if self.events < needed:
            found = counted(self.events, "event") if self.events else "no events"
            raise RebuildError(
                f"The {len(self):,} patients have {found}, and {purpose} needs at least {needed}."
            )

    def risk_sets(self, ties: Ties = "efron", strata: Ints | None = None) -> RiskSets:
        if ties not in get_args(Ties):
            raise InputError(f"ties must be 'efron' or 'breslow', not {ties!r}.")
        strata = self.group if strata is None else strata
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
