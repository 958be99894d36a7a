"""Supervised principal components (Bair and Tibshirani)."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from sigaudit.cohort.patients import Expression, Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.recipes.recipe import Count, Folds, Nearby, SignatureRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import NO_GENES, Training, strongest
from sigaudit.stats.components import Components
from sigaudit.stats.cox import evaluate, maximise
from sigaudit.stats.genes import GeneScreen, GeneSurvey, survey_genes
from sigaudit.stats.tuning import risk_sets_among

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
        return 2 * self.decorrelate

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        whole = _Part(self, training, np.arange(len(training.outcome)))
        threshold = (
            self._tuned(training, whole.size, rng) if self.threshold is None else self.threshold
        )
        if np.isfinite(threshold):
            training.details["threshold"] = threshold
        return self._weigh(training, strongest(whole.size, None, whole.size >= threshold), rng)

    def _weigh(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        if len(genes) == 0:
            return training.cox_signature(NO_GENES)
        whole = _Part(self, training, np.arange(len(training.outcome)))
        values = whole.values(genes)
        fit = whole.fit(values)
        signature = training.weighted_signature(genes, fit.weights)
        return replace(signature, importance=(fit.first @ values)[fit.weights != 0])

    def _tuned(self, training: Training, size: Floats, rng: np.random.Generator) -> float:
        ranked = size[strongest(size, self.most_genes)]
        if len(ranked) == 0:
            return np.inf
        grid = np.linspace(ranked[min(FEWEST_GENES, len(ranked)) - 1], ranked[-1], THRESHOLDS)
        thresholds, fold = np.append(np.inf, grid), training.inner_folds(self.folds, rng)
        curve = np.zeros(len(thresholds))
        for label in np.unique(fold):
            part = _Part(self, training, np.flatnonzero(fold != label))
            genes = strongest(part.size, None, part.size >= thresholds[-1])
            values, held_out = part.values(genes), {}
            for place, threshold in enumerate(thresholds):
                count = int((part.size[genes] >= threshold).sum())
                if count not in held_out:
                    # The fold's model is frozen, so predicting backwards counts against it.
                    fit = part.fit(values[:, :count])
                    held_out[count] = evaluate(fit.predictor, training.sets)[0] - fit.loglik
                curve[place] += held_out[count]
        return float(thresholds[np.argmax(curve)])

    def _nearby(self) -> Nearby:
        given = [] if self.threshold is None else [0.85 * self.threshold, 1.15 * self.threshold]
        counts = [max(self.components - 1, 1), self.components + 1]
        return {"threshold": given, "components": counts, "folds": [] if given else [5, 10]}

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
    predictor: Floats  # for every patient, not only the part's own
    loglik: float
    first: Floats  # the first component on superpc's scale, higher for higher hazard


class _Part:
    """The recipe's steps, learnt on some of the training rows and applied to them all."""

    def __init__(self, recipe: SuperPC, training: Training, rows: Ints) -> None:
        self.recipe, self.training, self.rows = recipe, training, rows
        self.sets = risk_sets_among(training.outcome, rows, recipe.ties)
        self.survey = survey_genes(training.cohort.patients.take(rows))
        self.taken_out = training.clinical[:, : None if recipe.decorrelate else 0]

    @cached_property
    def size(self) -> Floats:
        """The absolute moderated score of each gene, with Breslow's ties as published."""
        survey, table = self.survey, self.survey.patients.table
        if self.taken_out.shape[1]:
            residuals = self.values(np.arange(len(table.genes)))[self.rows]
            patients = Patients(Expression(residuals, tuple(survey.patients.ids), table.genes))
            survey = GeneSurvey(patients, survey.fill, survey.mostly_missing, survey.flat)
        sets = self.training.outcome.take(self.rows).risk_sets("breslow")
        return np.abs(GeneScreen(survey, sets, np.empty((len(self.rows), 0))).moderated())

    def values(self, genes: Ints) -> Floats:
        """Centred and, if asked, decorrelated."""
        values = replace(self.survey, patients=self.training.cohort.patients).values(genes)
        design = np.column_stack((np.ones(len(values)), self.taken_out))
        values -= design @ (np.linalg.pinv(design[self.rows]) @ values[self.rows])
        return values

    def fit(self, values: Floats) -> _Fit:
        clinical, loadings = self.training.clinical, np.empty((values.shape[1], 0))
        if values.shape[1]:
            found = Components(values[self.rows], self.recipe.components)
            loadings = np.column_stack([found.weights(unit) for unit in np.eye(len(found.squares))])
        scores = values @ loadings
        design = np.hstack((clinical, scores))
        fit = maximise(design, self.sets)
        coef = fit.coef[clinical.shape[1] :]
        first = scores[:, :1] @ (np.sign(coef[:1]) / np.abs(loadings[:, :1]).sum(axis=0))
        return _Fit(loadings @ coef, design @ fit.coef, fit.loglik, first)
