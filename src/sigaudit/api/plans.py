"""From a user's arguments to the plan that every question starts from."""

import numpy as np

from sigaudit.api.settings import AuditSettings
from sigaudit.audits.plan import Plan
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError
from sigaudit.recipes import Recipe
from sigaudit.recipes.variants import variants_of
from sigaudit.runner.runner import Runner
from sigaudit.stats.accuracy import checked_horizon, usual_time


def analysed(cohort: Cohort) -> Cohort:
    """Complete cases in order of id, so that the order of a file's rows has no say in the folds."""
    if not isinstance(cohort, Cohort):
        raise InputError("The first argument must be a Cohort, from Cohort() or read_cohort().")
    cohort = cohort.complete_cases()
    return cohort.take(np.argsort(cohort.ids))


def make_plan(
    cohort: Cohort,
    recipe: Recipe,
    settings: AuditSettings,
    runner: Runner,
) -> Plan:
    training, folds = cohort.training(), settings.sizes.folds
    purpose = f"{folds}-fold cross-validation (effort {settings.effort!r})"
    training.outcome.require_events(folds, purpose)
    if len(training) < 2 * folds or len(np.unique(training.time[training.event])) < 2:
        raise InputError(
            f"{purpose} needs at least {2 * folds} patients and two different event times. There "
            f"are {len(training)} patients."
        )
    variants_of(recipe, settings.grid)  # A bad grid is refused before the long work, not after it.
    unit, outcome = cohort.patients.table.preparation.time_unit, training.outcome
    at = checked_horizon(outcome, settings.at).at if settings.at else usual_time([outcome], unit)
    useful = settings.useful_c, settings.useful_gain
    return Plan(training, recipe, settings.sizes, runner, *useful, cohort, settings.grid, at)
