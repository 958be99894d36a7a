"""`sigaudit screen`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from sigaudit.cli.cohort_options import CohortArguments, input_files, reading_options
from sigaudit.cli.output import progress_display, show_and_save


def screen(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    out: Path,
    cohort: CohortArguments | None = None,
    correction: Literal["bayes", "resampling"] = "bayes",
    permutations: int = 999,
    ties: Literal["efron", "breslow"] = "efron",
    seed: int = 0,
    jobs: int | None = None,
    overwrite: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Test every gene, adjusted for any covariates, and correct its effect for being picked.

    Parameters
    ----------
    expression
        The expression file, or one file or folder that holds everything.
    clinical
        A table with a row for each patient.
    out
        Folder for the report and the results.
    correction
        How effects are corrected: by empirical Bayes, or by resampling patients.
    permutations
        How many shuffles for SAM and for the global test.
    ties
        How each gene's Cox model handles tied times.
    seed
        Fixes every shuffle.
    jobs
        Cores to use. By default, all. Never changes a number.
    overwrite
        Replace an earlier result in that folder.
    """
    reading = reading_options(cohort)

    from sigaudit.api.folder import replaced_files
    from sigaudit.api.screen import screen_report
    from sigaudit.readers.files import read_cohort

    inputs = input_files(expression, clinical, reading)
    replaced_files(out, "screen", overwrite=overwrite, inputs=inputs)
    data = read_cohort(expression, clinical, **reading)
    with progress_display() as progress:
        result = screen_report(
            data,
            ties=ties,
            correction=correction,
            permutations=permutations,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    show_and_save(result, out, overwrite=overwrite)
