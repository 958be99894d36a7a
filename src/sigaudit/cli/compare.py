"""`sigaudit compare`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sigaudit.cli.arguments import from_options, given
from sigaudit.cli.cohort_options import CohortArguments, read_after_checking, reading_options
from sigaudit.cli.run_options import ResumableArguments
from sigaudit.options.audit import EffortOptions


@from_options(EffortOptions)
class EffortArguments:
    pass


def compare(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    recipe: tuple[str, ...],
    run: ResumableArguments,
    cohort: CohortArguments | None = None,
    set: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    size: EffortArguments | None = None,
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
    """
    reading = reading_options(cohort)

    from sigaudit.api import compare as library
    from sigaudit.cli.recipe_argument import recipes_from

    recipes = recipes_from(recipe, set)
    data = read_after_checking(run, "compare", expression, clinical, reading)
    with run.keywords() as keywords:
        result = library.compare(data, recipes, **given(size), **keywords)
    run.finish(result)
