"""Scores for patients who took no part in building a model."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Model, Signature
from sigaudit.sampling.folds import hold_out, stratified_folds
from sigaudit.stats.concordance import Concordance, harrell_c


def risk_of(model: Model, patients: Patients) -> Floats:
    risk = np.asarray(model.risk(patients), np.float64)
    if risk.shape != (len(patients),) or not np.isfinite(risk).all():
        raise ValueError("The model did not give one finite score for each patient.")
    return risk


def cutpoint_of(model: Model, training_risk: Floats) -> float:
    return model.cutpoint if isinstance(model, Signature) else float(np.median(training_risk))


def standardised(score: Floats, training_score: Floats) -> Floats:
    """On a scale that different folds share. A constant score is 0."""
    if np.ptp(training_score) == 0:
        return np.zeros(len(score))
    return (score - float(training_score.mean())) / float(training_score.std())


def pooled_c(folds: Iterable[Concordance]) -> float:
    """Pairs are counted inside folds, since each fold's scores are on a scale of their own."""
    counts = np.array([(fold.concordant + fold.tied / 2, fold.pairs) for fold in folds])
    right, pairs = counts.reshape(-1, 2).sum(axis=0)
    return float(right / pairs) if pairs else np.nan


@dataclass(frozen=True)
class Prevalidation:
    """One cross-validation of a recipe: each patient scored by a model built without them."""

    score: Floats
    high_risk: Flags
    folds: list[Concordance]


def prevalidate(
    recipe: Recipe, cohort: Cohort, folds: int, rng: np.random.Generator
) -> Prevalidation:
    fold = stratified_folds(cohort.event, folds, rng)
    result = Prevalidation(np.empty(len(cohort)), np.empty(len(cohort), np.bool_), [])
    for label in range(folds):
        held = fold == label
        training, test = hold_out(cohort, held)
        model = recipe.fit(training, seed=rng)
        risk, training_risk = risk_of(model, test.patients), risk_of(model, training.patients)
        result.score[held] = standardised(risk, training_risk)
        result.high_risk[held] = risk > cutpoint_of(model, training_risk)
        result.folds.append(harrell_c(risk, test.outcome))
    return result
