"""A screen, then the cross-validated lasso: the recipe of most published signatures."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from sigaudit.kernels.arrays import Ints
from sigaudit.kernels.cox import UNBOUNDED
from sigaudit.recipes.recipe import Seed
from sigaudit.recipes.screening import ScreeningRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import NO_GENES, Training
from sigaudit.stats.cox import maximise
from sigaudit.stats.lasso import ElasticNet, Rule
from sigaudit.stats.stepwise import backward_aic


class ScreenLasso(ScreeningRecipe):
    """The `k` best genes (200 by default), or those under a threshold, then the lasso.

    The penalty is chosen by `folds`-fold cross-validation and `rule`. As in published work, the
    screen is not repeated inside those folds. `refit` fits the lasso's genes again without the
    penalty; `stepwise` also removes genes, one at a time, while the AIC falls.
    """

    name: ClassVar[str] = "screen-lasso"
    default_k: ClassVar[int] = 200
    folds: Annotated[int, Field(ge=3)] = 10
    rule: Rule = "min"
    stepwise: bool = False
    refit: bool = False

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        lasso = self._lasso(training, self._screen(training), rng)
        if not (self.stepwise or self.refit):
            return lasso
        genes = training.cohort.patients.table.columns(lasso.genes)
        if self.stepwise:
            width = training.coding.width
            genes = genes[
                backward_aic(training.design(genes), training.sets, width)[width:] - width
            ]
        return training.cox_signature(genes)

    def _weigh(self, training: Training, genes: Ints, seed: Seed) -> Signature:
        if self.stepwise or self.refit:
            return training.cox_signature(genes)
        return self._lasso(training, genes, np.random.default_rng(seed))

    def _lasso(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        if len(genes) == 0:
            return training.cox_signature(NO_GENES)
        design = training.design(genes)
        free = np.arange(design.shape[1]) < training.coding.width
        net = ElasticNet(design, training.outcome, free=free, ties=self.ties)
        tuned = net.tune(training.inner_folds(self.folds, design, rng), rule=self.rule)
        training.details["penalty"] = tuned.penalty
        if not tuned.coef[
            ~free
        ].any():  # Exactly the clinical model, so that the gain is exactly 0.
            return training.cox_signature(NO_GENES)
        # The penalty keeps the genes finite, so only what the covariates do alone can be unbounded.
        unbounded = np.zeros(len(free), np.bool_)
        unbounded[free] = maximise(training.clinical, training.sets).status == UNBOUNDED
        return training.signature(genes, tuned.coef, unbounded)

    def _steps(self) -> str:
        choice = {"min": "the best", "1se": "one standard error of the best"}[self.rule]
        steps = (
            f"{self._screening_step()} These entered a lasso Cox model, with the penalty at "
            f"{choice} {self.folds}-fold cross-validated partial likelihood."
        )
        if self.stepwise:
            return f"{steps} Its genes were refitted without penalty and reduced by backward AIC."
        return f"{steps} Its genes were refitted without penalty." if self.refit else steps
