"""Goeman's global test: do all the genes together say anything? It needs no recipe."""

import math

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.cox import FINITE
from sigaudit.kernels.global_test import global_moments
from sigaudit.kernels.information import information_factor, information_steps
from sigaudit.stats.cox import evaluate, maximise
from sigaudit.stats.genes import GeneSurvey

MOST_PATIENTS = 3000  # Time and memory grow with the square.


def inner_products(survey: GeneSurvey) -> Floats:
    """Patients × patients, over the usable genes, centred but not scaled."""
    gram = np.zeros((len(survey.patients), len(survey.patients)))
    for values in survey.centred_strips(np.flatnonzero(survey.usable)):
        gram += values @ values.T
    return gram


def null_skewness(gram: Floats, outcome: Outcome) -> float:
    """That of a quadratic form in independent residuals. A few strong components make it large."""
    between = gram - np.diag(np.diag(gram))
    for rows in outcome.by_group():  # Residuals sum to 0 in each.
        between[rows] -= between[rows].mean(axis=0)
        between[:, rows] -= between[:, rows].mean(axis=1, keepdims=True)
    size = float(np.linalg.norm(between))
    return math.sqrt(8) * float(np.vdot(between @ between, between)) / size**3 if size else math.inf


def global_z(gram: Floats, clinical: Floats, outcome: Outcome) -> float:
    """The standardised statistic, given the clinical columns, of which there may be none."""
    sets = outcome.risk_sets("breslow")
    fit = maximise(clinical, sets)
    hazards = evaluate(clinical @ fit.coef, sets)[1]
    gram = gram.take(sets.order, axis=0).take(sets.order, axis=1)
    size = float(np.linalg.norm(gram))
    given = np.ascontiguousarray(clinical[sets.order][:, fit.status == FINITE])
    if given.shape[1]:
        # The genes' residuals on the covariates, in the metric of the Cox information A'A.
        steps, given = information_steps(sets, hazards), given - given.mean(axis=0)
        solver = np.linalg.pinv(information_factor(given, steps))
        fitted = solver @ information_factor(gram, steps)
        both = solver @ information_factor(np.ascontiguousarray(fitted.T), steps)
        half = fitted.T - given @ both / 2
        gram -= np.hstack((given, half)) @ np.hstack((half, given)).T
    statistic, expectation, variance = global_moments(gram, sets, hazards)
    if not math.sqrt(variance) > 1e-10 * size:  # The covariates account for every gene.
        return 0.0
    return (statistic - expectation) / math.sqrt(variance)
