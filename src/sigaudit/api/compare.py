"""Compare recipes on a cohort."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from sigaudit.api.plans import analysed, make_plan
from sigaudit.api.record import cohort_summary, header
from sigaudit.api.result_kinds import Comparison
from sigaudit.api.running import running
from sigaudit.api.settings import AuditSettings
from sigaudit.audits import stages
from sigaudit.audits.compare import compare_recipes, compared_recipe
from sigaudit.audits.performance import Performance
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError
from sigaudit.recipes import as_recipe
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.report.compare.sentences import worded_contests
from sigaudit.results.audit import Trials
from sigaudit.results.compare import CompareAsked, CompareRecord
from sigaudit.runner.runner import Progress
from sigaudit.storage import validated


def compare(
    cohort: Cohort,
    recipes: Sequence[object],
    *,
    effort: str = "standard",
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    scheduler: object = None,
    checkpoint: str | Path | None = None,
) -> Comparison:
    """Cross-validate several recipes on the same folds, which are also those of `audit`.

    Gives their paired differences, and how much of the winner's C comes from being picked. With a
    split, only the training patients are used.
    """
    settings = validated(AuditSettings, {"effort": effort, "seed": seed}, "Bad setting")
    built = [as_recipe(recipe) for recipe in ([recipes] if isinstance(recipes, str) else recipes)]
    for place, recipe in enumerate(built):  # Two pipelines are both called Pipeline.
        if isinstance(recipe, OwnRecipe) and recipe.title in (r.label() for r in built[:place]):
            built[place] = recipe.changed(title=f"{recipe.title} ({place + 1})")
    labels = [recipe.label() for recipe in built]
    if len(set(labels)) < max(len(labels), 2):
        raise InputError(
            "Give two recipes or more to compare, each with a name or settings of its own."
        )

    def show(label: str, state: Progress) -> None:
        if progress is not None:
            own = state.stage == stages.CROSS_VALIDATION.label
            progress(replace(state, stage=f"{state.stage} of {label}") if own else state)

    cohort, how = analysed(cohort), (settings.seed, jobs, progress, scheduler, checkpoint)
    with running(*how, depends_on=["compare", settings, *built, cohort]) as runner:
        plans = [
            make_plan(cohort, recipe, settings, replace(runner, progress=partial(show, label)))
            for recipe, label in zip(built, labels, strict=True)
        ]
        performances = [Performance(plan) for plan in plans]
        contests, failures = compare_recipes(performances)
    trials = Trials(**asdict(settings.sizes))
    record = CompareRecord(
        **header(*(plan.runner for plan in plans)),
        kind="compare",
        settings=CompareAsked(effort=settings.effort, seed=settings.seed, trials=trials),
        cohort=cohort_summary(cohort),
        recipes=tuple(map(compared_recipe, performances)),
        comparison=worded_contests(contests, failures),
    )
    return Comparison(record)
