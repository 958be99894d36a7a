"""Trials on a Dask cluster. A large array goes to each worker once, whatever trials use it."""

import io
import pickle
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from sigaudit.messages import InputError
from sigaudit.version import __version__

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")

_PATIENCE = 15  # seconds
_LARGE = 1 << 16  # bytes
_unpacked: dict[str, Any] = {}  # on a worker: the function of the stage in hand


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self._sent: dict[int, tuple[object, Any]] = {}

    def map(
        self, function: Callable[[TaskT], ResultT], tasks: Iterable[TaskT]
    ) -> Iterator[ResultT]:
        """Results in order. Tasks are taken only as workers come free, so a run can stop early."""
        from distributed import KilledWorker

        pending: deque[Any] = deque()
        try:
            self._check_workers()
            name, parts = uuid.uuid4().hex, self._pack(function)
            for number, task in enumerate(tasks):
                if number % 50 == 0:  # Workers come and go.
                    ahead = 3 * max(sum(self.client.nthreads().values()), 1)
                pending.append(self.client.submit(_call, name, task, *parts, pure=False))
                while len(pending) >= ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except (KilledWorker, CancelledError, OSError) as error:
            raise InputError(
                f"The cluster lost its work ({type(error).__name__}), as when workers run out of "
                "memory or time. Start it again and repeat the command."
            ) from None

    def _check_workers(self) -> None:
        self.client.wait_for_workers(1)
        own = _versions()
        for theirs in self.client.run(_versions, on_error="return").values():
            if theirs != own:
                raise InputError(f"The workers must have {own}, as here, but one has: {theirs}.")

    def _pack(self, function: object) -> list[Any]:
        import cloudpickle

        arrays: dict[int, Any] = {}

        class Packer(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, value: object) -> int | None:
                if type(value) is not np.ndarray or value.nbytes < _LARGE:
                    return None
                arrays[id(value)] = value
                return list(arrays).index(id(value))

        packed = io.BytesIO()
        Packer(packed, pickle.HIGHEST_PROTOCOL).dump(function)
        for key, array in arrays.items():
            if key not in self._sent:  # It is held here too, so that its id stays its own.
                self._sent[key] = array, self._to_every_worker(array)
        return [self._to_every_worker(packed.getvalue()), *(self._sent[key][1] for key in arrays)]

    def _to_every_worker(self, value: object) -> Any:
        return self.client.scatter([value], broadcast=True, hash=False)[0]


def _versions() -> str:
    return f"sigaudit {__version__} and NumPy {version('numpy')}"


def _call(name: str, task: object, packed: bytes, *arrays: Any) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            shared = arrays[place].view()
            shared.flags.writeable = False
            return shared

    function = _unpacked.get(name)
    if function is None:
        function = Unpacker(io.BytesIO(packed)).load()
        threadpool_limits(1)
        _unpacked.clear()
        _unpacked[name] = function
    return function(task)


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
            raise InputError("For --scheduler, install sigaudit's 'cluster' extra.") from None
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach the scheduler {scheduler!r}: {error}.") from None
        with client:
            yield Cluster(client)
