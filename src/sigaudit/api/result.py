"""Finished results, which save and display themselves."""

import copy
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from sigaudit.api.folder import replaced_files
from sigaudit.api.study import Study
from sigaudit.messages import InputError
from sigaudit.recipes.signature_file import Signatures
from sigaudit.report.audit.content import PRIVATE_FILE
from sigaudit.report.kinds import KINDS, part, summary_text
from sigaudit.storage import RESULTS_FORMAT, read_json, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Result:
    """Print it to read the summary. In a notebook it shows its report."""

    _numbers: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """Exactly the content of `results.json`."""
        return copy.deepcopy(self._numbers)

    def to_html(self) -> str:
        return self._report_files()["report.html"]

    def figures(self) -> "dict[str, Figure]":
        """The report's figures, drawn afresh by Matplotlib, under the names of their files."""
        from sigaudit.report.page import drawings
        from sigaudit.report.style import to_figure

        return {name: to_figure(name, draw) for name, draw in drawings(self._numbers).items()}

    def summary(self, width: int = 88) -> str:
        return summary_text(self._numbers, width)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> Path:
        """Write the report, the results and all that goes with them. Returns the folder."""
        folder = Path(folder)
        kind, files = self._numbers["kind"], self._other_files(folder)
        # A result opened from a file could not write its models or its data back.
        kept = () if files else getattr(part(kind), "OTHER_FILES", ())
        files |= self._report_files()
        files["results.json"] = json.dumps(self._numbers, indent=1, allow_nan=False) + "\n"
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

        return report_files(self._numbers)


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """What `compare` found."""


@dataclass(frozen=True, repr=False)
class ScreenResult(Result):
    """What `screen_report` found."""

    @property
    def genes(self) -> pd.DataFrame:
        """The table of `screen`, strongest first, with SAM's scores and q-values."""
        return pd.DataFrame(self._numbers["genes"]).set_index("gene")


@dataclass(frozen=True, repr=False)
class Prediction(Result):
    """What `predict` found."""

    @property
    def patients(self) -> pd.DataFrame:
        """A row for each patient, as in `predictions.csv`."""
        return pd.DataFrame(self._numbers["patients"]).set_index("patient")


@dataclass(frozen=True, repr=False)
class AuditResult(Result):
    """What `audit` found. `signature` holds the final models, where they are linear."""

    signature: Signatures | None = None
    _study: Study | None = None

    def _other_files(self, folder: Path) -> dict[str, str]:
        if self._study is None:
            return {}
        files = {"study.toml": self._study.to_toml(folder)}
        if self.signature is not None:
            files |= self.signature.files("signature.json")
        return files


def load_result(path: str | Path) -> Result:
    """Open a `results.json`, or the one in an output folder."""
    path = Path(path)
    numbers = read_json(path / "results.json" if path.is_dir() else path, RESULTS_FORMAT)
    kinds = {
        "audit": AuditResult,
        "compare": Comparison,
        "screen": ScreenResult,
        "predict": Prediction,
    }
    if numbers.get("kind") not in KINDS:
        raise InputError(f"{str(path)!r} does not hold results that this version can open.")
    result: Result = kinds.get(numbers["kind"], Result)(numbers)
    return result
