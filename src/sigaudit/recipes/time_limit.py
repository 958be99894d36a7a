"""A time limit for Python code that runs in this process, and so need not be pickled."""

import ctypes
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FrameType

from sigaudit.interrupts import COMMAND, in_main_thread
from sigaudit.messages import RebuildError
from sigaudit.recipes import keeper
from sigaudit.recipes.scratch import current_scratch

_REPEAT = 0.5  # seconds between interruptions, in case the code catches one
_LONGEST = 1e6  # seconds; system timers overflow, so a longer limit is none


class _TimedOut(BaseException):
    """Not an Exception, so that the code's own `except Exception` lets it through."""


def timed_out(seconds: float) -> str:
    return f"timed out after {seconds:g} seconds (--set timeout=...)"


@contextmanager
def time_limit(title: str, seconds: float | None) -> Iterator[None]:
    """Interrupt the code inside after `seconds`, and raise RebuildError."""
    if seconds is None or seconds > _LONGEST:
        yield
        return
    problem, deadline = f"{title} {timed_out(seconds)}.", time.monotonic() + seconds
    has_alarm = in_main_thread() and hasattr(signal, "setitimer")
    interrupting = _by_alarm if has_alarm else _from_another_thread
    with _known_to_keeper(title, problem, deadline):
        try:
            with interrupting(seconds):
                yield
        except _TimedOut:
            raise RebuildError(problem) from None
        except Exception:  # Compiled code passes the interruption on as some other error.
            if time.monotonic() < deadline:
                raise
    # Code that caught the interruption may have returned a model that is only half built.
    if time.monotonic() >= deadline:
        raise RebuildError(problem)


def _known_to_keeper(title: str, problem: str, deadline: float) -> AbstractContextManager[None]:
    scratch = current_scratch()
    if scratch is None:
        return nullcontext()
    return scratch.noting(
        keeper.CALL,
        pid=os.getpid(),
        title=title,
        problem=problem,
        deadline=deadline,
        # A worker or the command may be ended, but never the user's own Python session.
        may_kill=COMMAND.owns_process or os.getpid() != scratch.owner,
    )


@contextmanager
def _by_alarm(seconds: float) -> Iterator[None]:
    """A signal also wakes code that is asleep, or waiting for a lock or the network."""
    armed = True

    def interrupt(number: int, frame: FrameType | None) -> None:
        # Not on the way into or out of the limit, where nothing would catch it.
        if armed and frame and frame.f_globals.get("__name__") not in (__name__, "contextlib"):
            raise _TimedOut

    started = time.monotonic()
    earlier_handler = signal.signal(signal.SIGALRM, interrupt)
    earlier_delay, earlier_interval = signal.getitimer(signal.ITIMER_REAL)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, _REPEAT)
        yield
    finally:
        armed = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier_handler or signal.SIG_DFL)
        if earlier_delay:
            left = max(earlier_delay - (time.monotonic() - started), 1e-6)
            signal.setitimer(signal.ITIMER_REAL, left, earlier_interval)


@contextmanager
def _from_another_thread(seconds: float) -> Iterator[None]:
    """For Windows and Dask's threads. It takes effect when the code next runs a line of Python."""
    thread = ctypes.c_ulong(threading.get_ident())
    finished, sending = threading.Event(), threading.Lock()
    armed = True

    def watch() -> None:
        delay = seconds
        while not finished.wait(delay):
            with sending:
                if not armed:
                    return
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_TimedOut))
            delay = _REPEAT

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        armed = False
        with sending:  # An interruption that is on its way arrives here, and not in our caller.
            finished.set()
