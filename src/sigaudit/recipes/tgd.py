"""Threshold gradient descent (Friedman and Popescu; Gui and Li)."""

from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from sigaudit.kernels import tolerances
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.options.base import Positive
from sigaudit.recipes.recipe import Count, Nearby
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.stagewise import StagewiseRecipe, StepLimit
from sigaudit.recipes.training import NO_GENES, Training
from sigaudit.stats.cox import evaluate
from sigaudit.stats.lockstep import FoldedGenes, Stage


class TGD(StagewiseRecipe):
    """Threshold gradient descent, with the covariates fitted in full after each step.

    Each step moves the genes whose gradient is near the largest.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> sa.recipes.TGD(genes=4).fit(cohort)
    Signature(genes=4, covariates=[])
    """

    name: ClassVar[str] = "tgd"
    tau: Annotated[float, Field(ge=0, le=1)] = Field(
        default=0.8,
        description="A step moves the genes whose gradient is at least this share of the largest.",
    )
    rate: Positive = Field(
        default=0.01,
        description=(
            "A step is `rate` × gradient / events, on standardised genes. It is halved if the "
            "likelihood would fall."
        ),
    )
    genes: Count | None = Field(
        default=None,
        description="Run until this many genes have entered, and do not tune the number of steps.",
    )
    refit: bool = Field(
        default=False,
        description="Use the descent only to choose the genes for an unpenalised Cox model.",
    )
    most_steps: StepLimit = 1000

    @model_validator(mode="after")
    def _one_way_to_stop(self) -> Self:
        if self.genes is not None and self.steps is not None:
            raise ValueError("give genes or steps, not both")
        return self

    @property
    def _is_tuned(self) -> bool:
        return self.steps is None and self.genes is None

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        if not self.refit:
            return super()._build(training, rng)
        genes = training.usable_genes()
        weights = self._grow(training, genes, rng)
        chosen = np.flatnonzero(weights)
        effects = np.abs(weights[chosen]) * training.survey.values(genes[chosen]).std(axis=0)
        ranked = genes[chosen[np.argsort(-effects, kind="stable")]]
        return training.cox_signature(ranked[: self.genes or training.room_for_genes])

    def _weigh(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        return training.cox_signature(genes) if self.refit else super()._weigh(training, genes, rng)

    def _step(
        self, genes: FoldedGenes, model: int, stage: Stage, scores: Floats
    ) -> tuple[Ints, Floats]:
        magnitudes = np.abs(scores)
        largest = magnitudes.max()
        room = None if self.genes is None else self.genes - np.count_nonzero(stage.coef)
        if largest < tolerances.FLAT_GRADIENT or room == 0:
            return NO_GENES, np.zeros(0)
        chosen = np.flatnonzero(magnitudes >= self.tau * largest)
        if room is not None:
            entering = chosen[stage.coef[chosen] == 0]
            strongest_first = entering[np.argsort(-magnitudes[entering], kind="stable")]
            chosen = np.setdiff1d(chosen, strongest_first[room:])
        change = self.rate / stage.events * scores[chosen]
        shift = genes.values(model, chosen) @ change
        # Many correlated genes moving together can overshoot, and would then diverge.
        for _ in range(tolerances.STEP_HALVINGS):
            if evaluate(stage.predictor + shift, stage.sets)[0] >= stage.loglik:
                break
            change, shift = change / 2, shift / 2
        return chosen, change

    def _nearby(self) -> Nearby:
        taus = [round(max(self.tau - 0.1, 0.0), 6), round(min(self.tau + 0.1, 1.0), 6)]
        sizes = [] if self.genes is None else [max(self.genes // 2, 1), self.genes * 2]
        return {"tau": taus, "genes": sizes, "refit": [False, True], **self._nearby_steps()}

    def _steps(self) -> str:
        stop = self._stopping()
        if self.genes:
            stop = (
                f"until {self.genes:,} genes had entered, or for {self.most_steps:,} steps at most"
            )
        refit = " Its genes were refitted in one Cox model." if self.refit else ""
        return f"Threshold gradient descent (τ = {self.tau:g}) ran on all genes {stop}.{refit}"
