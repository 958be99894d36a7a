"""Ctrl-C in the library: it always ends as a KeyboardInterrupt, whatever code it lands in."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from types import FrameType

SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@dataclass
class Command:
    """The `sigaudit` command ends without unwinding its stack, and calls `cleanups` instead."""

    owns_process: bool = False
    cleanups: list[Callable[[], None]] = field(default_factory=list)


class _Watch(threading.local):
    """Only the main thread receives signals, so only its values ever change."""

    active = False
    interrupted = False


COMMAND = Command()
_watch = _Watch()


def in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def raise_if_interrupted() -> None:
    if _watch.interrupted:
        raise KeyboardInterrupt from None


@contextmanager
def never_swallowed() -> Iterator[None]:
    """Raise KeyboardInterrupt if one was raised inside, even if it was caught or disguised.

    Numba turns it into a SystemError, an extension being imported into an ImportError, and Python
    drops it in a finaliser or a callback from C. The signal is therefore noted as it arrives.
    """
    with _watching():
        raise_if_interrupted()
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if _watch.interrupted or _caused_by_interrupt(error):
                raise KeyboardInterrupt from None
            raise
        raise_if_interrupted()


@contextmanager
def postponed() -> Iterator[None]:
    """Keep signals waiting during a short step that must not be left half done."""
    waiting: list[Callable[[], object]] = []

    def wait(handler: Callable[..., object], number: int, frame: FrameType | None) -> None:
        # It is called and not raised again, since asyncio has already heard of it by a pipe.
        waiting.append(partial(handler, number, frame))

    try:
        with ExitStack() as restore:
            for number in SIGNALS if in_main_thread() else ():
                if callable(handler := signal.getsignal(number)):
                    restore.callback(signal.signal, number, handler)
                    signal.signal(number, partial(wait, handler))
            yield
    finally:
        for handle in waiting:
            handle()


@contextmanager
def _watching() -> Iterator[None]:
    handler = None if _watch.active or not in_main_thread() else signal.getsignal(signal.SIGINT)
    if not callable(handler):
        yield
        return

    def note(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except KeyboardInterrupt:
            _watch.interrupted = _watch.active
            raise

    try:
        _watch.active = True
        signal.signal(signal.SIGINT, note)
        yield
    finally:
        _watch.active = _watch.interrupted = False
        signal.signal(signal.SIGINT, handler)


def _caused_by_interrupt(error: BaseException | None) -> bool:
    # Not __context__, which is also set for any error made while an old interrupt is handled.
    seen = set()
    while error is not None and id(error) not in seen:
        if isinstance(error, KeyboardInterrupt):
            return True
        seen.add(id(error))
        error = error.__cause__
    return False
