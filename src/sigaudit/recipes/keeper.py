"""A small process that looks after one scratch folder, and outlives the process that started it.

It makes the folder and prints its path. When its standard input gives a byte, or closes because
its parent has died, it ends the programs that are noted in the folder and removes the folder.
It is run as a script, and imports nothing of sigaudit so that it starts quickly.
"""

import json
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

# The ends of the names of notes: of a running program, and of a call of the user's Python code.
PROGRAM, CALL = ".program", ".call"
_GRACE = 3.0  # seconds that code past its time-out has, to notice that it was interrupted
_POLL = 0.25  # seconds


def main(parent_folder: str, parent: int) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # A batch system signals every process of a job.
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    folder = Path(tempfile.mkdtemp(prefix="sigaudit-", dir=parent_folder))
    try:
        with suppress(OSError):  # The parent may have gone already.
            os.write(sys.stdout.fileno(), os.fsencode(folder) + b"\n")
        threading.Thread(target=_end_stuck_calls, args=(folder, parent), daemon=True).start()
        if not os.read(sys.stdin.fileno(), 1):
            for _, call in _notes(folder, CALL):
                if call["pid"] == parent:
                    _say(
                        f"the process ended inside {call['title']}. Unless you stopped it, that "
                        "code crashed, called os._exit or ran out of memory."
                    )
    finally:
        _clear(folder)


def _end_stuck_calls(folder: Path, parent: int) -> None:
    """Compiled code that never returns to Python can only be stopped with its process."""
    overdue: dict[Path, float] = {}
    while True:
        time.sleep(_POLL)
        for path, call in _notes(folder, CALL):
            if call["may_kill"] and time.monotonic() > call["deadline"]:
                # Time spent suspended, as by Ctrl-Z, gives the code no chance to notice.
                overdue[path] = overdue.get(path, 0.0) + (_POLL if _is_awake(call["pid"]) else 0.0)
                if overdue[path] > _GRACE:
                    path.unlink(missing_ok=True)
                    _say(f"{call['problem']} It could not be interrupted, so its process is ended.")
                    # The parent's children include this process, and joblib's that clean up.
                    _kill(call["pid"], with_children=call["pid"] != parent)


def _kill(pid: int, *, with_children: bool) -> None:
    """A worker's child would hold the worker's pipe open, and so hide its death."""
    import psutil

    with suppress(psutil.Error):
        stuck = psutil.Process(pid)
        children = stuck.children(recursive=True) if with_children else []
        for process in (stuck, *children):
            with suppress(psutil.Error):
                process.kill()


def _is_awake(pid: int) -> bool:
    import psutil

    with suppress(psutil.Error):
        return bool(psutil.Process(pid).status() != psutil.STATUS_STOPPED)
    return False


def _clear(folder: Path) -> None:
    # Once it is renamed, a worker that is still running can add nothing to it.
    with suppress(OSError):
        folder = folder.rename(f"{folder}-closed")
    for _, program in _notes(folder, PROGRAM):
        kill_program(program["pid"])
    for _ in range(20):  # A dying program may still hold a file open, or add one.
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            break
        time.sleep(_POLL)


def kill_program(pid: int) -> None:
    """With its own children, which on POSIX share its process group."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(pid, signal.SIGKILL)
        else:
            os.kill(pid, signal.SIGTERM)


def _notes(folder: Path, kind: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    for path in folder.glob(f"*{kind}"):
        with suppress(OSError, ValueError):  # It is being written, or has just been removed.
            yield path, json.loads(path.read_bytes())


def _say(text: str) -> None:
    with suppress(OSError):
        print(f"sigaudit: {text}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
