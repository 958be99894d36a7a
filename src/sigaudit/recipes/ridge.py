"""Ridge regression on all genes: the yardstick of published comparisons."""

from typing import ClassVar

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.recipes.penalised import PenalisedRecipe
from sigaudit.recipes.recipe import Nearby, Seed
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training


class Ridge(PenalisedRecipe):
    """Every usable gene gets a small weight."""

    name: ClassVar[str] = "ridge"

    def fit_on(self, chosen: Signature, cohort: Cohort, *, seed: Seed = 0) -> None:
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
