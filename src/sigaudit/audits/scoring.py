"""Scores for patients who took no part in building a model."""

from dataclasses import dataclass

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Model, Signature, risk_of
from sigaudit.recipes.training import learn_cutpoint
from sigaudit.sampling.folds import hold_out, stratified_folds
from sigaudit.stats.concordance import Concordance, harrell_c


def cutpoint_of(model: Model, recipe: Recipe, training_risk: Floats, outcome: Outcome) -> float:
    if isinstance(model, Signature):
        return model.cutpoint
    return learn_cutpoint(training_risk, outcome, recipe.cutpoint)


def high_risk_among(model: Model, recipe: Recipe, training: Cohort, scored: Cohort) -> Flags:
    """Who is above the cut-point that the training patients set. Genes alone."""
    risk = risk_of(model, scored.patients.without_covariates())
    if isinstance(model, Signature):
        return risk > model.cutpoint
    training_risk = risk_of(model, training.patients.without_covariates())
    return risk > cutpoint_of(model, recipe, training_risk, training.outcome)


def standardised(score: Floats, training_score: Floats) -> Floats:
    """On a scale that different folds share. A constant score is 0."""
    if np.ptp(training_score) == 0:
        return np.zeros(len(score))
    return (score - float(training_score.mean())) / float(training_score.std())


@dataclass(frozen=True)
class Prevalidation:
    """One cross-validation of a recipe: each patient scored by a model built without them."""

    score: Floats
    high_risk: Flags
    folds: list[Concordance]


def prevalidate(
    recipe: Recipe, cohort: Cohort, folds: int, rng: np.random.Generator
) -> Prevalidation:
    fold = stratified_folds(cohort.outcome, folds, rng)
    result = Prevalidation(np.empty(len(cohort)), np.empty(len(cohort), np.bool_), [])
    for label in range(folds):
        held = fold == label
        training, test = hold_out(cohort, held)
        model = recipe.rebuild(training, seed=rng)
        risk, training_risk = risk_of(model, test.patients), risk_of(model, training.patients)
        result.score[held] = standardised(risk, training_risk)
        result.high_risk[held] = risk > cutpoint_of(model, recipe, training_risk, training.outcome)
        result.folds.append(harrell_c(risk, test.outcome))
    return result
