"""Several recipes on the same folds, and what it costs to pick the winner."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import gene_count
from sigaudit.audits.verdicts import too_many_failures
from sigaudit.cohort.cohort import Cohort
from sigaudit.recipes.best_of import BestOf
from sigaudit.results.by_model import Role
from sigaudit.results.compare import ComparedRecipe, Contest, Contests, Difference
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.grounds import TooManyFailures
from sigaudit.runner.runner import Results
from sigaudit.stats.concordance import Concordance, pooled_c
from sigaudit.stats.intervals import Interval, cross_validation_interval


def compare_recipes(performances: list[Performance]) -> tuple[Contests, TooManyFailures | None]:
    """The plans must share their cohort, effort and seed, and so their folds.

    If too many trials failed there is no winner, and the second value says so.
    """
    first = performances[0]
    labels = [performance.plan.recipe.label() for performance in performances]
    roles: list[Role] = [role for role in first.models if role != "clinical"]
    chooser = BestOf(recipes=tuple(performance.plan.recipe for performance in performances))

    def pick(training: Cohort, test: Cohort, rng: np.random.Generator) -> dict[Role, int]:
        cohorts = {"genes": training.without_covariates(), "combined": training}
        return {role: chooser.winner(cohorts[role], rng) for role in roles}

    picks = first.over_folds(stages.PICKING_THE_WINNER, pick)
    every_run: list[Results[Any]] = [picks, *(performance.results for performance in performances)]
    keys = [key for key in picks.records if all(key in run.records for run in every_run)]
    withheld = next(filter(None, map(too_many_failures, every_run)), None)

    def folds_of(recipe: int, role: Role) -> list[Concordance]:
        return [performances[recipe].results.records[key].concordance[role] for key in keys]

    def difference(one: list[Concordance], other: list[Concordance], floor: float) -> Interval:
        gaps = np.array([a.value - b.value for a, b in zip(one, other, strict=True) if a.pairs])
        gap = pooled_c(one) - pooled_c(other)
        return cross_validation_interval(gap, gaps, first.plan.effort.folds, floor)

    def frozen_se(one: int, other: int, role: Role) -> float:
        return performances[one].apparent[role].se_against(performances[other].apparent[role])

    def between(one: int, other: int, role: Role) -> Interval:
        return difference(folds_of(one, role), folds_of(other, role), frozen_se(one, other, role))

    contests = {}
    for role in roles:
        folds = [folds_of(recipe, role) for recipe in range(len(labels))]
        ranking = np.argsort([-pooled_c(of_recipe) for of_recipe in folds], kind="stable").tolist()
        picked = [picks.records[key][role] for key in keys]
        nested = [folds[recipe][place] for place, recipe in enumerate(picked)]
        claimed, honest = pooled_c(folds[ranking[0]]), pooled_c(nested)
        # Each fold sets the winner against its own pick, and adds its share of that variance.
        errors = [frozen_se(ranking[0], recipe, role) for recipe in picked]
        cost_floor = float(np.linalg.norm(errors)) / math.sqrt(max(len(errors), 1))
        contests[role] = Contest(
            summary=UNWORDED,
            winner=None if withheld else labels[ranking[0]],
            winner_c=claimed,
            picking_c=honest,
            cost=as_estimate(difference(folds[ranking[0]], nested, cost_floor)),
            times_picked={label: picked.count(recipe) for recipe, label in enumerate(labels)},
            differences=tuple(
                Difference(first=labels[a], second=labels[b], **between(a, b, role)._asdict())
                for a, b in combinations(ranking, 2)
            ),
        )
    return Contests(genes=contests["genes"], combined=contests.get("combined")), withheld


def compared_recipe(performance: Performance) -> ComparedRecipe:
    recipe = performance.plan.recipe
    return ComparedRecipe(
        label=recipe.label(),
        settings=recipe.settings(),
        description=recipe.describe(),
        genes=gene_count(performance.models["genes"]),
        concordance=performance.concordance_summaries(),
    )
