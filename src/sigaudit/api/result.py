"""Finished results, which save and display themselves."""

import copy
import json
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from sigaudit.api.folder import replaced_files
from sigaudit.report.audit.content import PRIVATE_FILE
from sigaudit.report.kinds import part, summary_text
from sigaudit.results.record import FailedTrial, Record
from sigaudit.storage import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ValueT = TypeVar("ValueT")


class FromRecord(Generic[ValueT]):
    """An attribute of a result that gives its record's field of the same name.

    Declaring each one, where `__getattr__` would be shorter, shows it to type checkers and editors.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...

    @overload
    def __get__(self, result: "Result", owner: type) -> ValueT: ...

    def __get__(self, result: "Result | None", owner: type) -> object:
        return self if result is None else getattr(result.record, self._name)


@dataclass(frozen=True, repr=False)
class Result:
    """Print it to read the summary. In a notebook it shows its report.

    Its attributes follow the paths of `results.json`, as in `result.signal.verdict`. `record` has
    every one of those fields, even where the result uses the name for something else.
    """

    record: Record
    # A file of an older format is given back as it was, without the fields that `record` gained.
    _as_stored: dict[str, Any] | None = field(default=None, kw_only=True)

    format = FromRecord[int]()
    kind = FromRecord[str]()
    sigaudit = FromRecord[str]()
    failures = FromRecord[tuple[FailedTrial, ...]]()

    def to_dict(self) -> dict[str, Any]:
        """Exactly the content of `results.json`."""
        return self.record.to_dict() if self._as_stored is None else copy.deepcopy(self._as_stored)

    def to_html(self) -> str:
        return self._report_files()["report.html"]

    def figures(self) -> "dict[str, Figure]":
        """The report's figures, drawn afresh by Matplotlib, under the names of their files."""
        from sigaudit.report.page import drawings
        from sigaudit.report.style import to_figure

        return {name: to_figure(name, draw) for name, draw in drawings(self.record).items()}

    def summary(self, width: int = 88) -> str:
        return summary_text(self.record, width)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> Path:
        """Write the report, the results and all that goes with them. Returns the folder."""
        folder = Path(folder)
        kind, files = self.kind, self._other_files(folder)
        # A result opened from a file could not write its models or its data back.
        kept = () if files else getattr(part(kind), "OTHER_FILES", ())
        files |= self._report_files()
        files["results.json"] = json.dumps(self.to_dict(), indent=1, allow_nan=False) + "\n"
        replaced = replaced_files(folder, kind, overwrite=overwrite)
        stale = [name for name in replaced if name not in kept]
        write_whole(folder, files, overwrite=overwrite, stale=stale, private=[PRIVATE_FILE])
        return folder

    def _other_files(self, folder: Path) -> dict[str, str]:
        return {}

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles apart from the notebook's.
        style = "width:100%;height:760px;border:0"
        page = escape(self.to_html())
        return f'<iframe title="Signature audit" sandbox style="{style}" srcdoc="{page}"></iframe>'

    def _report_files(self) -> dict[str, str]:
        from sigaudit.report.page import report_files  # Matplotlib is slow to import.

        return report_files(self.record)
