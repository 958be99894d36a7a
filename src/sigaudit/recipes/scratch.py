"""A private folder for a run of the user's code. It goes, with its programs, however the run ends.

A process that is killed cannot clean up after itself, so a second one does: see keeper.py.
"""

import json
import os
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from sigaudit.interrupts import COMMAND, postponed
from sigaudit.messages import MachineError
from sigaudit.recipes import keeper

_current: ContextVar["Scratch | None"] = ContextVar("scratch", default=None)


@dataclass(frozen=True)
class Scratch:
    """It can be sent to workers on this machine. `owner` is the process that made it."""

    folder: Path
    owner: int

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Make it the one that the user's code runs in, in this thread."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    @contextmanager
    def noting(self, kind: str, **facts: object) -> Iterator[None]:
        """Tell the keeper of something that is running."""
        note = self.folder / f"{uuid.uuid4().hex}{kind}"
        try:
            with explained_disk_errors():
                note.write_text(json.dumps(facts), encoding="utf-8")
            yield
        finally:
            note.unlink(missing_ok=True)

    def close(self) -> None:
        """End its programs and remove it, and wait until that is done."""
        if process := _keepers.get(self.folder):
            _dismiss(process)


_keepers: dict[Path, "subprocess.Popen[bytes]"] = {}


def current_scratch() -> Scratch | None:
    return _current.get()


@contextmanager
def new_scratch() -> Iterator[Scratch]:
    scratch = None
    try:
        with postponed():
            scratch = _start_keeper()
            COMMAND.cleanups.append(scratch.close)
        with scratch.entered():
            yield scratch
    finally:
        if scratch is not None:
            with postponed():
                scratch.close()
                COMMAND.cleanups.remove(scratch.close)
                del _keepers[scratch.folder]


@contextmanager
def explained_disk_errors() -> Iterator[None]:
    """A full disk says nothing about the recipe, so it stops the run and is no failed trial."""
    try:
        yield
    except OSError as error:
        raise MachineError(
            f"Cannot write temporary files in {tempfile.gettempdir()!r}: {error.strerror}. Make "
            "room there, or name another folder in TMPDIR."
        ) from None


def _start_keeper() -> Scratch:
    process = subprocess.Popen(
        [sys.executable, "-P", keeper.__file__, tempfile.gettempdir(), str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
    )
    assert process.stdout is not None
    with process.stdout:
        path = os.fsdecode(process.stdout.readline().rstrip(b"\r\n"))
    if not path:
        _dismiss(process)
        raise MachineError(f"Cannot make a temporary folder in {tempfile.gettempdir()!r}.")
    _keepers[Path(path)] = process
    return Scratch(Path(path), os.getpid())


def _dismiss(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdin is not None
    with postponed():
        if not process.stdin.closed:
            with suppress(OSError), process.stdin:
                process.stdin.write(b".")
        process.wait()
