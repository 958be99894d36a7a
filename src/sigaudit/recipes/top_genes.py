"""The best score tests in one Cox model."""

from typing import ClassVar

import numpy as np

from sigaudit.recipes.recipe import Nearby
from sigaudit.recipes.screening import ScreeningRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training


class TopGenes(ScreeningRecipe):
    """The genes with the best score tests, in one unpenalised Cox model.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> sa.recipes.TopGenes(k=5).fit(cohort)
    Signature(genes=5, covariates=[])
    """

    name: ClassVar[str] = "top-genes"
    default_k: ClassVar[int] = 20

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        genes = self._screen(training)
        if self.k is None:  # A threshold can pass thousands, far more than one model can hold.
            genes = genes[: training.room_for_genes]
        return training.cox_signature(genes)

    def _nearby(self) -> Nearby:
        return self._nearby_screens()

    def _steps(self) -> str:
        steps = f"{self._screening_step()} These entered one Cox model"
        if self.k is None:
            return f"{steps}, from the best down while it had fewer parameters than events."
        return f"{steps}."
