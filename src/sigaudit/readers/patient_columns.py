"""The outcome and the covariates, from the clinical columns that hold them."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sigaudit.cohort.covariates import Covariate, covariate_from_cells, unassessable
from sigaudit.cohort.provenance import Note, left_out
from sigaudit.cohort.status import event_meanings
from sigaudit.cohort.values import as_cells, parse_number
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.messages import InputError, counted, examples, fold_text, mention
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable
from sigaudit.readers.dates import are_dates, days_of
from sigaudit.readers.numbers import number_style


class PatientColumns:
    """The columns in use, one row a patient, with numbers and unknowns in one spelling."""

    def __init__(
        self,
        table: ClinicalTable,
        ids: Sequence[str],
        options: CohortOptions,
        also: Sequence[str] = (),
    ) -> None:
        self.table, self.ids, self.options = table, ids, options
        numeric = filter(None, (options.time, options.censored_time, *options.covariates, *also))
        cells = (cell for name in numeric for cell in table.column(table.position(name)))
        self.style = number_style(cells, table.delimiter, options.decimal, table.file)

    def cells(self, name: str) -> list[str | None]:
        unknown = {fold_text(word) for word in self.options.unknown}
        cells = as_cells(self.table.column(self.table.position(name)))
        return [None if not c or fold_text(c) in unknown else self.style.plain(c) for c in cells]

    def outcome(self, log: list[Note]) -> tuple[Floats, Flags, Flags]:
        """Times, events, and which patients have a usable pair of them."""
        options = self.options
        assert options.event is not None
        status = self.cells(options.event)
        stated = np.array([cell is not None for cell in status])
        values = [cell for cell in status if cell is not None]
        meanings = event_meanings(values, options.event, options.event_value)
        event = np.array([cell is not None and meanings[cell] for cell in status], np.bool_)
        time = self._times(event, log)
        self._refuse_one_sided(np.isnan(time), event, stated & ~event)

        blank = int((~stated & ~np.isnan(time)).sum())
        if event.any() and event[stated].all() and blank > max(1, len(time) / 20):
            raise InputError(
                f"{options.event!r} is blank for {counted(blank, 'patient')} and the event for all "
                "the rest. If blank means censored, write 0 there; leaving them out would bias "
                "every result."
            )

        usable = stated & ~np.isnan(time)
        if not usable.any():
            raise InputError(f"No patient has both {options.time!r} and {options.event!r}.")
        if not usable.all():
            log.append(left_out(int((~usable).sum()), "patient", "with no time or no status"))
        if negative := [self.ids[row] for row in np.flatnonzero(usable & (time < 0)).tolist()]:
            if not options.drop_negative_times:
                raise InputError(
                    f"{options.time!r} is negative for {examples(negative)}. Correct it, or leave "
                    f"such patients out with {mention('drop_negative_times', True)}."
                )
            usable &= time >= 0
            log.append(left_out(len(negative), "patient", "with a negative time"))
        sides = [[value for value in meanings if meanings[value] == side] for side in (True, False)]
        event_text, censored_text = (examples(side) or "nothing" for side in sides)
        text = f"In {options.event!r}, {event_text} means the event and {censored_text} censored."
        log.append(Note("outcome", text))
        if zeros := int((usable & (time == 0)).sum()):
            log.append(Note("outcome", f"Kept {counted(zeros, 'patient')} with a time of zero."))
        return *self._at_horizon(time, event, usable, log), usable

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
        name = self.options.time or ""
        if self.options.start and are_dates(self.cells(name)):
            name = "days"
        named = re.search(r"(day|week|month|year)s?", name.casefold())
        return self.options.time_unit or (f"{named[1]}s" if named else None)

    def _times(self, event: Flags, log: list[Note]) -> Floats:
        options = self.options
        ends = [name for name in (options.time, options.censored_time) if name]
        if options.start:
            names = [options.start, *ends]
            start, *times = days_of({name: self.cells(name) for name in names}, options.dates)
            times = [time - start for time in times]
            log.append(Note("outcome", f"Times are counted from {options.start!r}."))
        else:
            times = list(map(self._lengths, ends))
        if options.censored_time:
            text = f"The time is {ends[0]!r} for an event, and {ends[1]!r} for a censored patient."
            log.append(Note("outcome", text))
        return np.where(event, times[0], times[-1])

    def _lengths(self, name: str) -> Floats:
        times, known = [], [cell for cell in self.cells(name) if cell]
        if known and all(are_dates([cell]) and cell.isdigit() for cell in known):
            raise InputError(
                f"{name!r} seems to hold dates. Name the starting date with {mention('start')}."
            )
        for patient, cell in zip(self.ids, self.cells(name), strict=True):
            number = math.nan if cell is None else parse_number(cell)
            if number is None:
                raise InputError(
                    f"{name!r} must be a length of time, but for {patient!r} it is {cell!r}. If "
                    f"that is a date, name the starting date's column with {mention('start')}. If "
                    f"it means unknown, say so with {mention('unknown')}."
                )
            times.append(number)
        return np.array(times)

    def _at_horizon(
        self, time: Floats, event: Flags, usable: Flags, log: list[Note]
    ) -> tuple[Floats, Flags]:
        if (horizon := self.options.horizon) is None:
            return time, event
        later = usable & (time > horizon)
        text = f"Censored {counted(int(later.sum()), 'patient')} at the horizon of {horizon:g}"
        log.append(
            Note(
                "outcome",
                f"{text}, which leaves out {counted(int(event[later].sum()), 'later event')}.",
                method=f"Follow-up was censored at the time {horizon:g}.",
            )
        )
        return np.minimum(time, horizon), event & ~later

    def _refuse_one_sided(self, untimed: Flags, event: Flags, censored: Flags) -> None:
        for side, other, who in (
            (censored, event, "censored patients"),
            (event, censored, "events"),
        ):
            lacking = untimed[side].sum()
            if lacking > max(1, side.sum() / 2) and untimed[other].sum() < other.sum() / 10:
                raise InputError(
                    f"{self.options.time!r} is missing for {lacking:,} of the {side.sum():,} "
                    f"{who}, and dropping them would bias every result. Give the time to the "
                    f"event with {mention('time')}, and that to the last follow-up with "
                    f"{mention('censored_time')}."
                )
