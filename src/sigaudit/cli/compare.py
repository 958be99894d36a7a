"""`sigaudit compare`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from sigaudit.cli.cohort_options import CohortArguments, input_files, reading_options
from sigaudit.cli.run_options import RunArguments


def compare(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    recipe: tuple[str, ...],
    run: RunArguments,
    cohort: CohortArguments | None = None,
    set: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    effort: Literal["quick", "standard", "thorough"] = "standard",
    seed: int = 0,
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
    set
        A setting as KEY=VALUE, for every recipe that has it. May be repeated.
    effort
        How many rebuilds.
    seed
        Fixes every fold.
    """
    reading = reading_options(cohort)

    from sigaudit.api import compare as library
    from sigaudit.api.folder import replaced_files
    from sigaudit.cli.recipe_argument import recipes_from
    from sigaudit.readers.files import read_cohort

    recipes = recipes_from(recipe, set)
    replaced_files(
        run.out,
        "compare",
        overwrite=run.overwrite,
        inputs=input_files(expression, clinical, reading),
    )
    data = read_cohort(expression, clinical, **reading)
    with run.keywords() as how:
        result = library.compare(data, recipes, effort=effort, seed=seed, **how)
    run.finish(result)
