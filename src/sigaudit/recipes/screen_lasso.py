"""A screen, then the cross-validated lasso: the recipe of most published signatures."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from sigaudit.kernels.arrays import Ints
from sigaudit.recipes.penalised import PenalisedRecipe
from sigaudit.recipes.recipe import Nearby
from sigaudit.recipes.screening import ScreeningRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training
from sigaudit.stats.stepwise import backward_aic


class ScreenLasso(PenalisedRecipe, ScreeningRecipe):
    """The genes with the best score tests, and then the lasso.

    As in published work, the screen is not repeated inside the folds that choose the penalty.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> sa.recipes.ScreenLasso(k=10).fit(cohort).details["genes_screened_in"]
    10
    """

    name: ClassVar[str] = "screen-lasso"
    default_k: ClassVar[int] = 200
    stepwise: bool = Field(
        default=False,
        description="Refit the lasso's genes, then drop them one at a time while the AIC falls.",
    )
    refit: bool = Field(
        default=False, description="Fit the lasso's genes again without the penalty."
    )

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        lasso = self._penalised(training, self._screen(training), rng)
        if not (self.stepwise or self.refit):
            return lasso
        genes = training.cohort.patients.table.columns(lasso.genes)
        if self.stepwise:
            width = training.coding.width
            kept = backward_aic(training.design(genes), training.sets, width)
            genes = genes[kept[width:] - width]
        return training.cox_signature(genes)

    def _weigh(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        if self.stepwise or self.refit:
            return training.cox_signature(genes)
        return self._penalised(training, genes, rng)

    def _nearby(self) -> Nearby:
        return {**self._nearby_screens(), **self._nearby_penalties()}

    def _steps(self) -> str:
        steps = f"{self._screening_step()} These entered a lasso Cox model, {self._penalty_step()}."
        if self.stepwise:
            return f"{steps} Its genes were refitted without penalty and reduced by backward AIC."
        return f"{steps} Its genes were refitted without penalty." if self.refit else steps
