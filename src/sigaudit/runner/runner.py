"""Run keyed, seeded trials on all cores, and take their results in key order."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import takewhile
from pickle import PicklingError
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from sigaudit.messages import InputError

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
    failures: list[Failure] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(f"jobs must be 1 or more, not {self.jobs}.")

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return Runner, (self.seed,)  # A trial may refer to its runner; the display stays behind.

    def rng(self, stage: str, key: Key) -> np.random.Generator:
        """The stream that belongs to this stage and key, and to nothing else."""
        spawn_key = (zlib.crc32(stage.encode()), *key)
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=spawn_key))

    def run(
        self,
        stage: str,
        trial: Callable[[Key, np.random.Generator], RecordT],
        keys: Sequence[Key],
        *,
        enough: Callable[[Results[RecordT]], bool] | None = None,
    ) -> Results[RecordT]:
        """Run until the keys run out or `enough`, asked after each result in turn, says so."""
        results: Results[RecordT] = Results()
        stopped = False
        wanted = takewhile(lambda _: not stopped, keys)
        tasks = (delayed(_attempt)(stage, trial, key, self.rng(stage, key)) for key in wanted)
        self._report(Progress(stage, 0, len(keys)))
        # Kernels release the interpreter lock, so threads share one matrix and start at once.
        backend = (
            parallel_config("loky", inner_max_num_threads=1) if self.processes else nullcontext()
        )
        with single_threaded(), backend, _explain_pickling():
            workers = Parallel(
                self.jobs or -1, prefer="threads", return_as="generator", batch_size=1
            )
            finished: Iterator[tuple[Key, RecordT | Failure]] = workers(tasks)
            for key, result in finished:
                if stopped:  # It was under way already. How many were depends on the workers.
                    continue
                if isinstance(result, Failure):
                    results.failures.append(result)
                else:
                    results.records[key] = result
                stopped = enough is not None and enough(results)
                self._report(Progress(stage, len(results), len(results) if stopped else len(keys)))
        self.failures.extend(results.failures)
        return results

    def _report(self, progress: Progress) -> None:
        if self.progress is not None:
            self.progress(progress)


def single_threaded() -> threadpool_limits:
    """Keep BLAS to one thread: its sums then come out the same on any number of cores."""
    return threadpool_limits(1)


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
    stage: str,
    trial: Callable[[Key, np.random.Generator], RecordT],
    key: Key,
    rng: np.random.Generator,
) -> tuple[Key, RecordT | Failure]:
    try:
        return key, trial(key, rng)
    except MemoryError:  # Not a property of the trial, and it would not recur on another machine.
        raise
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return key, Failure(stage, key, f"{kind}{error}")
