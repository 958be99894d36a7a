"""`sigaudit demo`."""

import shlex
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from sigaudit.cli.audit import audit
from sigaudit.cli.output import say
from sigaudit.messages import InputError


def demo(
    *,
    out: Path = Path("sigaudit-demo"),
    overwrite: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Write a breast cancer cohort as two CSV files, and audit it as you would your own.

    Parameters
    ----------
    out
        Folder for the two files, the report and the results.
    overwrite
        Replace an earlier demo in that folder.
    """
    from sigaudit.api.demo import COVARIATES, demo_cohort
    from sigaudit.api.folder import replaced_files
    from sigaudit.storage import write_whole

    replaced_files(out, "audit", overwrite=overwrite)
    cohort = demo_cohort()
    # Files of these names that differ from the demo's are someone's data, even with --overwrite.
    absent = {
        name: text
        for name, text in cohort.files.items()
        if not ((out / name).is_file() and (out / name).read_bytes() == text.encode())
    }
    if any((out / name).exists() for name in absent):
        raise InputError(f"{str(out)!r} holds other data. Give the demo a new folder with --out.")
    write_whole(out, cohort.files, overwrite=True)

    arguments = [
        *(str(out / name) for name in cohort.files),
        *("--time", "time", "--event", "event", "--time-unit", "months"),
        *("--covariates", ",".join(COVARIATES), "--out", str(out)),
        *["--overwrite"] * overwrite,
    ]
    say(f"The demo uses {cohort.description}\n\n  sigaudit audit {shlex.join(arguments)}\n")
    # Parsed from the very words printed, so that the two cannot drift apart.
    command, bound, _ = App(default_command=audit).parse_args(arguments)
    command(*bound.args, **bound.kwargs)
