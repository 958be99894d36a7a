"""The arguments of every command that writes a result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sigaudit.cli.arguments import from_options
from sigaudit.cli.output import progress_display, show_and_save
from sigaudit.options.run import OutputOptions, RunOptions
from sigaudit.storage import CHECKPOINT, note_saving

if TYPE_CHECKING:
    from sigaudit.api.result import Result


@from_options(OutputOptions)
class OutputArguments:
    if TYPE_CHECKING:
        out: Path
        overwrite: bool | None

    def check(self, kind: str, *inputs: object) -> None:
        """Refuse a folder in which this kind of result would replace an input or a stranger."""
        from sigaudit.api.folder import replaced_files

        paths = [path for path in inputs if isinstance(path, Path)]
        replaced_files(self.out, kind, overwrite=bool(self.overwrite), inputs=paths)

    def finish(self, result: "Result") -> None:
        show_and_save(result, self.out, overwrite=bool(self.overwrite))


@from_options(RunOptions, without=("checkpoint", "progress"))
class RunArguments(OutputArguments):
    if TYPE_CHECKING:
        jobs: int | None
        scheduler: str | None

    @contextmanager
    def keywords(self) -> Iterator[dict[str, Any]]:
        """For the library's function, while its progress is shown."""
        with progress_display() as progress:
            yield {"jobs": self.jobs, "scheduler": self.scheduler, "progress": progress}


@from_options()
class ResumableArguments(RunArguments):
    """For a long run, which goes on from what its folder holds."""

    @contextmanager
    def keywords(self) -> Iterator[dict[str, Any]]:
        with super().keywords() as keywords:
            yield {**keywords, "checkpoint": self.out / CHECKPOINT}

    def finish(self, result: "Result") -> None:
        from sigaudit.runner.checkpoint import remove_checkpoints

        note_saving(self.out)
        super().finish(result)
        remove_checkpoints(self.out / CHECKPOINT)
