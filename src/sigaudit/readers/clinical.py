"""The clinical table: its columns by name, and the outcome and covariates in them."""

import difflib
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sigaudit.cohort.covariates import Covariate, covariate_from_cells, unassessable
from sigaudit.cohort.provenance import Note
from sigaudit.cohort.status import event_meanings
from sigaudit.cohort.values import as_cells, fold_text, parse_number
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.messages import InputError, counted, examples
from sigaudit.readers.delimited import HEAD_ROWS, Table, column_names, used_width
from sigaudit.readers.numbers import number_style
from sigaudit.readers.options import CohortOptions


@dataclass(frozen=True)
class ClinicalTable:
    file: str
    delimiter: str
    names: list[str]
    rows: list[list[str]]

    def position(self, name: str) -> int:
        """By exact name, else by name in any letter case."""
        for same in (str.strip, fold_text):
            places = [place for place, own in enumerate(self.names) if same(own) == same(name)]
            if len(places) > 1:
                raise InputError(f"{self.file!r} has {len(places)} columns named {name!r}.")
            if places:
                return places[0]
        near = difflib.get_close_matches(name, self.names, n=1, cutoff=0.8)
        hint = f"Did you mean {near[0]!r}?" if near else f"It has {examples(self.names, 20)}."
        raise InputError(f"{self.file!r} has no column {name!r}. {hint}")

    def column(self, position: int) -> list[str]:
        return [row[position] for row in self.rows]

    def for_ids(self, id_column: int, ids: Sequence[str], used: list[int]) -> Self:
        """One row for each id. Rows may repeat an id only if they agree in the columns used."""
        wanted = set(ids)
        row_of: dict[str, list[str]] = {}
        for row in self.rows:
            first = row_of.setdefault(row[id_column], row)
            for place in used if row[id_column] in wanted else ():
                if first[place] != row[place]:
                    raise InputError(
                        f"{self.file!r} has several rows for {row[id_column]!r}, which disagree "
                        f"in {self.names[place]!r}. Keep one row a patient."
                    )
        return replace(self, rows=[row_of[text] for text in ids])


def read_clinical(table: Table, options: CohortOptions) -> ClinicalTable:
    rows = list(table.rows())
    wanted = {fold_text(options.time), fold_text(options.event)}

    def likeness(row: list[str]) -> tuple[int, bool, bool]:
        full = 2 * sum(map(bool, row)) > max(map(used_width, rows[:HEAD_ROWS]))
        return len(wanted & set(map(fold_text, row))), not row[0].startswith("#"), full

    if not rows:
        raise InputError(f"{table.name!r} is empty.")
    start = rows.index(max(rows[:HEAD_ROWS], key=likeness))
    body = [row for row in rows[start + 1 :] if row != rows[start]]
    names = column_names(rows[start], body)
    if not body:
        raise InputError(f"{table.name!r} has a header but no patients.")
    clinical = ClinicalTable(
        table.name,
        table.delimiter,
        [name or f"column {place + 1}" for place, name in enumerate(names)],
        [(row + [""] * len(names))[: len(names)] for row in body],
    )
    for name in (options.time, options.event):
        clinical.position(name)
    if long := next((row for row in body if used_width(row) > len(names)), None):
        raise InputError(
            f"In {table.name!r} the row of {long[0]!r} has {used_width(long)} cells, but the "
            f"header has {len(names)}. Does a value hold a {table.delimiter!r} without quotes?"
        )
    return clinical


class PatientColumns:
    """The columns in use, one row a patient, with numbers and unknowns in one spelling."""

    def __init__(self, table: ClinicalTable, ids: Sequence[str], options: CohortOptions) -> None:
        self.table, self.ids, self.options = table, ids, options
        numeric = (options.time, *options.covariates)
        cells = (cell for name in numeric for cell in table.column(table.position(name)))
        self.style = number_style(cells, table.delimiter, options.decimal, table.file)

    def cells(self, name: str) -> list[str | None]:
        unknown = {fold_text(word) for word in self.options.unknown}
        cells = as_cells(self.table.column(self.table.position(name)))
        return [None if not c or fold_text(c) in unknown else self.style.plain(c) for c in cells]

    def outcome(self, log: list[Note]) -> tuple[Floats, Flags, Flags]:
        """Times, events, and which patients have a usable pair of them."""
        options, status = self.options, self.cells(self.options.event)
        stated = np.array([cell is not None for cell in status])
        values = [cell for cell in status if cell is not None]
        meanings = event_meanings(values, options.event, options.event_value)
        event = np.array([cell is not None and meanings[cell] for cell in status], np.bool_)
        time = self._times()
        self._refuse_one_sided(np.isnan(time), event, stated & ~event)

        usable = stated & ~np.isnan(time)
        if not usable.any():
            raise InputError(f"No patient has both {options.time!r} and {options.event!r}.")
        if not usable.all():
            left = counted(int((~usable).sum()), "patient")
            log.append(Note("patients", f"Left out {left} with no time or no status."))
        if negative := [self.ids[row] for row in np.flatnonzero(usable & (time < 0)).tolist()]:
            if not options.drop_negative_times:
                raise InputError(
                    f"{options.time!r} is negative for {examples(negative)}. Correct it, or leave "
                    "such patients out with --drop-negative-times."
                )
            usable &= time >= 0
            left = counted(len(negative), "patient")
            log.append(Note("patients", f"Left out {left} with a negative time."))
        sides = [[value for value in meanings if meanings[value] == side] for side in (True, False)]
        event_text, censored_text = (examples(side) or "nothing" for side in sides)
        text = f"In {options.event!r}, {event_text} means the event and {censored_text} censored."
        log.append(Note("outcome", text))
        if zeros := int((usable & (time == 0)).sum()):
            log.append(Note("outcome", f"Kept {counted(zeros, 'patient')} with a time of zero."))
        return time, event, usable

    def covariates(self, log: list[Note]) -> list[Covariate]:
        covariates, categorical = [], set(map(fold_text, self.options.categorical))
        for name in self.options.covariates:
            cells = self.cells(name)
            covariate = covariate_from_cells(
                name, cells, categorical=fold_text(name) in categorical
            )
            covariates.append(covariate)
            spellings = Counter(cell for cell in cells if cell is not None)
            if unassessed := unassessable(list(spellings)):
                log.append(Note("covariates", f"In {name!r}, {examples(unassessed)} is unknown."))
            if covariate.levels is not None:
                merged = sorted(set(spellings) - set(covariate.levels) - set(unassessed))
                text = f"{name!r} has the levels {examples(covariate.levels, 10)}"
                also = f", also spelt {examples(merged)}." if merged else "."
                log.append(Note("covariates", text + also))
        return covariates

    def time_unit(self) -> str | None:
        named = re.search(r"(day|week|month|year)s?", self.options.time.casefold())
        return self.options.time_unit or (f"{named[1]}s" if named else None)

    def _times(self) -> Floats:
        times = []
        for patient, cell in zip(self.ids, self.cells(self.options.time), strict=True):
            number = math.nan if cell is None else parse_number(cell)
            if number is None:
                raise InputError(
                    f"{self.options.time!r} must be a length of time, but for {patient!r} it is "
                    f"{cell!r}. If that means unknown, say so with --unknown."
                )
            times.append(number)
        return np.array(times)

    def _refuse_one_sided(self, untimed: Flags, event: Flags, censored: Flags) -> None:
        for side, other, who in (
            (censored, event, "censored patients"),
            (event, censored, "events"),
        ):
            lacking = untimed[side].sum()
            if lacking > max(1, side.sum() / 2) and untimed[other].sum() < other.sum() / 10:
                raise InputError(
                    f"{self.options.time!r} is missing for {lacking:,} of the {side.sum():,} "
                    f"{who}, and dropping them would bias every result. One column must hold the "
                    "time to the event for some patients and to the last follow-up for the others."
                )
