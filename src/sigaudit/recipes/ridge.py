"""Ridge regression on all genes: the yardstick of published comparisons."""

from typing import ClassVar

import numpy as np

from sigaudit.recipes.penalised import PenalisedRecipe
from sigaudit.recipes.recipe import Nearby
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training


class Ridge(PenalisedRecipe):
    """A Cox model with a ridge penalty, in which every usable gene gets a small weight.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> sa.recipes.Ridge().fit(cohort)
    Signature(genes=30, covariates=[])
    """

    name: ClassVar[str] = "ridge"

    def _refit(self, chosen: Signature, training: Training, rng: np.random.Generator) -> None:
        return None

    @property
    def matrix_copies(self) -> int:
        return 1

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        return self._penalised(training, training.usable_genes(), rng, alpha=0.0)

    def _nearby(self) -> Nearby:
        return self._nearby_penalties()

    def _steps(self) -> str:
        return f"All genes entered a ridge Cox model, {self._penalty_step()}."
