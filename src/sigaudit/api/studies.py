"""Plan a study, or run one of the published ones."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from sigaudit.api.plans import analysed
from sigaudit.api.record import header
from sigaudit.api.result_kinds import OptimismStudy, Reanalysis, SelectionStudy, StudyPlan
from sigaudit.api.running import running
from sigaudit.api.study_records import (
    design_record,
    optimism_record,
    reanalysis_record,
    selection_record,
)
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError, mention
from sigaudit.options.audit import EffortOptions
from sigaudit.options.base import EffortName, Size
from sigaudit.options.keywords import takes
from sigaudit.options.population import PopulationOptions
from sigaudit.options.run import RunOptions
from sigaudit.options.studies import DesignOptions
from sigaudit.recipes import ScreenLasso, Supergenes, as_recipe
from sigaudit.results.reanalysis import ReanalysisRecord, SimulatedReanalysisAsked
from sigaudit.results.record import RunSettings
from sigaudit.runner.runner import Runner
from sigaudit.storage import Settings
from sigaudit.studies import reanalysis
from sigaudit.studies.design.planner import plan_study
from sigaudit.studies.grids import divide_settings
from sigaudit.studies.optimism import optimism_study
from sigaudit.studies.selection import selection_study

_SIMULATED = ("optimism", "selection")


class _Reanalysis(Settings):
    patients: Size = reanalysis.DAVE_PATIENTS


@takes(DesignOptions, PopulationOptions, EffortOptions, RunOptions)
def design(pilot: Cohort | None = None, *, recipe: object = None, **settings: Any) -> StudyPlan:
    """What would a study of each size find? See docs/simulation.md.

    Parameters
    ----------
    pilot
        A cohort like the one planned. Without it, the population is as the options say.
    recipe
        How the signature will be built, in any form that `audit` takes.

    Returns
    -------
    Result
        What each size finds, and any size that reaches the `target` or divides the `total`.

    Examples
    --------
    >>> plan = sa.design(genes=30, patients=[50, 100], sets=4, recipe="top-genes:k=5")
    >>> [size["patients"] for size in plan.to_dict()["sizes"]]
    [50, 100]
    """
    where, run = RunOptions.taken_from(settings), EffortOptions.taken_from(settings)
    built = ScreenLasso() if recipe is None else as_recipe(recipe)
    pilot = None if pilot is None else analysed(_without_covariates(pilot))
    with running(where, run.seed, depends_on=["design", run, settings, built, pilot]) as runner:
        plan = plan_study(settings, pilot and pilot.training(), built, run.effort, runner)
    return StudyPlan(design_record(plan, pilot, header(runner)))


@takes(EffortOptions, RunOptions, others=True)
def reproduce(
    study: str, cohort: Cohort | None = None, *, recipe: Supergenes | None = None, **settings: Any
) -> OptimismStudy | SelectionStudy | Reanalysis:
    """Run a published study, and set each of its claims beside what is found.

    Parameters
    ----------
    study
        "optimism", "selection" or "fragility".
    cohort
        For "fragility": your own, which needs a split.
    recipe
        For "fragility": the supergenes recipe with other settings.
    **settings
        Changes to the study or to its population, as docs/simulation.md lists them.

    Returns
    -------
    Result
        With the study's tables and figures.

    Examples
    --------
    >>> result = sa.reproduce("selection", genes=100, patients=50, sets=2, test_sets=2, jobs=1)
    >>> result.to_dict()["kind"]
    'selection'
    """
    where, run = RunOptions.taken_from(settings), EffortOptions.taken_from(settings)
    if study not in (*_SIMULATED, "fragility"):
        raise InputError(f"There is no study {study!r}. Choose optimism, selection or fragility.")
    if study in _SIMULATED and (cohort is not None or recipe is not None):
        raise InputError(f"The {study} study simulates its own cohorts, and has its own recipes.")
    with running(where, run.seed, depends_on=[study, run, settings, recipe, cohort]) as runner:
        if study == "fragility":
            return Reanalysis(_reanalysis(cohort, recipe, settings, run.effort, runner))
        # Small simulated sets spend much of their time in Python, which threads cannot share.
        runner = replace(runner, processes=True)
        if study == "optimism":
            on_optimism = optimism_study(settings, run.effort, runner)
            return OptimismStudy(optimism_record(on_optimism, header(runner)))
        on_selection = selection_study(settings, run.effort, runner)
        return SelectionStudy(selection_record(on_selection, header(runner)))


def _without_covariates(cohort: Cohort) -> Cohort:
    return cohort.without_covariates() if isinstance(cohort, Cohort) else cohort


def _reanalysis(
    cohort: Cohort | None,
    recipe: Supergenes | None,
    given: dict[str, Any],
    effort: EffortName,
    runner: Runner,
) -> ReanalysisRecord:
    if recipe is not None and not isinstance(recipe, Supergenes):
        raise InputError("This study is of the supergenes recipe. For any other, run an audit.")
    changed = {} if recipe is None else recipe.model_dump(exclude_unset=True)
    cases, skipped, asked = [], None, RunSettings(effort=effort, seed=runner.seed)

    def add(name: str, title: str, data: Cohort, usual: Supergenes) -> None:
        cases.append(
            reanalysis.reanalyse(name, title, data, usual.changed(**changed), effort, runner)
        )

    if cohort is not None:
        cohort = analysed(_without_covariates(cohort))
        if given:
            raise InputError(
                f"With your own cohort nothing is simulated, so {min(given)} cannot be set."
            )
        if (test := cohort.test()) is None:
            raise InputError(f"This study needs a split. Name its column with {mention('split')}.")
        for side in (cohort.training(), test):
            side.outcome.require_events(5, "each side of the split")
        add("own", "Your cohort", cohort, Supergenes())
    else:
        settings, changes = divide_settings(_Reanalysis, given, reanalysis.DAVE)
        simulated = reanalysis.simulated_cases(changes)
        assumptions = simulated["no_effect"][1].model_dump()
        asked = SimulatedReanalysisAsked(**assumptions, patients=settings.patients, **dict(asked))
        if find_spec("SurvSet") is None:
            skipped = "The real cohort was skipped. Install sigaudit's 'demo' extra for it."
        else:
            title = "Real: lymphoma (Rosenwald and others, 2002), as SurvSet's DLBCL"
            add("lymphoma", title, _lymphoma(), Supergenes(linkage="average", correlation=0.3))
        for name, (title, assumed) in simulated.items():
            data = reanalysis.simulated_cohort(assumed, settings.patients, runner.rng(name, ()))
            add(name, f"Simulated: {title}", data, Supergenes())
    return reanalysis_record(cases, asked, cohort, skipped, header(runner))


def _lymphoma() -> Cohort:
    from SurvSet.data import SurvLoader

    table = SurvLoader().load_dataset("DLBCL")["df"].reset_index(drop=True)
    split = np.where(np.arange(len(table)) < 160, "train", "test")
    return Cohort(table.filter(regex="^num_"), table["time"], table["event"], split=split)
