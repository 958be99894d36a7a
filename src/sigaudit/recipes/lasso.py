"""The lasso or the elastic net, on all genes."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from sigaudit.kernels.arrays import Ints
from sigaudit.recipes.penalised import PenalisedRecipe
from sigaudit.recipes.recipe import Nearby
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training


class Lasso(PenalisedRecipe):
    """A Cox model of all genes, with the lasso or the elastic net.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> len(sa.recipes.Lasso(penalty=0.1).fit(cohort).genes) < 30
    True
    """

    name: ClassVar[str] = "lasso"
    alpha: Annotated[float, Field(ge=0, le=1)] = Field(
        default=1.0,
        description="The lasso's share of the penalty. 1 is the lasso, and 0 is ridge regression.",
    )

    @property
    def matrix_copies(self) -> int:
        return 1

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        return self._weigh(training, training.usable_genes(), rng)

    def _weigh(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        return self._penalised(training, genes, rng, self.alpha)

    def _nearby(self) -> Nearby:
        return {"alpha": [self.alpha / 2, min(1.0, self.alpha * 2)], **self._nearby_penalties()}

    def _steps(self) -> str:
        kind = "a lasso" if self.alpha == 1 else f"an elastic-net (α = {self.alpha:g})"
        return f"All genes entered {kind} Cox model, {self._penalty_step()}."
