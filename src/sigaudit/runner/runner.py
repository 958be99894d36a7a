"""Run keyed, seeded trials on all cores, and take their results in key order."""

import pickle
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, takewhile
from pickle import PicklingError
from typing import Any, Generic, TypeAlias, TypeVar

import joblib
import numpy as np
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from sigaudit.messages import InputError, RebuildError
from sigaudit.runner.checkpoint import Checkpoint
from sigaudit.runner.cluster import Cluster
from sigaudit.runner.stage import Stage

Key: TypeAlias = tuple[int, ...]
RecordT = TypeVar("RecordT")


@dataclass(frozen=True)
class Progress:
    """`total` is the most that the stage may need, and falls to `done` if it stops early."""

    stage: str
    done: int
    total: int


@dataclass(frozen=True)
class Failure:
    stage: str
    key: Key
    message: str


@dataclass
class Results(Generic[RecordT]):
    """The trials that ran, in key order."""

    records: dict[Key, RecordT] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.records) + len(self.failures)


@dataclass(frozen=True)
class Runner:
    """`jobs` is the number of workers, or None for every core. It never changes a result."""

    seed: int = 0
    jobs: int | None = None
    progress: Callable[[Progress], None] | None = None
    processes: bool = False  # for trials that spend their time in Python, or use global state
    cluster: Cluster | None = None
    checkpoint: Checkpoint | None = None
    failures: list[Failure] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(f"jobs must be 1 or more, not {self.jobs}.")

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return Runner, (self.seed,)  # A trial may refer to its runner; the display stays behind.

    @property
    def workers(self) -> int:
        return int(joblib.effective_n_jobs(self.jobs or -1))

    def rng(self, stream: str, key: Key) -> np.random.Generator:
        """The random numbers that belong to this stream and key, and to nothing else."""
        spawn_key = (zlib.crc32(stream.encode()), *key)
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=spawn_key))

    def run(
        self,
        stage: Stage,
        trial: Callable[[Key, np.random.Generator], RecordT],
        keys: Sequence[Key],
        *,
        enough: Callable[[Results[RecordT]], bool] | None = None,
    ) -> Results[RecordT]:
        """Run until the keys run out or `enough`, asked after each result in turn, says so."""
        results: Results[RecordT] = Results()
        attempt, stopped = partial(_attempt, Runner(self.seed), stage, trial), False
        self._report(Progress(stage.label, 0, len(keys)))
        with single_threaded():
            keep, known = self._resumed(stage, attempt)
            wanted = takewhile(lambda _: not stopped, (key for key in keys if key not in known))
            finished = self._map(attempt, wanted)
            for key in keys:
                result = known[key] if key in known else next(finished)
                if isinstance(result, Failure):
                    # It is not kept, and so is tried again: the disk may have been full.
                    results.failures.append(result)
                else:
                    results.records[key] = result
                    if key not in known:
                        keep(key, result)
                stopped = enough is not None and enough(results)
                self._report(
                    Progress(stage.label, len(results), len(results) if stopped else len(keys))
                )
                if stopped:
                    break
            # Some were under way already. How many depends on the workers, so they do not count.
            stopped = True
            deque(finished, 0)
        self.failures.extend(results.failures)
        return results

    def _resumed(
        self, stage: Stage, attempt: Callable[[Key], object]
    ) -> tuple[Callable[[Key, object], None], dict[Key, Any]]:
        if self.checkpoint is None:
            return (lambda key, record: None), {}
        name, known = self.checkpoint.next_stage(stage.stream)
        # A user's code may lean on files that nothing here can see, so one trial is run again.
        for key in list(known)[:1]:
            again, before = (
                joblib.hash(pickle.loads(pickle.dumps(r, 5))) for r in (attempt(key), known[key])
            )
            if again != before:
                self.checkpoint.discard()
                known = {}
        return partial(self.checkpoint.add, name), known

    def _map(self, attempt: Callable[[Key], RecordT], keys: Iterator[Key]) -> Iterator[RecordT]:
        if (first := next(keys, None)) is None:
            return
        keys = chain([first], keys)
        if self.cluster is not None:
            yield from self.cluster.map(attempt, keys)
            return
        # Kernels release the interpreter lock, so threads share one matrix and start at once.
        backend = (
            parallel_config("loky", inner_max_num_threads=1) if self.processes else nullcontext()
        )
        with backend, _explain_pickling():
            workers = Parallel(self.workers, prefer="threads", return_as="generator", batch_size=1)
            finished = workers(map(delayed(attempt), keys))
        with _explain_pickling():
            yield from finished

    def _report(self, progress: Progress) -> None:
        if self.progress is not None:
            self.progress(progress)


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    return ThreadpoolController()  # Finding the libraries takes milliseconds.


def single_threaded() -> AbstractContextManager[object]:
    """Keep BLAS to one thread: its sums then come out the same on any number of cores."""
    limit: AbstractContextManager[object] = _thread_pools(len(sys.modules)).limit(limits=1)
    return limit


@contextmanager
def _explain_pickling() -> Iterator[None]:
    try:
        yield
    except PicklingError as error:
        raise InputError(
            "The recipe holds something that cannot be sent to other processes, such as an open "
            "file or a connection. Open it inside your function, or run with --jobs 1."
        ) from error


def _attempt(
    runner: Runner, stage: Stage, trial: Callable[[Key, np.random.Generator], RecordT], key: Key
) -> RecordT | Failure:
    try:
        return trial(key, runner.rng(stage.stream, key))
    except RebuildError as error:
        return Failure(stage.label, key, str(error))
