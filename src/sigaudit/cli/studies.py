"""`sigaudit simulate`, `design` and `reproduce`."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from sigaudit.cli.arguments import GROUPS, as_flag, from_options, given
from sigaudit.cli.cohort_options import CohortArguments, read_after_checking, reading_options
from sigaudit.cli.run_options import OutputArguments, ResumableArguments
from sigaudit.messages import InputError
from sigaudit.options.audit import EffortOptions
from sigaudit.options.base import Section
from sigaudit.options.cohort import CohortOptions
from sigaudit.options.population import PopulationOptions
from sigaudit.options.run import RunOptions
from sigaudit.options.studies import DesignOptions, SimulationOptions

if TYPE_CHECKING:
    from sigaudit.cohort.cohort import Cohort

# Beside a real cohort these two mean something else, so only `simulate` has them as its own.
_SHARED_WITH_COHORTS = ("genes", "covariates")
_USUAL = ("real_genes", "effect", "correlation", "module_size", "censored")
_NOT_FOR_SET = {
    *EffortOptions.model_fields,
    *RunOptions.model_fields,
    *("recipe", "target", "expression", "pilot", "cohort", "study"),
}


@from_options(PopulationOptions, only=_USUAL, with_defaults=False)  # Each study has its own.
class PopulationArguments:
    set: Annotated[
        tuple[str, ...], Parameter(group=GROUPS[Section.POPULATION], show_default=False)
    ] = ()
    "Any other setting as KEY=VALUE, such as time_step=1. May be repeated."


@from_options(
    SimulationOptions, PopulationOptions, only=("patients", "seed", *_SHARED_WITH_COHORTS)
)
class SimulationArguments:
    pass


@from_options(CohortOptions, only=("genes_in", "transform"))
class MatrixArguments:
    pass


@from_options(
    EffortOptions, DesignOptions, only=("effort", "seed", "patients", "target", "total", "fdr")
)
class DesignArguments:
    pass


@from_options(EffortOptions)
class ReproductionArguments:
    patients: str | None = None
    "The sizes to simulate, with commas between them. By default, those of the study."


def simulate(
    *,
    output: OutputArguments,
    size: SimulationArguments | None = None,
    population: PopulationArguments | None = None,
    expression: Path | None = None,
    matrix: MatrixArguments | None = None,
    effort: Annotated[str | None, Parameter(show=False)] = None,
) -> None:
    """Write a simulated cohort as two CSV files, with its truth.

    By default 20 of the genes have the effect 0.2.

    Parameters
    ----------
    expression
        Your own expression file. Only the outcomes are then simulated.
    """
    from sigaudit.api import simulate as library
    from sigaudit.readers.files import read_patients

    settings = _settings(population) | given(size)
    output.check("simulate", expression)
    measured = None if expression is None else read_patients(expression, **given(matrix))
    output.finish(library.simulate(expression=measured, **settings))


def design(
    expression: Path | None = None,
    clinical: Path | None = None,
    /,
    *,
    run: ResumableArguments,
    plan: DesignArguments | None = None,
    recipe: str = "screen-lasso",
    cohort: CohortArguments | None = None,
    population: PopulationArguments | None = None,
) -> None:
    """How many patients? From assumptions, or from a pilot cohort.

    Without a pilot, --genes is the number of genes. By default 20 of 1,000 have the effect 0.2.

    Parameters
    ----------
    expression
        The pilot's expression file, if there is a pilot.
    clinical
        The pilot's clinical file.
    recipe
        How the signature will be built, with any settings, as in top-genes:k=10.
    """
    from sigaudit.api import studies as library
    from sigaudit.cli.recipe_argument import one_recipe
    from sigaudit.recipes.table import parse_settings

    built, settings = one_recipe([recipe], ()), _settings(population) | given(plan)
    settings["target"] = parse_settings(settings.get("target", ()))
    pilot = _cohort(expression, clinical, cohort, settings, run, "design")
    with run.keywords() as keywords:
        result = library.design(pilot, recipe=built, **keywords, **settings)
    run.finish(result)


def reproduce(
    study: Literal["optimism", "selection", "fragility"],
    expression: Path | None = None,
    clinical: Path | None = None,
    /,
    *,
    run: ResumableArguments,
    size: ReproductionArguments | None = None,
    cohort: CohortArguments | None = None,
    population: PopulationArguments | None = None,
) -> None:
    """Run a published study, and set each of its claims beside what is found.

    Without a cohort, --genes is the number of genes. For fragility, --set also takes the settings
    of the supergenes recipe.

    Parameters
    ----------
    study
        Which one.
    expression
        For fragility: your own expression file.
    clinical
        For fragility: your own clinical file, with a --split.
    """
    from sigaudit.api import studies as library
    from sigaudit.recipes import Supergenes

    # --set correlation is the recipe's. That of the simulated modules is --correlation.
    recipe_settings = set(Supergenes.model_fields) if study == "fragility" else set()
    changes = {k: v for k, v in _typed_with_set(population).items() if k in recipe_settings}
    settings = _settings(population, leaving_out=recipe_settings) | given(size)
    kind = "reanalysis" if study == "fragility" else study
    data = _cohort(expression, clinical, cohort, settings, run, kind)
    with run.keywords() as keywords:
        recipe = Supergenes(**changes) if changes else None
        result = library.reproduce(study, data, recipe=recipe, **keywords, **settings)
    run.finish(result)


def _typed_with_set(population: PopulationArguments | None) -> dict[str, Any]:
    from sigaudit.recipes.table import parse_settings

    typed = parse_settings(population.set if population else ())
    for name in typed.keys() & _NOT_FOR_SET:
        raise InputError(f"{name} is not for --set. See --help.")
    return typed


def _settings(
    population: PopulationArguments | None, leaving_out: Collection[str] = ()
) -> dict[str, Any]:
    typed = {k: v for k, v in _typed_with_set(population).items() if k not in leaving_out}
    return typed | {name: value for name, value in given(population).items() if name != "set"}


def _cohort(
    expression: Path | None,
    clinical: Path | None,
    arguments: CohortArguments | None,
    settings: dict[str, Any],
    run: ResumableArguments,
    kind: str,
) -> "Cohort | None":
    """Without files, --genes and --covariates go to `settings`, as those of a population."""
    if expression is not None:
        return read_after_checking(run, kind, expression, clinical, reading_options(arguments))
    for name, value in given(arguments).items():
        if name not in _SHARED_WITH_COHORTS:
            raise InputError(f"{as_flag(name, ...)} is for a cohort, but no file is given.")
        settings[name] = str(value)
    run.check(kind)
    return None
