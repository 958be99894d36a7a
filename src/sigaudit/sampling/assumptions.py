"""The settings that describe a simulated population."""

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError
from sigaudit.options.population import PopulationOptions
from sigaudit.sampling.lifetimes import Lifetimes
from sigaudit.sampling.population import Covariates, Loadings, Population

MOST_CELLS = 1_000_000_000  # of one simulated matrix, which then takes 8 GB
_MOST_SPREAD = 20.0  # Hazards would differ by more than floating point can hold.


class Assumptions(PopulationOptions):
    """From the options to a population that can be drawn from."""

    @property
    def wanted_censoring(self) -> float | None:
        if self.follow_up is not None:
            return None
        return 0.4 if self.censored is None else self.censored

    def coefficients(self, order: Ints | None = None) -> Floats:
        """Each gene's log hazard ratio in the model that has them all."""
        coef = np.zeros(self.genes)
        real = (self._order() if order is None else order)[: self.real_genes]
        coef[real] = np.resize(self.effect, self.real_genes)
        return coef

    def changed(self, **settings: object) -> "Assumptions":
        """A way of censoring that is given replaces the other."""
        own = self.model_dump()
        if {"censored", "follow_up"} & set(settings):
            own |= {"censored": None, "follow_up": None}
        return Assumptions.checked(own | settings, "Bad assumption")

    def clinical(self) -> Covariates:
        effects = np.resize(self.covariate_effect, len(self.covariates))
        return Covariates(np.array(self.covariates), effects)

    def lifetimes(self) -> Lifetimes:
        return Lifetimes(self.shape, self.scale, self.follow_up or np.inf, self.time_step)

    def population(self) -> Population:
        link, coef = np.zeros(self.genes), self.coefficients()
        link[self._order()[: self.clinical_genes]] = self.clinical_correlation
        rest = np.sqrt(1.0 - link**2)
        shared = self.correlation * (np.arange(self.genes) < self._in_modules)
        loadings, own = self._loadings(rest * np.sqrt(shared)), rest * np.sqrt(1.0 - shared)
        effects = np.asarray(loadings.T @ coef), own * coef, float(link @ coef)
        population = Population(loadings, own, link, *effects, self.clinical(), self.lifetimes())
        require_moderate(population.spread)
        share = self.wanted_censoring
        return population if share is None else population.censoring(share)

    def _order(self) -> Ints:
        """The order in which genes become real: module by module, or one from each in turn."""
        genes = np.arange(self.genes)
        if self.together or not self.correlation:
            return genes
        turn = np.where(genes < self._in_modules, genes % self.module_size, self.module_size)
        return np.argsort(turn, kind="stable")

    @property
    def _in_modules(self) -> int:
        return min((self.modules or self.genes) * self.module_size, self.genes)

    def _loadings(self, size: Floats) -> Loadings:
        if not self.correlation:
            return np.zeros((self.genes, 0))
        from scipy.sparse import csr_array  # Slow to import.

        genes = np.arange(self._in_modules)
        module = genes // self.module_size
        # The second module of each pair borrows from the first one's factor.
        borrowed = self.pair_correlation * (module % 2)
        weights = size[genes] * np.array([np.sqrt(1 - borrowed**2), borrowed])
        places = np.tile(genes, 2), np.concatenate((module, module - module % 2))
        return csr_array((weights.ravel(), places), shape=(self.genes, int(module[-1]) + 1))


def require_moderate(spread: float) -> None:
    if spread > _MOST_SPREAD:
        raise InputError(
            f"These effects give the log hazard a standard deviation of {spread:.0f}, where real "
            "cohorts have about 1. Lower effect or real_genes."
        )


def require_room(patients: int, genes: int) -> None:
    if patients * genes > MOST_CELLS:
        raise InputError(
            f"{patients:,} patients × {genes:,} genes is past the limit of {MOST_CELLS:,} values."
        )
