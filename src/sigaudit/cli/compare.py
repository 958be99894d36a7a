"""`sigaudit compare`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from sigaudit.cli.cohort_options import CohortArguments, input_files, reading_options
from sigaudit.cli.output import progress_display, show_and_save


def compare(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    recipe: tuple[str, ...],
    out: Path,
    cohort: CohortArguments | None = None,
    set: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    effort: Literal["quick", "standard", "thorough"] = "standard",
    seed: int = 0,
    jobs: int | None = None,
    overwrite: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Compare recipes on the same folds, and see what picking the winner costs.

    Parameters
    ----------
    expression
        The expression file, or one file or folder that holds everything.
    clinical
        A table with a row for each patient.
    recipe
        Give it twice or more, as for audit. Settings may follow a name, as in top-genes:k=50.
    out
        Folder for the report and the results.
    set
        A setting as KEY=VALUE, for every recipe that has it. May be repeated.
    effort
        How many rebuilds.
    seed
        Fixes every fold.
    jobs
        Cores to use. By default, all. Never changes a number.
    overwrite
        Replace an earlier result in that folder.
    """
    reading = reading_options(cohort)

    from sigaudit.api import compare as library
    from sigaudit.api.folder import replaced_files
    from sigaudit.cli.recipe_argument import recipes_from
    from sigaudit.readers.files import read_cohort

    recipes = recipes_from(recipe, set)
    replaced_files(
        out, "compare", overwrite=overwrite, inputs=input_files(expression, clinical, reading)
    )
    data = read_cohort(expression, clinical, **reading)
    with progress_display() as progress:
        result = library.compare(
            data, recipes, effort=effort, seed=seed, jobs=jobs, progress=progress
        )
    show_and_save(result, out, overwrite=overwrite)
