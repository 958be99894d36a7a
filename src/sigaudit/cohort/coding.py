"""The columns of the clinical model, learnt from training patients (docs/methods.md)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sigaudit.cohort.covariates import Covariate
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.terms import Categories, Curve, Grades, Term
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.rounding import round_step, to_step

COMMON_LEVEL = 5  # patients
MOST_GRADES = 6
EVENTS_PER_SPLINE_PARAMETER = 10
_SURPRISING_EVENTS = 3.0  # Where three are expected, seeing none has a chance of 5%.
_KNOT_QUANTILES = ((0.05, 0.35, 0.65, 0.95), (0.1, 0.5, 0.9))


@dataclass(frozen=True)
class ClinicalCoding:
    terms: tuple[Term, ...] = ()

    @property
    def width(self) -> int:
        return sum(term.width for term in self.terms)

    def design(self, patients: Patients) -> Floats:
        """Patients × parameters, with NaN where a covariate is missing."""
        covariates = {covariate.name: covariate for covariate in patients.covariates}
        blocks = [np.empty((len(patients), 0))]
        for term in self.terms:
            if term.name not in covariates:
                raise InputError(f"The model needs the covariate {term.name!r}, which is absent.")
            blocks.append(term.columns(covariates[term.name]))
        return np.hstack(blocks)

    def column_names(self) -> list[str]:
        return [f"clinical_{term.name}_{k + 1}" for term in self.terms for k in range(term.width)]

    def labels(self) -> list[str]:
        """For a reader, where `column_names` is for a program."""
        labels = []
        for term in self.terms:
            if isinstance(term, Curve):
                bends = (f"{term.name}, spline term {k}" for k in range(1, term.width))
                labels += [term.name, *bends]
            else:
                labels += [f"{term.name}: {contrast.label}" for contrast in term.contrasts()]
        return labels

    def spans(self) -> list[tuple[Term, slice]]:
        """Each term with its columns."""
        ends = np.cumsum([term.width for term in self.terms], dtype=int)
        return [(t, slice(end - t.width, end)) for t, end in zip(self.terms, ends, strict=True)]


def learn_coding(covariates: Sequence[Covariate], outcome: Outcome) -> ClinicalCoding:
    """The most flexible coding that the events allow. The covariates must be complete."""
    plain = [_plain_term(covariate, outcome) for covariate in covariates]
    for quantiles in _KNOT_QUANTILES:
        curved = ClinicalCoding(
            tuple(
                replace(term, knots=_knots(covariate.values, quantiles))
                if isinstance(term, Curve)
                else term
                for term, covariate in zip(plain, covariates, strict=True)
            )
        )
        if outcome.events >= EVENTS_PER_SPLINE_PARAMETER * curved.width:
            return curved
    return ClinicalCoding(tuple(plain))


def _plain_term(covariate: Covariate, outcome: Outcome) -> Term:
    name, levels, x = covariate.name, covariate.levels, covariate.values
    values, counts = np.unique(x, return_counts=True)
    common, rare = values[counts >= COMMON_LEVEL], values[counts < COMMON_LEVEL]
    groups: list[list[float]] = [[value] for value in common.tolist()]
    if levels is not None:
        if np.isin(x, rare).sum() >= COMMON_LEVEL or not groups:
            groups.append(rare.tolist())
        groups = _join_eventless(groups, x, outcome)
        groups.insert(0, groups.pop(int(np.argmax([np.isin(x, group).sum() for group in groups]))))
        sizes = np.array([np.isin(x, group).sum() for group in groups])
        labels = tuple(tuple(levels[int(value)] for value in group) for group in groups)
        return Categories(name, labels, tuple((sizes[1:] / sizes.sum()).tolist()))
    if len(x) - counts.max() < COMMON_LEVEL <= counts.max() or len(values) == 1:
        # Its weight would be no more than the outcome of the few patients who differ.
        return Grades(name, ((float(values[counts.argmax()]),),))
    if len(values) <= MOST_GRADES and len(common) >= 2 and (values == np.rint(values)).all():
        for value in rare.tolist():
            groups[np.abs(common - value).argmin()].append(value)
        return Grades(name, tuple(map(tuple, _join_eventless(groups, x, outcome))))
    low, high = np.quantile(x, (0.25, 0.75))
    if low == high:
        step = round_step(float(np.ptp(values)) / 5)  # The extremes are single patients' values.
        low, high = to_step(values[0], step), to_step(values[-1], step)
    low, high = _not_a_patients_own([low, high], values)
    return Curve(name, (), (low, high), _limits(float(values[0]), float(values[-1])))


def _limits(lowest: float, highest: float) -> tuple[float, float]:
    """Half the range beyond each end, rounded outwards."""
    span = highest - lowest
    low, step = lowest - span / 2, round_step(span / 10)
    low = to_step(math.floor(low / step) * step, step)
    if lowest >= 0:
        low = max(low, 0.0)
    if lowest > span / 10:  # It stays well clear of 0, as an age does, so a tiny value is odd too.
        low = max(low, round_step(lowest / 8))
    return low, to_step(math.ceil((highest + span / 2) / step) * step, step)


def _not_a_patients_own(quantiles: Sequence[float], distinct: Floats) -> tuple[float, ...]:
    """A quantile may be one patient's very value, such as an age to the day. That is rounded."""
    step = 10.0 ** math.floor(math.log10(np.diff(quantiles).min() / 20))
    return tuple(to_step(q, step) if q in distinct else float(q) for q in quantiles)


def _join_eventless(groups: list[list[float]], x: Floats, outcome: Outcome) -> list[list[float]]:
    """A level without events has no finite coefficient, so it joins the one of lowest risk.

    It stays apart if at that level's rate its lack of events would be a finding in itself.
    """
    members = [np.isin(x, group) for group in groups]
    events = np.array([outcome.event[rows].sum() for rows in members])
    follow_up = np.array([outcome.time[rows].sum() for rows in members])
    rate = np.full(len(groups), np.inf)
    np.divide(events, follow_up, out=rate, where=events * follow_up > 0)
    lowest = int(rate.argmin())
    joining = (events == 0) & (follow_up < _SURPRISING_EVENTS / rate[lowest])
    for place in np.flatnonzero(joining):
        groups[lowest] += groups[place]
    return sorted(sorted(group) for group, gone in zip(groups, joining, strict=True) if not gone)


def _knots(values: Floats, quantiles: tuple[float, ...]) -> tuple[float, ...]:
    distinct = np.unique(values)
    if len(distinct) <= len(quantiles):
        return ()
    knots = np.quantile(values, quantiles)
    if (np.diff(knots) == 0).any():  # A count such as positive nodes is mostly one value.
        knots = np.quantile(distinct, quantiles)
    return _not_a_patients_own(knots.tolist(), distinct)
