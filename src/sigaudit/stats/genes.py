"""Every gene against the outcome at once: score tests and exact Cox fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sigaudit.cohort.patients import Patients
from sigaudit.kernels import tolerances
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.columns import central_sums, fill_values, gather, patients_apart
from sigaudit.kernels.cox import FINITE, UNBOUNDED, Maximum, standardise_sorted
from sigaudit.kernels.gene_fits import fit_each_gene
from sigaudit.kernels.information import information_factor, information_steps
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.kernels.score import score_sweep
from sigaudit.stats.cox import evaluate, maximise, standard_errors

_STRIP, _NARROW_STRIP = 1024, 128
_RARE_KURTOSIS = 6.0  # That of a normal gene is 3.


@dataclass(frozen=True, eq=False)
class GeneSurvey:
    """What some patients, and no others, say about each gene before outcomes are looked at."""

    patients: Patients
    fill: Floats  # what stands in for a missing value; zeros if the matrix has none
    mostly_missing: Flags
    flat: Flags  # the same in all patients, or in all but one; with groups, within them

    @property
    def usable(self) -> Flags:
        return ~(self.mostly_missing | self.flat)

    def values(self, genes: Ints) -> Floats:
        """Patients × genes, filled."""
        return gather(self.patients.table.matrix, self.patients.rows, genes, self.fill[genes])

    def columns(self, genes: Ints, before: Floats) -> Floats:
        """The columns of `before` and then these genes, each as a row."""
        out = np.empty((before.shape[1] + len(genes), len(self.patients)))
        out[: before.shape[1]] = before.T
        for first in range(0, len(genes), _NARROW_STRIP):
            strip = self.values(genes[first : first + _NARROW_STRIP])
            out[before.shape[1] + first :][: strip.shape[1]] = strip.T
        return out

    def centred_strips(self, genes: Ints) -> Iterator[Floats]:
        """The same less their means, a few genes at a time, so that the matrix is not copied."""
        for first in range(0, len(genes), _STRIP):
            values = self.values(genes[first : first + _STRIP])
            values -= values.mean(axis=0)
            yield values

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        return central_sums(self.patients.table.matrix, self.patients.rows, self.fill)

    @cached_property
    def sd(self) -> Floats:
        return np.asarray(np.sqrt(self._moments[0] / max(len(self.patients) - 1, 1)))

    @property
    def is_rare(self) -> Flags:
        """Whose variance comes from a few patients, as where a count is mostly zero."""
        squares, fourths = self._moments
        return np.asarray(len(self.patients) * fourths > _RARE_KURTOSIS * squares**2)


def survey_genes(patients: Patients) -> GeneSurvey:
    table = patients.table
    fill, mostly_missing = np.zeros(len(table.genes)), np.zeros(len(table.genes), np.bool_)
    if table.has_missing:
        fill, observed = fill_values(table.matrix, patients.rows, table.preparation.fill == "floor")
        mostly_missing = 2 * observed < len(patients)
    members = [slice(None)] if patients.groups is None else dict(patients.groups.members()).values()
    flat = np.sum([patients_apart(table.matrix, patients.rows[own]) for own in members], axis=0) < 2
    return GeneSurvey(patients, fill, mostly_missing, flat & ~mostly_missing)


@dataclass(frozen=True, eq=False)
class GeneFits:
    """Per unit of expression. NaN for genes that were skipped or are unbounded."""

    coef: Floats
    se: Floats
    unbounded: Flags


@dataclass(frozen=True, eq=False)
class GeneScreen:
    """Each gene in its own Cox model with `clinical`, patients × columns, which may be none."""

    survey: GeneSurvey
    sets: RiskSets
    clinical: Floats

    @cached_property
    def _null(self) -> Maximum:
        return maximise(self.clinical, self.sets)

    @cached_property
    def _scores(self) -> tuple[Floats, Floats, Floats]:
        """Each gene's score, its variance (NaN if untestable), and its slopes on the covariates."""
        sets, patients = self.sets, self.survey.patients
        hazards = evaluate(self.clinical @ self._null.coef, sets)[1]
        steps = information_steps(sets, hazards)
        estimated = self.clinical[:, self._null.status == FINITE]
        basis = information_factor(estimated.take(sets.order, axis=0), steps)
        basis, triangle = np.linalg.qr(basis) if basis.shape[1] else (basis, None)
        basis = np.ascontiguousarray(np.vstack((basis, np.zeros((3, basis.shape[1])))))
        rows = patients.rows[sets.order]
        score, information, projection = score_sweep(
            patients.table.matrix, rows, self.survey.fill, hazards.residual, steps, basis
        )
        variance = information - np.einsum("ij,ij->j", projection, projection)
        slopes = projection if triangle is None else np.linalg.pinv(triangle) @ projection
        testable = self.survey.usable & (variance > tolerances.EXPLAINED_GENE * information)
        return score, np.where(testable, variance, np.nan), slopes

    def z(self) -> Floats:
        """The score tests. Positive means higher hazard; NaN, that the gene was skipped."""
        score, variance, _ = self._scores
        return score / np.sqrt(variance)

    def cautious_z(self) -> Floats:
        """For a rare gene, with the variance under shuffling where that is the larger.

        If its few carriers die early by chance, they leave the risk sets and take the usual
        variance with them, and z is far from normal.
        """
        score, variance, _ = self._scores
        residual = evaluate(self.clinical @ self._null.coef, self.sets)[1].residual
        shuffled = self.survey.sd**2 * (residual @ residual)
        return score / np.sqrt(np.maximum(variance, shuffled * self.survey.is_rare))

    def one_step(self) -> tuple[Floats, Floats]:
        """Coefficients after one Newton step from 0, and their errors: close, for small effects."""
        score, variance, _ = self._scores
        return score / variance, 1.0 / np.sqrt(variance)

    def moderated(self) -> Floats:
        """Score / (its standard deviation + the median of those), which plays down quiet genes."""
        score, variance, _ = self._scores
        if np.isnan(variance).all():
            return variance
        return score / (np.sqrt(variance) + float(np.nanmedian(np.sqrt(variance))))

    def fits(self) -> GeneFits:
        sets, patients = self.sets, self.survey.patients
        score, variance, slopes = self._scores
        testable = ~np.isnan(variance)
        free = self._null.status == FINITE
        design, start = np.ascontiguousarray(self.clinical[:, free]), self._null.coef[free]
        clinical, scale = standardise_sorted(design, sets.order)
        # A covariate that runs off to infinity has no place in the lanes' undamped steps.
        in_lanes = testable & (UNBOUNDED not in self._null.status)
        models, se = fit_each_gene(
            patients.table.matrix,
            patients.rows[sets.order],
            self.survey.fill,
            in_lanes,
            np.column_stack((-slopes.T * scale, np.ones(len(score)))) * (score / variance)[:, None],
            clinical,
            start * scale,
            sets,
        )
        coef, unbounded = models[:, -1], np.zeros(len(se), np.bool_)
        for gene in np.flatnonzero(testable & np.isnan(coef)):
            fit = maximise(np.hstack((self.clinical, self.survey.values(np.array([gene])))), sets)
            if fit.status[-1] == FINITE:
                coef[gene], se[gene] = fit.coef[-1], standard_errors(fit)[-1]
            unbounded[gene] = fit.status[-1] == UNBOUNDED
        return GeneFits(coef, se, unbounded)


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's q-values among the genes that were tested."""
    from scipy.stats import false_discovery_control  # Slow to import, and seldom needed.

    q, tested = np.full(len(p), np.nan), ~np.isnan(p)
    if tested.any():
        q[tested] = false_discovery_control(p[tested])
    return q
