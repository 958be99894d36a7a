"""`sigaudit inspect`."""

import json as json_text
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sigaudit.cli.arguments import given
from sigaudit.cli.cohort_options import CohortArguments
from sigaudit.cli.output import say, show


def inspect(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    cohort: CohortArguments | None = None,
    json: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """See what your files hold, what would be left out, and the command to run next.

    Parameters
    ----------
    expression
        The expression file, or one file or folder that holds everything.
    clinical
        A table with a row for each patient.
    json
        Print JSON.
    """
    from sigaudit.api import inspect as library

    result = library.inspect(expression, clinical, **given(cohort))
    if json:
        say(json_text.dumps(result.to_dict(), indent=1))
    else:
        show(result)
