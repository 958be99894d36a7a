"""The options of every command that runs many trials."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

from sigaudit.cli.output import progress_display, show_and_save

if TYPE_CHECKING:
    from sigaudit.api.result import Result

_RUN = Parameter(group=Group("The run", sort_key=3))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class RunArguments:
    out: Annotated[Path, _RUN]
    "Folder for the report and the results. An interrupted run goes on from what it holds."
    jobs: Annotated[int | None, _RUN] = None
    "Cores to use. By default, all. Never changes a number."
    scheduler: Annotated[str | None, _RUN] = None
    "Address of a Dask scheduler. Your data are sent to its workers."
    overwrite: Annotated[bool, _RUN, Parameter(show_default=False)] = False
    "Replace an earlier result in that folder."

    @contextmanager
    def keywords(self) -> Iterator[dict[str, Any]]:
        """For the library's function, while its progress is shown."""
        from sigaudit.storage import CHECKPOINT

        with progress_display() as progress:
            how = {"jobs": self.jobs, "scheduler": self.scheduler, "progress": progress}
            yield {**how, "checkpoint": self.out / CHECKPOINT}

    def finish(self, result: "Result") -> None:
        from sigaudit.runner.checkpoint import remove_checkpoints
        from sigaudit.storage import CHECKPOINT, note_saving

        note_saving(self.out)
        show_and_save(result, self.out, overwrite=self.overwrite)
        remove_checkpoints(self.out / CHECKPOINT)
