"""`sigaudit screen`."""

from pathlib import Path

from sigaudit.cli.arguments import from_options, given
from sigaudit.cli.cohort_options import CohortArguments, read_after_checking, reading_options
from sigaudit.cli.run_options import RunArguments
from sigaudit.options.screen import ScreenOptions


@from_options(ScreenOptions)
class ScreenArguments:
    pass


def screen(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    run: RunArguments,
    cohort: CohortArguments | None = None,
    tests: ScreenArguments | None = None,
) -> None:
    """Test every gene, adjusted for any covariates, and correct its effect for being picked.

    Parameters
    ----------
    expression
        The expression file, or one file or folder that holds everything.
    clinical
        A table with a row for each patient.
    """
    reading = reading_options(cohort)

    from sigaudit.api.screen import screen_report

    data = read_after_checking(run, "screen", expression, clinical, reading)
    with run.keywords() as keywords:
        result = screen_report(data, **given(tests), **keywords)
    run.finish(result)
