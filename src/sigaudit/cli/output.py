"""What the command shows: text that stays text, and progress on standard error."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from sigaudit.cli.stopping import too_late_to_stop
from sigaudit.messages import InputError, printable

if TYPE_CHECKING:
    from sigaudit.api.result import Result
    from sigaudit.runner.runner import Progress


def say(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    safe = "\n".join(printable(line) for line in text.split("\n"))
    encoding = stream.encoding or "utf-8"
    try:
        print(safe.encode(encoding, "replace").decode(encoding), file=stream, flush=True)
    except BrokenPipeError:  # The reader, such as head, has seen enough. The work goes on.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(result: "Result") -> None:
    say(result.summary(min(shutil.get_terminal_size().columns, 100)))


def show_and_save(result: "Result", out: Path, *, overwrite: bool) -> None:
    try:
        result.save(out, overwrite=overwrite)
        too_late_to_stop()
    except OSError as error:
        raise InputError(
            f"Cannot write to {str(out)!r}: {error.strerror}. Put that right, and repeat "
            f"the command."
        ) from None
    finally:
        show(result)
    say(f"\nOpen the report: {out / 'report.html'}")


@contextmanager
def progress_display() -> Iterator[Callable[["Progress"], None]]:
    """A bar with the time left for each stage; in a log file, a line as each stage starts."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        bars.TextColumn("left"),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    tasks: dict[str, bars.TaskID] = {}

    def update(progress: "Progress") -> None:
        if progress.stage not in tasks:
            tasks[progress.stage] = display.add_task(printable(progress.stage))
            if display.disable:
                say(f"Running {progress.stage} ...", sys.stderr)
        display.update(tasks[progress.stage], completed=progress.done, total=progress.total)

    with display:
        yield update
