"""Likelihood-based boosting with mandatory covariates (Binder and Schumacher)."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from sigaudit.kernels import tolerances
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.information import information_factor, information_steps
from sigaudit.options.base import Positive
from sigaudit.recipes.recipe import Nearby
from sigaudit.recipes.stagewise import StagewiseRecipe, StepLimit
from sigaudit.recipes.training import NO_GENES
from sigaudit.stats.lockstep import FoldedGenes, Stage

# The default of R's CoxBoost. A standardised gene's information is about the number of events, so
# a step then goes a tenth of the way.
PENALTY_PER_EVENT = 9
# Keeps the leading gene among the rivals, however its own bound is rounded.
_ROUNDING_MARGIN = 1 - 1e-12


class CoxBoost(StagewiseRecipe):
    """Likelihood-based boosting, with the covariates fitted in full after each step.

    Each step moves the gene with the best penalised score test by a penalised Newton step.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> sa.recipes.CoxBoost(steps=1).fit(cohort)
    Signature(genes=1, covariates=[])
    """

    name: ClassVar[str] = "coxboost"
    penalty: Positive | None = Field(
        default=None,
        description=(
            "The penalty on each step, as in R's CoxBoost. Without it, 9 × events is used, so "
            "that a step goes about a tenth of the way to the gene's best weight."
        ),
    )
    most_steps: StepLimit = 100

    def _step(
        self, genes: FoldedGenes, model: int, stage: Stage, scores: Floats
    ) -> tuple[Ints, Floats]:
        # R standardises with the divisor n - 1, which on this scale is a slightly larger penalty.
        penalty = (self.penalty or PENALTY_PER_EVENT * stage.events) * stage.size / (stage.size - 1)
        steps = information_steps(stage.sets, stage.hazards)

        def curvature(candidates: Ints) -> Floats:
            """Each gene's information, plus the penalty."""
            factor = information_factor(genes.values(model, candidates)[stage.sets.order], steps)
            total: Floats = np.einsum("ij,ij->j", factor, factor) + penalty
            return total

        squares = scores * scores
        leader = np.array([squares.argmax()])
        if squares[leader[0]] < tolerances.FLAT_GRADIENT**2:
            return NO_GENES, np.zeros(0)
        # Information is never negative, so only these genes can beat the one with the top score.
        bound = penalty * squares[leader] / curvature(leader) * _ROUNDING_MARGIN
        rivals = np.flatnonzero(squares >= bound)
        curvatures = curvature(rivals)
        best = np.argmax(squares[rivals] / curvatures, keepdims=True)
        return rivals[best], scores[rivals[best]] / curvatures[best]

    def _nearby(self) -> Nearby:
        penalties = [] if self.penalty is None else [self.penalty / 2, self.penalty * 2]
        limits = [max(self.most_steps // 2, 1), self.most_steps * 2] if self._is_tuned else []
        return {"penalty": penalties, "most_steps": limits, **self._nearby_steps()}

    def _steps(self) -> str:
        penalty = f"{self.penalty:g}" if self.penalty else f"{PENALTY_PER_EVENT} × events"
        return f"Likelihood-based boosting (penalty {penalty}) ran on all genes {self._stopping()}."
