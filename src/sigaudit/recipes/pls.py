"""Pre-validated partial least squares components, joined with the covariates (Boulesteix)."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field, field_serializer, field_validator

from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.cox import FINITE, UNBOUNDED
from sigaudit.recipes.learners import (
    Learnt,
    fitted_copy,
    new_seed,
    predicted_risk,
    survival_forest,
)
from sigaudit.recipes.recipe import USUAL_FOLDS, Count, Folds, Nearby, Recipe
from sigaudit.recipes.scikit_learn import is_estimator
from sigaudit.recipes.signature import Model, Signature
from sigaudit.recipes.training import NO_GENES, Training
from sigaudit.stats.concordance import harrell_c, pooled_c
from sigaudit.stats.cox import evaluate, maximise
from sigaudit.stats.lockstep import FoldedGenes
from sigaudit.stats.pls import pls_components
from sigaudit.stats.tuning import risk_sets_among


class PLS(Recipe):
    """Pre-validated partial least squares components, joined with the covariates.

    The learner sees each training patient's components from the folds without that patient, so
    that the genes do not crowd out the covariates.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> sa.recipes.PLS(components=2).fit(cohort).details["components"] <= 2
    True
    """

    name: ClassVar[str] = "pls"
    components: Count = Field(
        default=3, description="The most components. The number used may be 0."
    )
    k: Count | None = Field(
        default=None,
        description=(
            "Use only this many genes: those that covary most with the martingale residuals, "
            "chosen in each fold. Without it, all are used."
        ),
    )
    learner: Any = Field(
        default="cox",
        description=(
            "'cox', 'forest' or, from Python, any survival estimator. They choose the number of "
            "components by AIC, by out-of-bag C and by cross-validated C, respectively."
        ),
    )
    folds: Folds = Field(
        default=10, description="The number of pre-validation folds, at most one for each event."
    )

    @field_validator("learner")
    @classmethod
    def _known_learner(cls, learner: object) -> object:
        if isinstance(learner, str) and learner.startswith("own "):
            raise ValueError(
                "this was your own estimator; pass it again, as rerun(study, recipe=...)"
            )
        if not (is_estimator(learner) or learner in ("cox", "forest")):
            raise ValueError("choose cox or forest or, from Python, pass a survival estimator")
        return learner

    @field_serializer("learner")
    def _learner_name(self, learner: object) -> str:
        return learner if isinstance(learner, str) else f"own {type(learner).__name__}"

    @property
    def needs_processes(self) -> bool:
        return bool(self.learner != "cox")

    @property
    def matrix_copies(self) -> int:
        return 2

    def _build(self, training: Training, rng: np.random.Generator) -> Model:
        genes, fold = training.usable_genes(), training.inner_folds(self.folds, rng)
        if len(genes) == 0:
            return training.cox_signature(NO_GENES)
        folded = FoldedGenes(training.survey.values(genes), fold)
        response = np.zeros((len(folded.rows), len(fold)))
        # The response is the martingale residual, which allows for censoring.
        for model, rows in enumerate(folded.rows):
            sets = risk_sets_among(training.outcome, rows, self.ties)
            response[model, sets.order] = evaluate(np.zeros(len(fold)), sets)[1].residual
        scores, weights = pls_components(folded, response, self.components, self.k)
        prevalidated = scores[:, fold, np.arange(len(fold))].T
        if self.learner == "cox":
            return self._fit_cox(training, genes, prevalidated, weights)
        return self._fit_learner(training, genes, prevalidated, weights, fold, rng)

    def _fit_cox(
        self, training: Training, genes: Ints, scores: Floats, weights: Floats
    ) -> Signature:
        width, best = training.coding.width, training.clinical_fit
        for count in range(1, self.components + 1):
            fit = maximise(np.hstack((training.clinical, scores[:, :count])), training.sets)
            # The first component is built to rise with the hazard; a negative slope is chance.
            plausible = fit.coef[width] > 0 and (fit.status[width:] == FINITE).all()
            lower_aic = fit.loglik - len(fit.coef) > best.loglik - len(best.coef)
            if plausible and lower_aic:
                best = fit
        count = training.details["components"] = len(best.coef) - width
        coef = np.append(best.coef[:width], best.coef[width:] @ weights[:count])
        unbounded = np.append(best.status[:width] == UNBOUNDED, np.zeros(len(genes), np.bool_))
        return training.signature(genes, coef, unbounded)

    def _fit_learner(
        self,
        training: Training,
        genes: Ints,
        scores: Floats,
        weights: Floats,
        fold: Ints,
        rng: np.random.Generator,
    ) -> Model:
        learner = survival_forest() if self.learner == "forest" else self.learner
        coding, order, seed = training.coding, training.shuffled_order(rng), new_seed(rng)
        outcome, fold = training.outcome.take(order), fold[order]
        names = [*coding.column_names(), *(f"component_{k + 1}" for k in range(self.components))]
        table = pd.DataFrame(np.hstack((training.clinical, scores))[order], columns=names)
        # Without covariates, a model must beat the C of chance. With them, it must beat their own.
        best, best_c, best_width = None, 0.5, 0
        for width in range(max(coding.width, 1), len(names) + 1):
            features = table.iloc[:, :width]
            fitted = fitted_copy(learner, features, outcome, seed)
            if self.learner == "forest":
                c = fitted.estimator.oob_score_
            else:
                c = _cross_validated_c(learner, features, outcome, fold, seed)
            if c > best_c or width == coding.width:
                best, best_c, best_width = fitted, c, width
        if best is None:
            return training.cox_signature(NO_GENES)

        read_genes = training.gene_reader(genes)
        centre = weights @ training.survey.values(genes).mean(axis=0)

        def features_of(patients: Patients) -> pd.DataFrame:
            components = read_genes(patients) @ weights.T - centre
            values = np.hstack((coding.design(patients), components))
            return pd.DataFrame(values, columns=names).iloc[:, :best_width]

        return Learnt(best, features_of)

    def _nearby(self) -> Nearby:
        sizes = [200] if self.k is None else [max(self.k // 2, 1), self.k * 2]
        counts = [max(self.components - 1, 1), self.components + 1]
        return {"components": counts, "k": sizes, "folds": USUAL_FOLDS}

    def _steps(self) -> str:
        genes = "all genes" if self.k is None else f"the {self.k:,} best genes"
        learners = {"cox": "a Cox model", "forest": "a random survival forest"}
        learner = learners.get(self._learner_name(self.learner), type(self.learner).__name__)
        return (
            f"Up to {self.components} partial least squares components of {genes}, on martingale "
            f"residuals, were pre-validated in {self.folds} folds and entered {learner}."
        )


def _cross_validated_c(
    learner: Any, features: pd.DataFrame, outcome: Outcome, fold: Ints, seed: int
) -> float:
    concordances = []
    for label in np.unique(fold):
        train, test = np.flatnonzero(fold != label), np.flatnonzero(fold == label)
        fitted = fitted_copy(learner, features.iloc[train], outcome.take(train), seed)
        risk = predicted_risk(fitted, features.iloc[test])
        concordances.append(harrell_c(risk, outcome.take(test)))
    return pooled_c(concordances)
