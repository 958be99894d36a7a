"""The columns of the clinical model, learnt from training patients (docs/methods.md)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sigaudit.cohort.covariates import Covariate
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.terms import Categories, Curve, Grades, Term
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError

COMMON_LEVEL = 5  # patients
MOST_GRADES = 6
EVENTS_PER_SPLINE_PARAMETER = 10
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

    def spans(self) -> list[tuple[Term, slice]]:
        """Each term with its columns."""
        ends = np.cumsum([term.width for term in self.terms], dtype=int)
        return [(t, slice(end - t.width, end)) for t, end in zip(self.terms, ends, strict=True)]


def learn_coding(covariates: Sequence[Covariate], events: int) -> ClinicalCoding:
    """The most flexible coding that the events allow. The covariates must be complete."""
    plain = [_plain_term(covariate) for covariate in covariates]
    for quantiles in _KNOT_QUANTILES:
        curved = ClinicalCoding(
            tuple(
                replace(term, knots=_knots(covariate.values, quantiles))
                if isinstance(term, Curve)
                else term
                for term, covariate in zip(plain, covariates, strict=True)
            )
        )
        if events >= EVENTS_PER_SPLINE_PARAMETER * curved.width:
            return curved
    return ClinicalCoding(tuple(plain))


def _plain_term(covariate: Covariate) -> Term:
    values, counts = np.unique(covariate.values, return_counts=True)
    if covariate.levels is not None:
        labels = [covariate.levels[int(value)] for value in values]
        return _categories(covariate.name, dict(zip(labels, counts.tolist(), strict=True)))
    common = values[counts >= COMMON_LEVEL]
    if len(values) <= MOST_GRADES and len(common) >= 2 and (values == np.rint(values)).all():
        return Grades(covariate.name, tuple(common.tolist()))
    low, high = np.quantile(covariate.values, (0.25, 0.75))
    if low == high:
        low, high = values[0], values[-1]
    return Curve(covariate.name, (), (float(low), float(high)))


def _categories(name: str, counts: dict[str, int]) -> Categories:
    common = [label for label, count in counts.items() if count >= COMMON_LEVEL]
    groups: list[tuple[str, ...]] = [(label,) for label in common]
    groups.sort(key=lambda group: -counts[group[0]])
    groups[1:] = sorted(groups[1:], key=lambda group: common.index(group[0]))
    rare = tuple(label for label in counts if label not in common)
    if sum(counts[label] for label in rare) >= COMMON_LEVEL or not groups:
        groups.append(rare)
    sizes = np.array([sum(counts[label] for label in group) for group in groups])
    return Categories(name, tuple(groups), tuple((sizes[1:] / sizes.sum()).tolist()))


def _knots(values: Floats, quantiles: tuple[float, ...]) -> tuple[float, ...]:
    distinct = np.unique(values)
    if len(distinct) <= len(quantiles):
        return ()
    knots = np.quantile(values, quantiles)
    if (np.diff(knots) == 0).any():  # A count such as positive nodes is mostly one value.
        knots = np.quantile(distinct, quantiles)
    return tuple(knots.tolist())
