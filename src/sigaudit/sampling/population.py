"""A population of patients whose truth is known (docs/methods.md, "Simulated populations")."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from scipy.special import ndtri

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.covariates import Covariate
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Expression, Patients
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.sampling.lifetimes import Lifetimes, Mixture

Loadings: TypeAlias = Any  # genes × factors: an array, or for modules one of SciPy's sparse ones

_QUANTILES = 100_000


class Sample(NamedTuple):
    expression: Floats
    clinical: Floats
    time: Floats
    event: Flags
    log_hazard: Floats

    def cohort(self, genes: Sequence[str] | None = None) -> Cohort:
        """Without `genes`, they are named by their positions."""
        patients, count = self.expression.shape
        names = _positions(count) if genes is None else tuple(genes)
        table = Expression(self.expression, _positions(patients), names)
        covariates = [
            Covariate(name, values.copy())
            for name, values in zip(
                covariate_names(self.clinical.shape[1]), self.clinical.T, strict=True
            )
        ]
        return Cohort.unchecked(Patients(table, covariates), Outcome(self.time, self.event))


@dataclass(frozen=True, eq=False)
class Covariates:
    """Independent, and each 0 or 1."""

    probability: Floats
    coef: Floats

    def draw(self, patients: int, rng: np.random.Generator) -> Floats:
        return (rng.random((patients, len(self.coef))) < self.probability).astype(np.float64)

    def first_standardised(self, values: Floats) -> Floats:
        if len(self.coef) == 0:
            return np.zeros(len(values))
        chance = float(self.probability[0])
        standard: Floats = (values[:, 0] - chance) / np.sqrt(chance * (1 - chance))
        return standard

    def kinds(self) -> tuple[Floats, Floats]:
        """Every combination of values, and its share of the population."""
        values = np.array(list(itertools.product((0.0, 1.0), repeat=len(self.coef))))
        return values, np.where(values, self.probability, 1 - self.probability).prod(axis=1)


@dataclass(frozen=True, eq=False)
class Population:
    """A gene is loadings · factors + own × its own noise + link × the first covariate.

    Factors and noise are standard normal, and so is the covariate in its first two moments. The
    genes' log hazard is held as the effects of those parts, so that a few genes can be drawn
    without the rest, whose effect is then one more normal with the standard deviation `unseen`.
    """

    loadings: Loadings
    own: Floats
    link: Floats
    factor_effect: Floats
    own_effect: Floats
    link_effect: float
    covariates: Covariates
    lifetimes: Lifetimes
    unseen: float = 0.0

    @property
    def genes(self) -> int:
        return len(self.own)

    def draw(self, patients: int, rng: np.random.Generator) -> Sample:
        clinical = self.covariates.draw(patients, rng)
        first = self.covariates.first_standardised(clinical)
        factors = rng.standard_normal((patients, len(self.factor_effect)))
        expression = rng.standard_normal((patients, self.genes))
        log_hazard = expression @ self.own_effect + factors @ self.factor_effect
        log_hazard += self.unseen * rng.standard_normal(patients)
        log_hazard += self.link_effect * first + clinical @ self.covariates.coef
        if factors.size or self.link.any():
            expression *= self.own
            expression += (self.loadings @ factors.T).T
            linked = np.flatnonzero(self.link)
            expression[:, linked] += np.outer(first, self.link[linked])
        return Sample(expression, clinical, *self.lifetimes.draw(log_hazard, rng), log_hazard)

    def only(self, genes: Ints) -> Self:
        """The same patients, of whom only these genes are measured."""
        loadings = self.loadings[genes]
        used = np.unique(loadings.nonzero()[1])
        seen = np.sum(self.factor_effect[used] ** 2) + np.sum(self.own_effect[genes] ** 2)
        return replace(
            self,
            loadings=loadings[:, used],
            own=self.own[genes],
            link=self.link[genes],
            factor_effect=self.factor_effect[used],
            own_effect=self.own_effect[genes],
            unseen=float(np.sqrt(max(self.spread**2 - seen, 0.0))),
        )

    def scores(self) -> Floats:
        """The genes' log hazard at evenly spaced quantiles."""
        return self.spread * ndtri((np.arange(_QUANTILES) + 0.5) / _QUANTILES)

    def censoring(self, share: float) -> Self:
        return replace(self, lifetimes=self.lifetimes.censoring(share, self._kinds[0]))

    @cached_property
    def spread(self) -> float:
        """The standard deviation of the genes' log hazard, given the covariates."""
        parts = np.concatenate((self.factor_effect, self.own_effect, [self.unseen]))
        return float(np.linalg.norm(parts))

    @property
    def censored_share(self) -> float:
        return self.lifetimes.censored_share(self._kinds[0])

    @cached_property
    def marginal(self) -> Floats:
        """What each gene's own Cox model tends to in large studies."""
        mixture, normal, first = self._kinds
        covariance = self.loadings @ self.factor_effect + self.own * self.own_effect
        slopes = np.column_stack((covariance / (self.spread or 1.0), self.link))
        distinct, place = np.unique(slopes.round(12), axis=0, return_inverse=True)
        means = np.column_stack((normal, first)) @ distinct.T
        variances = np.maximum(1.0 - np.sum(distinct**2, axis=1), 0.0)
        return self.lifetimes.marginal_coefficients(mixture, means, variances)[place.ravel()]

    @cached_property
    def _kinds(self) -> tuple[Mixture, Floats, Floats]:
        """A grid of the genes' standardised score and the covariates, in place of integrals."""
        values, shares = self.covariates.kinds()
        grid = np.linspace(-6.0, 6.0, 97)
        density = np.exp(-(grid**2) / 2)
        normal, values = np.tile(grid, len(values)), np.repeat(values, len(grid), axis=0)
        first = self.covariates.first_standardised(values)
        log_hazard = self.spread * normal + self.link_effect * first + values @ self.covariates.coef
        return Mixture(log_hazard, np.outer(shares, density / density.sum()).ravel()), normal, first


@lru_cache(maxsize=8)
def _positions(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def covariate_names(count: int) -> list[str]:
    return [f"covariate{number}" for number in range(1, count + 1)]
