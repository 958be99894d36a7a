"""What a file holds, and which part of it is the expression and which the clinical table."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from sigaudit.cohort.provenance import InputFile
from sigaudit.messages import InputError, examples, fold_text, mention
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import SURVIVAL, ClinicalTable, clinical_from_frame, read_clinical
from sigaudit.readers.expression import ExpressionTable
from sigaudit.readers.matrices import from_frame, read_expression
from sigaudit.readers.tables import HEAD_ROWS, Table
from sigaudit.readers.text import TextFile


@dataclass(frozen=True)
class Part:
    """A sheet, an object or a profile. If `is_plain`, its two readers give the very same cells."""

    name: str
    expression: Callable[[], ExpressionTable] | None = None
    clinical: Callable[[], ClinicalTable] | None = None
    headings: Callable[[], Iterable[Iterable[object]]] = tuple  # rows that may be the header
    cells: int = 0
    is_plain: bool = False


@dataclass(frozen=True)
class Contents:
    """`file` is None for data in memory. `lacks` ends the sentence for a part that is not there."""

    name: str
    file: InputFile | TextFile | None
    parts: list[Part]
    lacks_expression: str = "holds no table of expression."
    lacks_clinical: str = "holds no clinical table. Name the clinical file after it."

    def expression_part(self, options: CohortOptions, taken: Part | None) -> Part:
        parts = [part for part in self.parts if part.expression]
        if not parts:
            raise InputError(f"{self.name!r} {self.lacks_expression}")
        if options.table:
            return self._named(parts, options.table)
        parts = [part for part in parts if part is not taken or not part.is_plain] or parts
        if taken in parts and not taken.is_plain:
            parts = [part for part in parts if not part.is_plain]
        parts.sort(key=lambda part: -part.cells)
        # A sheet of notes is far smaller than the data. Two sheets of data need a choice.
        if len(parts) > 1 and 5 * parts[1].cells >= parts[0].cells:
            raise self._undecided(parts, "expression", mention("table"))
        if taken and taken.is_plain and parts[0].cells < taken.cells:
            if parts[0].cells >= 100:  # A small panel of genes, or scores beside a whole table?
                raise self._undecided([taken, parts[0]], "expression", mention("table"))
            return taken
        return parts[0]

    def clinical_part(self, options: CohortOptions, *, required: bool) -> Part | None:
        parts = [part for part in self.parts if part.clinical]
        if not parts and required:
            raise InputError(f"{self.name!r} {self.lacks_clinical}")
        if options.clinical_table and parts:
            return self._named(parts, options.clinical_table)
        if len(parts) > 1:
            wanted = set(map(fold_text, options.columns))
            parts = [p for p in parts if _has(p, wanted)] or parts
        if len(parts) > 1:
            parts = [part for part in parts if part.name == options.table] or parts
        if len(parts) > 1:
            raise self._undecided(
                parts,
                "the clinical table",
                f"{mention('clinical_table')}, or with {mention('table')} if it holds the genes "
                "too",
            )
        return parts[0] if parts else None

    def _named(self, parts: list[Part], name: str) -> Part:
        for part in parts:
            if fold_text(part.name) == fold_text(name):
                return part
        raise InputError(
            f"{self.name!r} has no table {name!r}. It has {examples((p.name for p in parts), 12)}."
        )

    def _undecided(self, parts: list[Part], role: str, option: str) -> InputError:
        names = [part.name for part in parts]
        return InputError(
            f"In {self.name!r}, any of {examples(names, 12)} could be {role}. Choose with "
            f"{option}.",
            choices=names,
        )


def _has(part: Part, wanted: set[str]) -> bool:
    rows = ({fold_text(str(cell)) for cell in row} for row in part.headings())
    return any(
        wanted <= row if wanted else sum(map(bool, map(SURVIVAL.search, row))) > 1 for row in rows
    )


def table_part(name: str, table: Callable[[], Table], cells: int, options: CohortOptions) -> Part:
    return Part(
        name,
        lambda: read_expression(table(), options),
        lambda: read_clinical(table(), options.columns),
        lambda: islice(table().rows(), HEAD_ROWS),
        cells,
        is_plain=True,
    )


def frame_part(
    name: str, file: str, frame: Callable[[], pd.DataFrame], cells: int, options: CohortOptions
) -> Part:
    return Part(
        name,
        lambda: from_frame(file, frame(), options),
        lambda: clinical_from_frame(file, frame()),
        lambda: [frame().columns],
        cells,
        is_plain=True,
    )


@contextmanager
def unreadable(name: str, kind: str, remedy: str = "") -> Iterator[None]:
    """Other libraries' readers raise all manner of errors at a damaged file; Rust's even panic."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except ModuleNotFoundError as error:
        raise InputError(f"To read {name!r}, install the package {error.name}.") from None
    except BaseException as error:
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"Cannot read {name!r} as {kind}: {detail.rstrip('.')}.{remedy}") from None
