"""Trials on this machine's threads or processes. No worker is still at work once they are left."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from multiprocessing import resource_tracker
from pickle import PicklingError
from typing import TypeVar

import psutil
from joblib import Parallel, delayed, parallel_config

from sigaudit.interrupts import postponed
from sigaudit.messages import InputError, mention

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")

_POLL = 0.05  # seconds


@contextmanager
def in_threads(
    function: Callable[[TaskT], ResultT],
    tasks: Sequence[TaskT],
    workers: int,
    abort: Callable[[], None],
) -> Iterator[Iterator[ResultT]]:
    """Results in order. After an error, `abort` hurries the tasks that are under way."""
    pool = ThreadPoolExecutor(workers)
    try:
        with postponed():
            futures = [pool.submit(function, task) for task in tasks]
        yield map(_result, futures)
    except BaseException:
        with postponed():
            pool.shutdown(wait=False, cancel_futures=True)
            abort()
        raise
    finally:
        # A thread that is still inside a kernel when Python exits would crash it.
        pool.shutdown(cancel_futures=True)


def _result(future: Future[ResultT]) -> ResultT:
    while True:
        # An interrupt inside a future's own code could leave its lock held, and a worker stuck.
        with postponed():
            if wait([future], _POLL).done:
                return future.result()


@contextmanager
def in_processes(
    function: Callable[[TaskT], ResultT], tasks: Sequence[TaskT], workers: int
) -> Iterator[Iterator[ResultT]]:
    """Results in order. Large arrays are shared through a memory map."""
    stopped, parent = False, os.getpid()
    wanted = takewhile(lambda _: not stopped, tasks)
    with _explained_errors():
        finished = None
        try:
            with (
                postponed(),
                _children_deaf_to_ctrl_c(),
                parallel_config("loky", inner_max_num_threads=1),
            ):
                parallel = Parallel(workers, return_as="generator", batch_size=1)
                finished = parallel(delayed(_in_worker)(parent, function, task) for task in wanted)
            yield finished
        except BaseException as error:
            if finished is not None:
                finished.throw(error)  # joblib kills the workers, and raises it again.
            raise
        stopped = True
        deque(finished, 0)  # Let those under way finish, so that the workers can be used again.


def _in_worker(parent: int, function: Callable[[TaskT], ResultT], task: TaskT) -> ResultT:
    if os.getpid() != parent:  # joblib runs tasks in place where it may not start processes.
        _end_with_parent(parent)
    return function(task)


@cache
def _end_with_parent(parent: int) -> None:
    """A worker whose parent was killed would otherwise hold the patients' data for minutes."""

    started_by = os.getppid()

    def watch() -> None:
        while os.getppid() == started_by and psutil.pid_exists(parent):
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _children_deaf_to_ctrl_c() -> Iterator[None]:
    """A terminal sends Ctrl-C to the workers too, and each would print a traceback.

    They inherit the mask of the thread that starts them. Stopping them is left to this process.
    """
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # It clears the mask as it starts, which would otherwise be just before the first worker does.
    # It is not documented, so tests/cli/test_signals.py guards this use.
    resource_tracker.ensure_running()
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


@contextmanager
def _explained_errors() -> Iterator[None]:
    try:
        yield
    except PicklingError as error:
        raise InputError(
            "The recipe holds something that cannot be sent to other processes, such as an open "
            f"file or a connection. Open it inside your function, or run with {mention('jobs', 1)}."
        ) from error
    except BrokenExecutor as error:
        # This is no failed trial: which trials it takes with it depends on the other workers.
        if "serialize" in str(error):
            raise InputError(
                "A worker process could not load the recipe. Make sure that the modules it uses "
                f"can be imported by a new Python process, or run with {mention('jobs', 1)}."
            ) from error
        raise InputError(
            "A worker process died. The recipe's code crashed, called os._exit or was stuck past "
            f"its time-out, or the machine ran out of memory. For memory, lower {mention('jobs')}."
        ) from error
