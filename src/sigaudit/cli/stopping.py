"""How the command ends on Ctrl-C, SIGTERM or SIGHUP.

It cleans up inside the signal handler and leaves at once. An exception could be swallowed by the
code that it lands in, and the interpreter crashes if it shuts down while a thread is in a kernel.
Nothing is lost, since checkpoints and results are written to survive a kill at any moment.
"""

import atexit
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sigaudit.interrupts import COMMAND, SIGNALS

INTERRUPTED = 130
MESSAGE = "sigaudit: interrupted. Repeat the command to go on from here."

_STDERR = 2
_SHOW_CURSOR = "\x1b[?25h"
# joblib's resource tracker removes the workers' shared files after us, and would warn that it did.
_QUIET_TRACKER = "ignore:resource_tracker:UserWarning"


def stop_on_signals() -> None:
    if COMMAND.owns_process:
        return
    COMMAND.owns_process = True
    _handle_with(_stop)
    # Python drops its handlers as it shuts down, and a signal would then replace the status.
    atexit.register(_handle_with, signal.SIG_IGN)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_as_any_other_process)
    filters = [os.environ.get("PYTHONWARNINGS"), _QUIET_TRACKER]
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))


def too_late_to_stop() -> None:
    """The work is done, so let the command tidy up and end as usual."""
    if COMMAND.owns_process:
        _handle_with(lambda *_: None)


def finished_with(status: int) -> None:
    """Python now waits for any threads that the user's code left. A signal ends that wait."""
    if COMMAND.owns_process:
        _handle_with(partial(_leave, status))


def _handle_with(handler: Callable[[int, object], None] | signal.Handlers) -> None:
    for number in SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, handler)


def _as_any_other_process() -> None:
    """The user's code may fork a pool of workers, which it then ends with SIGTERM."""
    COMMAND.owns_process = False
    _handle_with(signal.SIG_DFL)


def _stop(number: int, frame: object) -> None:
    try:
        _handle_with(lambda *_: None)
        with suppress(OSError):  # The terminal may be gone.
            after_progress_bar = f"{_SHOW_CURSOR}\n" if os.isatty(_STDERR) else ""
            os.write(_STDERR, f"{after_progress_bar}{MESSAGE}\n".encode())
    finally:
        _leave(INTERRUPTED)


def _leave(status: int, *_: object) -> None:
    try:
        _handle_with(lambda *_: None)
        # Other threads are still running, and would complain as their processes die.
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)
        for step in (_end_children, *COMMAND.cleanups):
            with suppress(Exception):
                step()
    finally:
        os._exit(status)


def _end_children() -> None:
    import psutil

    # On POSIX this is SIGTERM, which the processes that clean up after us ignore.
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if os.name != "nt" or not _cleans_up(child.cmdline()):
                child.terminate()


def _cleans_up(command: list[str]) -> bool:
    return any("resource_tracker" in word or word.endswith("keeper.py") for word in command)
