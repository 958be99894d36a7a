"""Trials on a Dask cluster. A large array is sent once, and again only if the cluster loses it.

joblib's Dask backend would not do. It keeps the futures of the data that it has scattered, and does
not scatter again when they are lost, so losing the last worker that holds the matrix ends the run.
"""

import io
import logging
import pickle
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from sigaudit.messages import InputError, mention
from sigaudit.runner.local_modules import Source, local_sources, make_importable
from sigaudit.version import __version__

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")

_PATIENCE = 15  # seconds, for the scheduler to answer
_WORKER_PATIENCE = 30 * 60  # seconds; a batch system may keep workers in its queue for long
_POLL = 1.0  # seconds
_MOST_LOSSES = 3  # in a row, with no trial finished between them
_LARGE = 1 << 16  # bytes
_unpacked: dict[str, Any] = {}  # on a worker: the function of the stage in hand
_unpacking = threading.Lock()
# A worker's threads share the global generators, so they take turns at trials of the user's code.
_global_generators = threading.Lock()


@dataclass(frozen=True)
class _Sealed:
    """Dask sizes up a list or dict by sampling it with Python's global generator.

    That would draw from under the user's code in another thread, so results travel in this.
    """

    content: Any


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self._sent: dict[int, tuple[object, Any]] = {}

    def map(
        self,
        function: Callable[[TaskT], ResultT],
        tasks: Sequence[TaskT],
        *,
        runs_own_code: bool = False,
    ) -> Generator[ResultT, None, None]:
        """Results in order. Tasks are taken only as workers come free, so a run can stop early."""
        from distributed import KilledWorker

        packed, arrays = _pack(function, local_sources() if runs_own_code else {})
        done = losses = 0
        while done < len(tasks):
            try:
                for result in self._results(packed, arrays, tasks[done:], runs_own_code):
                    done, losses = done + 1, 0
                    yield result
            except KilledWorker:
                raise InputError(
                    "One trial killed several of the cluster's workers. The recipe's code crashed "
                    "or called os._exit, or the workers ran out of memory."
                ) from None
            except (CancelledError, OSError) as error:
                # Dask soon drops all copies of sent data but one. If that worker then goes, the
                # data cannot be made again, and the trials that need them are cancelled.
                losses += 1
                self._sent.clear()
                if losses > _MOST_LOSSES or self.client.status != "running":
                    raise InputError(
                        f"The cluster lost its work ({type(error).__name__}), as when workers "
                        "crash or run out of memory or time. Start it again and repeat the command."
                    ) from None

    def _results(
        self, packed: bytes, arrays: list[Any], tasks: Sequence[object], takes_turns: bool
    ) -> Iterator[Any]:
        self._check_workers()
        for array in arrays:
            if id(array) not in self._sent:  # It is held here too, so that its id stays its own.
                self._sent[id(array)] = array, self._to_every_worker(array)
        parts = [self._to_every_worker(packed), *(self._sent[id(array)][1] for array in arrays)]
        name = uuid.uuid4().hex
        pending: deque[Any] = deque()
        for number, task in enumerate(tasks):
            if number % 50 == 0:  # Workers come and go.
                ahead = 3 * max(sum(self.client.nthreads().values()), 1)
            pending.append(self.client.submit(_call, name, task, takes_turns, *parts, pure=False))
            while len(pending) >= ahead:
                yield self._result(pending.popleft(), parts)
        while pending:
            yield self._result(pending.popleft(), parts)

    def _result(self, future: Any, parts: list[Any]) -> Any:
        while True:
            try:
                return future.result(_POLL).content
            except TimeoutError:
                if future.status == "error":
                    raise
            if any(part.status != "finished" for part in parts):
                raise CancelledError
            self._wait_for_workers()

    def _check_workers(self) -> None:
        self._wait_for_workers()
        own = _versions()
        for theirs in self.client.run(_versions, on_error="return").values():
            if isinstance(theirs, OSError):  # That worker has just gone.
                raise theirs
            if theirs != own:
                raise InputError(f"The workers must have {own}, as here, but one has: {theirs}.")

    def _wait_for_workers(self) -> None:
        if self.client.nthreads():
            return
        limit = f"{_WORKER_PATIENCE / 60:g} minutes"
        logging.getLogger("sigaudit").warning(
            "The scheduler has no workers. Waiting up to %s for one to join.", limit
        )
        deadline = time.monotonic() + _WORKER_PATIENCE
        while not self.client.nthreads():
            if time.monotonic() > deadline:
                raise InputError(
                    f"No worker joined the scheduler in {limit}. Start `dask worker` with its "
                    "address, or look at the batch system's queue, and repeat the command."
                )
            time.sleep(_POLL / 5)

    def _to_every_worker(self, value: object) -> Any:
        return self.client.scatter([value], broadcast=True, hash=False)[0]


def _versions() -> str:
    return f"sigaudit {__version__} and NumPy {version('numpy')}"


def _pack(function: object, sources: dict[str, Source]) -> tuple[bytes, list[Any]]:
    """The pickled sources and function, and the function's large arrays, which travel apart."""
    import cloudpickle

    arrays: dict[int, Any] = {}

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: object) -> int | None:
            if type(value) is not np.ndarray or value.nbytes < _LARGE:
                return None
            arrays[id(value)] = value
            return list(arrays).index(id(value))

    packed = io.BytesIO()
    pickle.dump(sources, packed)
    try:
        Packer(packed, pickle.HIGHEST_PROTOCOL).dump(function)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"The recipe holds something that cannot be sent to the cluster ({error}). If it is a "
            "file or a connection, open it inside your function."
        ) from error
    return packed.getvalue(), list(arrays.values())


def _call(name: str, task: object, takes_turns: bool, packed: bytes, *arrays: Any) -> _Sealed:
    with _unpacking:
        function = _unpacked.get(name)
        if function is None:
            function = _unpack(packed, arrays)
            threadpool_limits(1)
            _unpacked.clear()
            _unpacked[name] = function
    with _global_generators if takes_turns else nullcontext():
        return _Sealed(function(task))


def _unpack(packed: bytes, arrays: Sequence[Any]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            shared = arrays[place].view()
            shared.flags.writeable = False
            return shared

    stream = io.BytesIO(packed)
    make_importable(pickle.load(stream))
    try:
        return Unpacker(stream).load()
    except Exception as error:
        raise InputError(
            f"A worker cannot load the recipe: {type(error).__name__}: {error}. The workers need "
            "the same packages as here, and any files that your code reads."
        ) from error


@contextmanager
def connected(scheduler: object) -> Iterator[Cluster | None]:
    """From a scheduler's address, or from a client, which is left open."""
    if scheduler is None:
        yield None
    elif not isinstance(scheduler, str):
        if not hasattr(scheduler, "scatter"):
            raise InputError("scheduler must be an address or a Dask client.")
        yield Cluster(scheduler)
    else:
        try:
            from distributed import Client

            client = Client(scheduler, timeout=_PATIENCE, set_as_default=False)
        except ImportError:
            raise InputError(
                f"For {mention('scheduler')}, install sigaudit's 'cluster' extra."
            ) from None
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach the scheduler {scheduler!r}: {error}.") from None
        with client:
            yield Cluster(client)
