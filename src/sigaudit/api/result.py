"""A finished audit, which saves and displays itself."""

import copy
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from sigaudit.api.study import Study
from sigaudit.messages import InputError
from sigaudit.recipes.signature_file import Signatures
from sigaudit.report.names import FIGURES, TABLES
from sigaudit.report.text import summary_text
from sigaudit.storage import read_json, write_whole

AUDIT_FILES = (
    *("report.html", "signature.json", "study.toml"),
    *(f"{name}.csv" for name in TABLES),
    *(f"{name}.svg" for name in FIGURES),
    "results.json",
)


@dataclass(frozen=True, repr=False)
class AuditResult:
    """`signature` holds the final models, where they are linear; print the result to read it."""

    _numbers: dict[str, Any]
    signature: Signatures | None = None
    _study: Study | None = None

    def to_dict(self) -> dict[str, Any]:
        """Exactly the content of `results.json`."""
        return copy.deepcopy(self._numbers)

    def to_html(self) -> str:
        return self._report_files()["report.html"]

    def save(self, folder: str | Path, *, overwrite: bool = False) -> Path:
        """Write the report, results, signature, study, tables and figures. Returns the folder."""
        folder = Path(folder)
        files = self._report_files()
        replaced = set(AUDIT_FILES)
        if self.signature is not None:
            files["signature.json"] = self.signature.to_json()
        if self._study is None:  # Opened from a file, so these could not be written back.
            replaced -= {"signature.json", "study.toml"}
        else:
            files["study.toml"] = self._study.to_toml(folder)
        files["results.json"] = json.dumps(self._numbers, indent=1, allow_nan=False) + "\n"
        write_whole(folder, files, overwrite=overwrite, stale=sorted(replaced))
        return folder

    def __repr__(self) -> str:
        return summary_text(self._numbers)

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles apart from the notebook's.
        style = "width:100%;height:760px;border:0"
        page = escape(self.to_html())
        return f'<iframe title="Signature audit" sandbox style="{style}" srcdoc="{page}"></iframe>'

    def _report_files(self) -> dict[str, str]:
        from sigaudit.report.page import report_files  # Matplotlib is slow to import.

        return report_files(self._numbers)


def load_result(path: str | Path) -> AuditResult:
    """Open a `results.json`, or the one in an output folder."""
    path = Path(path)
    numbers = read_json(path / "results.json" if path.is_dir() else path)
    if numbers.get("kind") != "audit":
        raise InputError(f"{str(path)!r} does not hold the results of an audit.")
    return AuditResult(numbers)
