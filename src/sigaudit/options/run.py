"""Where a run's work is done and its result is put. None of these changes a number."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from sigaudit.options.base import Options, Section, option


class RunOptions(Options):
    jobs: Annotated[int | None, Section.RUN] = option(
        None, "Cores to use. By default, all. Never changes a number."
    )
    scheduler: Annotated[Any, Section.RUN] = option(
        None,
        "A Dask scheduler: its address or, in Python, a client. Your data are sent to its workers.",
    )
    checkpoint: Annotated[Path | None, Section.RUN] = option(
        None, "A folder that keeps the finished trials, so that the same call can go on from them."
    )
    progress: Annotated[Callable[[Any], None] | None, Section.RUN] = option(
        None, "Called after each trial, with an object that has .stage, .done and .total."
    )


class OutputOptions(Options):
    out: Annotated[Path, Section.RUN] = option(..., "Folder for the report and the results.")
    overwrite: Annotated[bool, Section.RUN] = option(
        False, "Replace an earlier result in that folder."
    )
