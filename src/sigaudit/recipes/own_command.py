"""The user's own recipe as a program, such as an R script (docs/own-code.md)."""

import csv
import hashlib
import io
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field, model_validator

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Expression, Patients
from sigaudit.cohort.values import parse_number
from sigaudit.interrupts import postponed
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import MachineError, RebuildError, examples, mention
from sigaudit.recipes.keeper import PROGRAM, kill_program
from sigaudit.recipes.learners import new_seed
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.recipes.scratch import Scratch, current_scratch, explained_disk_errors, new_scratch
from sigaudit.recipes.signature import Model, as_patients
from sigaudit.recipes.time_limit import timed_out
from sigaudit.recipes.training import Training

# Writing numbers as text is the slow part, so each patient's are written once for a whole audit.
_LINES: WeakKeyDictionary[Expression, dict[int, str]] = WeakKeyDictionary()
_LONGEST_TITLE = 80  # A command may hold a whole script, which would swamp the report.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Not SIGSEGV, SIGABRT and the like, which are a program's own crashes.
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGXCPU", "SIGXFSZ")


class Command(OwnRecipe):
    """Your own program, such as an R script, as a recipe.

    It is run with three more arguments: train.csv, test.csv and the file to write its scores to.
    docs/own-code.md describes them. The title and the checksum come from the command by default.

    Examples
    --------
    >>> sa.recipes.Command(command=["Rscript", "mine.R"], timeout=60).label()
    'Rscript mine.R'
    """

    name: ClassVar[str] = "command"
    command: tuple[str, ...] = Field(
        min_length=1,
        exclude=True,
        description="The program and its arguments, as separate words. No shell sees them.",
    )

    @model_validator(mode="before")
    @classmethod
    def _with_title_and_checksum(cls, settings: dict[str, Any]) -> dict[str, Any]:
        words = [str(word) for word in settings.get("command", ())]
        scripts = _scripts(words[1:])
        title = " ".join(Path(word).name for word in words)[:_LONGEST_TITLE]
        digest = hashlib.sha256(b"".join(scripts)).hexdigest() if scripts else None
        return {"title": title, "sha256": digest, **settings}

    def identity(self) -> object:
        return self.settings(), self.command, _scripts(self.command[1:])

    def _build(self, training: Training, rng: np.random.Generator) -> Model:
        return _Program(self, training, rng)


class _Program:
    """A program keeps no model, so scoring runs it again: with the same patients and seed."""

    def __init__(self, recipe: Command, training: Training, rng: np.random.Generator) -> None:
        self.recipe, self.coding, self.seed = recipe, training.coding, new_seed(rng)
        self.cohort = training.cohort.take(training.shuffled_order(rng))
        self._scores: dict[tuple[Expression, int, bytes], float] = {}

    def risk(self, patients: Patients | Cohort) -> Floats:
        patients = as_patients(patients)
        keys = self._keys(patients)
        if not all(key in self._scores for key in keys):
            # The questions also need the training patients' scores, so one run gives both.
            training = self.cohort.patients
            lines = dict(zip(self._keys(training), self._lines(training), strict=True))
            lines.update(zip(keys, self._lines(patients), strict=True))
            self._scores = dict(zip(lines, self._run(list(lines.values())), strict=True))
        return np.array([self._scores[key] for key in keys])

    def _keys(self, patients: Patients) -> list[tuple[Expression, int, bytes]]:
        rows = zip(patients.rows.tolist(), self.coding.design(patients), strict=True)
        return [(patients.table, row, design.tobytes()) for row, design in rows]

    def _lines(self, patients: Patients) -> Iterator[str]:
        if patients.genes != self.cohort.genes:
            patients = patients.with_genes(self.cohort.genes)
        written = _LINES.setdefault(patients.table, {})
        for row, design in zip(patients.rows.tolist(), self.coding.design(patients), strict=True):
            if row not in written:
                written[row] = _cells(patients.table.matrix[row])
            yield _cells(design) + written[row]

    def _run(self, test_lines: list[str]) -> list[float]:
        names = io.StringIO()
        csv.writer(names, lineterminator="\n").writerow(
            [*self.coding.column_names(), *self.cohort.genes]
        )
        outcome = zip(self.cohort.time.tolist(), self.cohort.event.tolist(), strict=True)
        training = zip(outcome, self._lines(self.cohort.patients), strict=True)
        with _private_folder() as (scratch, folder):
            train, test, scores = (folder / f"{name}.csv" for name in ("train", "test", "scores"))
            with train.open("w", encoding="utf-8") as file:
                file.write(f"time,event,{names.getvalue()}")
                file.writelines(f"{time},{event:d}{line}\n" for (time, event), line in training)
            with test.open("w", encoding="utf-8") as file:
                file.write(names.getvalue())
                file.writelines(f"{line[1:]}\n" for line in test_lines)
            self._execute(scratch, [*self.recipe.command, str(train), str(test), str(scores)])
            return self._read(scores, len(test_lines))

    def _execute(self, scratch: Scratch, command: list[str]) -> None:
        facts = {"SIGAUDIT_SEED": str(self.seed), "SIGAUDIT_COVARIATES": str(self.coding.width)}
        # A file and not a pipe, which a program's own children could hold open after it is stopped.
        with tempfile.TemporaryFile() as output:
            try:
                with _started(scratch, command, facts, output) as process:
                    status = process.wait(self.recipe.timeout)
                _refuse_outside_kill(self.recipe.title, status)
                problem = f"failed with status {status}" if status else None
            except subprocess.TimeoutExpired:
                problem = timed_out(self.recipe.timeout)
            output.seek(max(output.seek(0, os.SEEK_END) - 600, 0))
            said = " ".join(output.read().decode(errors="replace").split())
        if problem:
            raise RebuildError(f"{self.recipe.title} {problem}. It said: {said or 'nothing'}")

    def _read(self, path: Path, count: int) -> list[float]:
        """Read one column of scores, which may have a header above and row numbers before it."""
        text = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
        lines = [re.split(r"[,\s]", line.strip()) for line in text.splitlines() if line.strip()]
        rows = [[parse_number(cell.strip('"')) for cell in line] for line in lines]
        if len(rows) == count + 1 and None in rows[0]:
            rows = rows[1:]
        scores = [row[-1] for row in rows if row[-1] is not None]
        row_labels = [row[:-1] for row in rows]
        # There may be no row numbers, or they may count from 0 or from 1.
        layouts = ([[]] * count, *([[first + k] for k in range(count)] for first in (0, 1)))
        if len(scores) != count or row_labels not in layouts:
            raise RebuildError(
                f"{self.recipe.title} must write {count:,} finite scores with decimal points, "
                f"one a line in the order of the test file. It wrote {len(lines):,} lines, "
                f"starting {examples(text.splitlines()[:2]) or 'with nothing'}."
            )
        return scores


def _scripts(arguments: Iterable[str]) -> list[bytes]:
    # Path.is_file would raise for a word that is too long to name a file, such as inline code.
    return [Path(word).read_bytes() for word in arguments if os.path.isfile(word)]  # noqa: PTH113


def _refuse_outside_kill(title: str, status: int) -> None:
    for stop in signal.Signals:
        # The second status is how a shell passes on the fate of the program that it started.
        if stop.name in _FROM_OUTSIDE and status in (-stop, 128 + stop):
            raise MachineError(
                f"{title} was ended by {stop.name}, as when the machine runs out of memory or a "
                f"job reaches a limit. For memory, lower {mention('jobs')}. Then run it again."
            )


def _cells(values: Floats) -> str:
    return "".join(f",{value!r}" for value in values.tolist()).replace("nan", "NA")


@contextmanager
def _private_folder() -> Iterator[tuple[Scratch, Path]]:
    with ExitStack() as stack:
        # There is none outside an audit, nor on a cluster's worker.
        scratch = current_scratch() or stack.enter_context(new_scratch())
        with explained_disk_errors(), tempfile.TemporaryDirectory(dir=scratch.folder) as folder:
            yield scratch, Path(folder)


@contextmanager
def _started(
    scratch: Scratch, command: list[str], facts: dict[str, str], output: IO[bytes]
) -> Iterator["subprocess.Popen[bytes]"]:
    with ExitStack() as stack:
        with postponed():  # Until the program is known to those who must stop it.
            try:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env={**os.environ, **_ONE_THREAD, **facts},
                    start_new_session=True,
                )
            except OSError as error:
                raise MachineError(f"Cannot run {command[0]!r}: {error.strerror}.") from None
            stack.callback(_stop, process)
            stack.enter_context(scratch.noting(PROGRAM, pid=process.pid))
        yield process


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with postponed():
        kill_program(process.pid)
        # With a limit, since an interrupt inside an earlier wait may have left its lock held.
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
