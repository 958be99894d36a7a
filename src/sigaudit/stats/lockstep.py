"""One model for each fold and one for everyone, advanced together.

Stagewise methods need every gene's score at every step. Taken together, the folds get theirs from
one pass over the matrix, and not from a pass each.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.stats.cox import evaluate, maximise
from sigaudit.stats.tuning import has_fallen, risk_sets_among, standardise, variance_without

# With few genes the curve levels off below its best, and never falls far enough to count as turned.
_PATIENCE = 100


class FoldedGenes:
    """Patients × genes as each model sees them: standardised by its own training rows.

    The last model has every row. `fold` is None if there is no other. `values` is overwritten.
    """

    def __init__(self, values: Floats, fold: Ints | None) -> None:
        everyone = np.arange(len(values))
        self.standard, self.sd = values, standardise(values)
        labels = [] if fold is None else np.unique(fold).tolist()
        self.rows = [*(np.flatnonzero(fold != label) for label in labels), everyone]
        variances = [variance_without(self.standard[fold == k], len(values)) for k in labels]
        spread = np.sqrt(np.array([*variances, np.ones(values.shape[1])]))
        self.rescale = np.divide(1.0, spread, out=np.zeros_like(spread), where=spread > 0)

    def scores(self, residuals: Floats) -> Floats:
        """Models × genes, from models × patients that sum to 0 and are 0 outside a model's rows."""
        scores: Floats = residuals @ self.standard
        scores *= self.rescale
        return scores

    def values(self, model: int, genes: Ints) -> Floats:
        values: Floats = self.standard.take(genes, axis=1) * self.rescale[model, genes]
        return values


class Stage:
    """A Cox model in the making: a gene score so far, with the covariates fitted around it."""

    def __init__(self, sets: RiskSets, size: int, clinical: Floats, genes: int) -> None:
        self.sets, self.size, self.clinical = sets, size, clinical
        self.events = int(sets.deaths.sum())
        self.coef, self.predictor = np.zeros(genes), np.zeros(len(clinical))
        self._clinical_coef = np.zeros(clinical.shape[1])
        self.move(np.empty(0, np.int64), np.empty(0), np.zeros(len(clinical)))

    def move(self, genes: Ints, change: Floats, shift: Floats) -> None:
        """Add `change` to these coefficients, which adds `shift` to the predictor."""
        self.coef[genes] += change
        self.predictor = self.predictor + shift
        if self.clinical.shape[1]:
            offset = self.predictor - self.clinical @ self._clinical_coef
            fit = maximise(self.clinical, self.sets, offset=offset, start=self._clinical_coef)
            self._clinical_coef, self.predictor = fit.coef, offset + self.clinical @ fit.coef
        self.loglik, self.hazards = evaluate(self.predictor, self.sets)


# Which genes one model moves, and by how much, given its number and every gene's score.
Step = Callable[[FoldedGenes, int, Stage, Floats], tuple[Ints, Floats]]


@dataclass(frozen=True, eq=False)
class Stagewise:
    coef: Floats  # of the genes, per unit
    steps: int
    cv_loglik: Floats  # after 0, 1, ... steps; empty without folds


def advance(
    genes: FoldedGenes, clinical: Floats, outcome: Outcome, ties: Ties, step: Step, most: int
) -> Stagewise:
    """Take `most` steps or, with folds, the number with the best cross-validated likelihood."""
    stages = [
        Stage(risk_sets_among(outcome, rows, ties), len(rows), clinical, len(genes.sd))
        for rows in genes.rows
    ]
    *folds, final = stages

    def held_out() -> float:
        return sum(evaluate(fold.predictor, final.sets)[0] - fold.loglik for fold in folds)

    curve, best, coef = [held_out()], 0, final.coef.copy()
    residuals = np.zeros((len(stages), len(outcome)))
    for taken in range(1, most + 1):
        for model, stage in enumerate(stages):
            residuals[model, stage.sets.order] = stage.hazards.residual
        moved = 0
        for model, scores in enumerate(genes.scores(residuals)):
            chosen, change = step(genes, model, stages[model], scores)
            stages[model].move(chosen, change, genes.values(model, chosen) @ change)
            moved += len(chosen)
        if not moved:
            break
        curve.append(held_out())
        if not folds or curve[-1] > curve[best]:
            best, coef = taken, final.coef.copy()
        if taken > 2 * best + _PATIENCE or has_fallen(np.array(curve), outcome.events):
            break
    return Stagewise(coef / genes.sd, best, np.array(curve if folds else []))
