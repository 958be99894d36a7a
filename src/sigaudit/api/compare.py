"""Compare recipes on a cohort."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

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
from sigaudit.options.audit import EffortOptions
from sigaudit.options.keywords import takes
from sigaudit.options.run import RunOptions
from sigaudit.recipes import as_recipe
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.report.compare.sentences import worded_contests
from sigaudit.results.audit import Trials
from sigaudit.results.compare import CompareAsked, CompareRecord
from sigaudit.runner.runner import Progress


@takes(EffortOptions, RunOptions)
def compare(cohort: Cohort, recipes: Sequence[object], **options: Any) -> Comparison:
    """Cross-validate several recipes on the same folds, which are also those of `audit`.

    Parameters
    ----------
    cohort
        The patients. With a split, only the training patients are used.
    recipes
        Two or more, each in any form that `audit` takes.

    Returns
    -------
    Comparison
        Their paired differences, and how much of the winner's C comes from being picked.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> result = sa.compare(cohort, ["top-genes:k=2", "top-genes:k=5"], effort="quick")
    >>> "The best honest C" in result.summary()
    True
    """
    run = RunOptions.taken_from(options)
    settings = AuditSettings(**dict(EffortOptions.checked(options)))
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
        if run.progress is not None:
            own = state.stage == stages.CROSS_VALIDATION.label
            run.progress(replace(state, stage=f"{state.stage} of {label}") if own else state)

    cohort = analysed(cohort)
    with running(run, settings.seed, depends_on=["compare", settings, *built, cohort]) as runner:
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
