"""`sigaudit simulate`, `design` and `reproduce`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from sigaudit.cli.cohort_options import CohortArguments, given, input_files, reading_options
from sigaudit.cli.output import show_and_save
from sigaudit.cli.population_options import PopulationArguments
from sigaudit.cli.run_options import RunArguments
from sigaudit.messages import InputError

if TYPE_CHECKING:
    from sigaudit.cohort.cohort import Cohort


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class StudyArguments(RunArguments):
    patients: str | None = None
    "The sizes to simulate, with commas between them."
    effort: Literal["quick", "standard", "thorough"] = "standard"
    "How many simulated studies."
    seed: int = 0
    "Fixes every random draw."


def simulate(
    *,
    out: Path,
    patients: int | None = None,
    genes: int | None = None,
    covariates: str | None = None,
    population: PopulationArguments | None = None,
    expression: Path | None = None,
    genes_in: Literal["rows", "columns"] | None = None,
    transform: Literal["none", "log2", "log2-cpm"] | None = None,
    seed: int = 0,
    effort: Annotated[str | None, Parameter(show=False)] = None,
    overwrite: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Write a simulated cohort as two CSV files, with its truth.

    Parameters
    ----------
    out
        Folder for the files.
    patients
        By default, 200.
    genes
        By default, 1,000, of which 20 have the effect 0.2.
    covariates
        For each binary covariate, the chance of a 1, as in 0.5,0.4.
    expression
        Your own expression file. Only the outcomes are then simulated.
    genes_in
        Where that file has its genes.
    transform
        How to bring that file to the log scale.
    seed
        Another seed gives other patients from the same population.
    overwrite
        Replace an earlier simulation in that folder.
    """
    from sigaudit.api import simulate as library
    from sigaudit.api.folder import replaced_files
    from sigaudit.readers.files import read_patients

    settings = _settings(population, genes=genes, covariates=covariates, patients=patients)
    replaced_files(out, "simulate", overwrite=overwrite, inputs=[expression] if expression else [])
    measured = None
    if expression is not None:
        measured = read_patients(expression, genes_in=genes_in, transform=transform)
    result = library.simulate(expression=measured, seed=seed, **settings)
    show_and_save(result, out, overwrite=overwrite)


def design(
    expression: Path | None = None,
    clinical: Path | None = None,
    /,
    *,
    run: StudyArguments,
    target: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    total: int | None = None,
    recipe: str = "screen-lasso",
    fdr: float | None = None,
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
    target
        What the study must reach, as KEY=VALUE: power, discoveries, top_false, inflation, overlap,
        c or optimism. May be repeated.
    total
        Divide this many patients between discovery and validation.
    recipe
        How the signature will be built, with any settings, as in top-genes:k=10.
    fdr
        The false discovery rate for discoveries. By default, 0.05.
    """
    from sigaudit.api import studies as library
    from sigaudit.cli.recipe_argument import one_recipe
    from sigaudit.recipes.table import parse_settings

    built, settings = (
        one_recipe([recipe], ()),
        _settings(population, patients=run.patients, fdr=fdr),
    )
    pilot = _cohort(expression, clinical, cohort, settings, run, "design")
    settings = {"target": parse_settings(target), "total": total, **settings}
    with run.keywords() as how:
        result = library.design(
            pilot, recipe=built, effort=run.effort, seed=run.seed, **how, **settings
        )
    run.finish(result)


def reproduce(
    study: Literal["optimism", "selection", "fragility"],
    expression: Path | None = None,
    clinical: Path | None = None,
    /,
    *,
    run: StudyArguments,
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

    settings, recipe = _settings(population, patients=run.patients), None
    if study == "fragility" and population is not None:
        # --set correlation is the recipe's. That of the simulated modules is --correlation.
        own = _settings(PopulationArguments(set=population.set))
        own = {name: value for name, value in own.items() if name in Supergenes.model_fields}
        settings = {k: v for k, v in settings.items() if k not in own} | given(population)
        settings.pop("set", None)
        recipe = Supergenes(**own) if own else None
    kind = "reanalysis" if study == "fragility" else study
    data = _cohort(expression, clinical, cohort, settings, run, kind)
    with run.keywords() as how:
        result = library.reproduce(
            study, data, recipe=recipe, effort=run.effort, seed=run.seed, **how, **settings
        )
    run.finish(result)


def _settings(population: PopulationArguments | None, **named: Any) -> dict[str, Any]:
    from sigaudit.recipes.table import parse_settings

    settings = given(population) | {name: v for name, v in named.items() if v is not None}
    typed = parse_settings(settings.pop("set", ()))
    for name in typed.keys() & {
        "seed",
        "jobs",
        "effort",
        "recipe",
        "target",
        "expression",
        "progress",
        "scheduler",
        "checkpoint",
        "pilot",
        "cohort",
        "study",
    }:
        raise InputError(f"{name} is not for --set. See --help.")
    return typed | settings


def _cohort(
    expression: Path | None,
    clinical: Path | None,
    arguments: CohortArguments | None,
    settings: dict[str, Any],
    run: StudyArguments,
    kind: str,
) -> "Cohort | None":
    """Without files, --genes and --covariates go to `settings`, as those of a population."""
    from sigaudit.api.folder import replaced_files
    from sigaudit.readers.files import read_cohort

    if expression is None:
        for name, value in given(arguments).items():
            if name not in ("genes", "covariates"):
                raise InputError(
                    f"--{name.replace('_', '-')} is for a cohort, but no file is given."
                )
            settings[name] = str(value)
        replaced_files(run.out, kind, overwrite=run.overwrite)
        return None
    reading = reading_options(arguments)
    inputs = input_files(expression, clinical, reading)
    replaced_files(run.out, kind, overwrite=run.overwrite, inputs=inputs)
    return read_cohort(expression, clinical, **reading)
