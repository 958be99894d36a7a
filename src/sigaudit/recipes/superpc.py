"""Supervised principal components (Bair and Tibshirani)."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from sigaudit.cohort.patients import Expression, Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.recipes.recipe import USUAL_FOLDS, Count, Folds, Nearby, SignatureRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import NO_GENES, Training, strongest
from sigaudit.stats.components import Components
from sigaudit.stats.cox import evaluate, maximise
from sigaudit.stats.genes import GeneScreen, GeneSurvey, survey_genes
from sigaudit.stats.tuning import risk_sets_among

# As in R's superpc, 20 thresholds are tried, and the highest still keeps five genes.
THRESHOLDS = 20
FEWEST_GENES = 5


class SuperPC(SignatureRecipe):
    """Supervised principal components: a Cox model on components of the genes that score best.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> signature = sa.recipes.SuperPC(threshold=0.5).fit(cohort)
    >>> "importance" in signature.to_frame()
    True
    """

    name: ClassVar[str] = "superpc"
    threshold: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = Field(
        default=None,
        description=(
            "The moderated score that a gene must reach. Without it, cross-validated partial "
            "likelihood chooses among 20 thresholds and the model with no genes."
        ),
    )
    components: Count = Field(
        default=1, description="The number of principal components in the Cox model."
    )
    decorrelate: bool = Field(
        default=False, description="First take out of each gene what the covariates explain."
    )
    most_genes: Annotated[int, Field(ge=FEWEST_GENES)] = Field(
        default=2000, description="The thresholds that are tried keep from 5 genes to this many."
    )
    folds: Folds = 5

    @property
    def needs_processes(self) -> bool:
        return True

    @property
    def matrix_copies(self) -> int:
        return 2 if self.decorrelate else 0

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        whole = _Subset(self, training, np.arange(len(training.outcome)))
        scores, threshold = whole.gene_scores, self.threshold
        if threshold is None:
            threshold = self._tuned_threshold(training, scores, rng)
        if np.isfinite(threshold):
            training.details["threshold"] = threshold
        return self._weigh(training, strongest(scores, None, scores >= threshold), rng)

    def _weigh(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        if len(genes) == 0:
            return training.cox_signature(NO_GENES)
        whole = _Subset(self, training, np.arange(len(training.outcome)))
        values = whole.values(genes)
        fit = whole.fit(values)
        signature = training.weighted_signature(genes, fit.weights)
        return replace(signature, importance=(fit.first_component @ values)[fit.weights != 0])

    def _tuned_threshold(
        self, training: Training, scores: Floats, rng: np.random.Generator
    ) -> float:
        ranked = scores[strongest(scores, self.most_genes)]
        if len(ranked) == 0:
            return np.inf
        grid = np.linspace(ranked[min(FEWEST_GENES, len(ranked)) - 1], ranked[-1], THRESHOLDS)
        thresholds, fold = np.append(np.inf, grid), training.inner_folds(self.folds, rng)
        held_out_loglik = np.zeros(len(thresholds))
        for label in np.unique(fold):
            subset = _Subset(self, training, np.flatnonzero(fold != label))
            genes = strongest(subset.gene_scores, None, subset.gene_scores >= thresholds[-1])
            values, by_count = subset.values(genes), {}
            for position, threshold in enumerate(thresholds):
                count = int((subset.gene_scores[genes] >= threshold).sum())
                if count not in by_count:
                    # The fold's model is frozen, so predicting backwards counts against it.
                    fit = subset.fit(values[:, :count])
                    by_count[count] = evaluate(fit.predictor, training.sets)[0] - fit.loglik
                held_out_loglik[position] += by_count[count]
        return float(thresholds[np.argmax(held_out_loglik)])

    def _nearby(self) -> Nearby:
        thresholds = []
        if self.threshold is not None:
            thresholds = [0.85 * self.threshold, 1.15 * self.threshold]
        counts = [max(self.components - 1, 1), self.components + 1]
        return {
            "threshold": thresholds,
            "components": counts,
            "folds": [] if thresholds else USUAL_FOLDS,
        }

    def _steps(self) -> str:
        genes = "Genes, less what any covariates explain," if self.decorrelate else "Genes"
        limit = f"a threshold chosen by {self.folds}-fold cross-validated partial likelihood"
        limit = limit if self.threshold is None else f"{self.threshold:g}"
        count = "component" if self.components == 1 else f"{self.components} components"
        return (
            f"{genes} were kept if their moderated Cox score reached {limit}, and their first "
            f"{count} entered a Cox model (supervised principal components)."
        )


class _Fit(NamedTuple):
    weights: Floats
    predictor: Floats  # for every patient, not only the subset's own
    loglik: float
    first_component: Floats  # on the scale of R's superpc, and higher for higher hazard


class _Subset:
    """The recipe's steps, learnt on some of the training rows and applied to them all."""

    def __init__(self, recipe: SuperPC, training: Training, rows: Ints) -> None:
        self.recipe, self.training, self.rows = recipe, training, rows
        self.sets = risk_sets_among(training.outcome, rows, recipe.ties)
        self.survey = survey_genes(training.cohort.patients.take(rows))
        self.adjusted_for = training.clinical[:, : None if recipe.decorrelate else 0]

    @cached_property
    def gene_scores(self) -> Floats:
        """The absolute moderated score of each gene, with Breslow's ties as published."""
        survey, table = self.survey, self.survey.patients.table
        if self.adjusted_for.shape[1]:
            residuals = self.values(np.arange(len(table.genes)))[self.rows]
            patients = Patients(Expression(residuals, tuple(survey.patients.ids), table.genes))
            survey = GeneSurvey(patients, survey.fill, survey.mostly_missing, survey.flat)
        sets = self.training.outcome.take(self.rows).risk_sets("breslow")
        return np.abs(GeneScreen(survey, sets, np.empty((len(self.rows), 0))).moderated())

    def values(self, genes: Ints) -> Floats:
        """Every training patient's values, centred and perhaps decorrelated as in these rows."""
        values = replace(self.survey, patients=self.training.cohort.patients).values(genes)
        design = np.column_stack((np.ones(len(values)), self.adjusted_for))
        values -= design @ (np.linalg.pinv(design[self.rows]) @ values[self.rows])
        return values

    def fit(self, values: Floats) -> _Fit:
        clinical, loadings = self.training.clinical, np.empty((values.shape[1], 0))
        if values.shape[1]:
            components = Components(values[self.rows], self.recipe.components)
            units = np.eye(len(components.squares))
            loadings = np.column_stack([components.weights(unit) for unit in units])
        scores = values @ loadings
        design = np.hstack((clinical, scores))
        fit = maximise(design, self.sets)
        coef = fit.coef[clinical.shape[1] :]
        first = scores[:, :1] @ (np.sign(coef[:1]) / np.abs(loadings[:, :1]).sum(axis=0))
        return _Fit(loadings @ coef, design @ fit.coef, fit.loglik, first)
