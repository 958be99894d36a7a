"""The arguments of every command that reads a cohort."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from sigaudit.cli.arguments import from_options, given
from sigaudit.cli.run_options import OutputArguments
from sigaudit.messages import InputError
from sigaudit.options.cohort import CohortOptions, GeneFileOptions

if TYPE_CHECKING:
    from sigaudit.cohort.cohort import Cohort


@from_options(CohortOptions, GeneFileOptions)
class CohortArguments:
    pass


def reading_options(arguments: CohortArguments | None) -> dict[str, Any]:
    options = given(arguments)
    if missing := [f"--{name}" for name in ("time", "event") if name not in options]:
        raise InputError(
            f"Name the outcome's clinical columns with {' and '.join(missing)}. To see "
            f"which they might be, run sigaudit inspect."
        )
    return options


def read_after_checking(
    output: OutputArguments,
    kind: str,
    expression: Path,
    clinical: Path | None,
    reading: dict[str, Any],
    *other_inputs: object,
) -> "Cohort":
    """Reading can take minutes, so the output folder is checked first."""
    from sigaudit.readers.files import read_cohort

    output.check(kind, expression, clinical, *reading.values(), *other_inputs)
    return read_cohort(expression, clinical, **reading)
