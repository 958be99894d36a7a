"""The step that the recipes with an elastic-net penalty share."""

import numpy as np
from pydantic import Field

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.options.base import Positive
from sigaudit.recipes.recipe import USUAL_FOLDS, Folds, Nearby, SignatureRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import NO_GENES, Training
from sigaudit.stats.components import Components
from sigaudit.stats.lasso import ElasticNet, Rule
from sigaudit.stats.tuning import standardise

# Ridge penalties are tried from far above the largest component's variance, where every weight is
# nearly 0, to far below the average component's, where the fit is nearly unpenalised.
_RIDGE_ABOVE_LARGEST, _RIDGE_BELOW_AVERAGE = 30, 1000
_RIDGE_STEP = 0.1  # in log10 of the penalty


class PenalisedRecipe(SignatureRecipe):
    """Fits a penalised Cox model, with a penalty that is either given or cross-validated."""

    penalty: Positive | None = Field(
        default=None,
        description=(
            "A fixed penalty, on glmnet's scale. Without it, cross-validation chooses one."
        ),
    )
    folds: Folds = 10
    rule: Rule = Field(
        default="min",
        description=(
            "'min' takes the penalty with the best cross-validated partial likelihood, and '1se' "
            "the largest within one standard error of that."
        ),
    )

    def _penalised(
        self, training: Training, genes: Ints, rng: np.random.Generator, alpha: float = 1.0
    ) -> Signature:
        if len(genes) == 0:
            return training.cox_signature(NO_GENES)
        if alpha == 0:
            return training.weighted_signature(genes, self._ridge(training, genes, rng))
        columns = training.survey.columns(genes, training.clinical)
        free = np.arange(len(columns)) < training.coding.width
        net = ElasticNet(columns, training.outcome, free=free, alpha=alpha, ties=self.ties)
        return training.weighted_signature(genes, self._solve(net, training, rng)[~free])

    def _ridge(self, training: Training, genes: Ints, rng: np.random.Generator) -> Floats:
        """Solve ridge regression on the genes' principal components.

        That is exact, as the weights lie in the span of the patients' profiles, and there are
        fewer components than patients.
        """
        standardised = training.survey.values(genes)
        sd = standardise(standardised)
        components = Components(standardised)
        design = np.hstack((training.clinical, components.scores))
        free = np.arange(design.shape[1]) < training.coding.width
        net = ElasticNet(
            design.T.copy(), training.outcome, free=free, alpha=0.0, ties=self.ties, components=True
        )
        variances = components.squares / len(training.outcome)
        limits = [_RIDGE_ABOVE_LARGEST * variances[0], variances.mean() / _RIDGE_BELOW_AVERAGE]
        largest, smallest = np.log10(limits).tolist()
        penalties = 10 ** np.arange(largest, smallest, -_RIDGE_STEP, dtype=np.float64)
        return components.weights(self._solve(net, training, rng, penalties)[~free]) / sd

    def _solve(
        self,
        net: ElasticNet,
        training: Training,
        rng: np.random.Generator,
        penalties: Floats | None = None,
    ) -> Floats:
        if self.penalty is not None:
            return net.solve(self.penalty)
        tuned = net.tune(training.inner_folds(self.folds, rng), penalties, rule=self.rule)
        training.details["penalty"] = tuned.penalty
        return tuned.coef

    def _penalty_step(self) -> str:
        if self.penalty is not None:
            return f"with a penalty of {self.penalty:g}"
        choice = {"min": "the best", "1se": "one standard error of the best"}[self.rule]
        return f"with the penalty at {choice} {self.folds}-fold cross-validated partial likelihood"

    def _nearby_penalties(self) -> Nearby:
        if self.penalty is not None:
            return {"penalty": [self.penalty / 1.5, self.penalty * 1.5]}
        return {"rule": ["min", "1se"], "folds": USUAL_FOLDS}
