"""What the recipes that grow their coefficients step by step share."""

from abc import abstractmethod
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.recipes.recipe import USUAL_FOLDS, Folds, Nearby, SignatureRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import Training
from sigaudit.stats.lockstep import FoldedGenes, Stage, advance

StepLimit: TypeAlias = Annotated[
    int, Field(ge=1, description="The most steps to take, unless `steps` fixes their number.")
]


class StagewiseRecipe(SignatureRecipe):
    """Grows weights from zero, and fits the covariates in full around them after every step."""

    steps: Annotated[int, Field(ge=0)] | None = Field(
        default=None,
        description=(
            "A fixed number of steps. Without it, the number with the best cross-validated "
            "partial likelihood is taken, which may be 0."
        ),
    )
    most_steps: StepLimit
    folds: Folds = 10

    @property
    def needs_processes(self) -> bool:
        return True

    @property
    def _is_tuned(self) -> bool:
        return self.steps is None

    @property
    def matrix_copies(self) -> int:
        return 1

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        return self._weigh(training, training.usable_genes(), rng)

    def _weigh(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        return training.weighted_signature(genes, self._grow(training, genes, rng))

    def _grow(self, training: Training, genes: Ints, rng: np.random.Generator) -> Floats:
        if len(genes) == 0:
            return np.zeros(0)
        fold = training.inner_folds(self.folds, rng) if self._is_tuned else None
        folded = FoldedGenes(training.survey.values(genes), fold)
        limit = self.most_steps if self.steps is None else self.steps
        fit = advance(folded, training.clinical, training.outcome, self.ties, self._step, limit)
        training.details["steps"] = fit.steps
        training.details["at_step_limit"] = int(self.steps is None and fit.steps == limit)
        return fit.coef

    @abstractmethod
    def _step(
        self, genes: FoldedGenes, model: int, stage: Stage, scores: Floats
    ) -> tuple[Ints, Floats]:
        """Choose the genes that the next step moves, and the change in the weight of each."""

    def _stopping(self) -> str:
        if self.steps is not None:
            return f"for {self.steps:,} steps"
        return (
            f"for the number of steps, up to {self.most_steps:,}, with the best {self.folds}-fold "
            "cross-validated partial likelihood"
        )

    def _nearby_steps(self) -> Nearby:
        if self.steps is not None:
            return {"steps": [self.steps // 2, self.steps * 2]}
        return {"folds": USUAL_FOLDS} if self._is_tuned else {}
