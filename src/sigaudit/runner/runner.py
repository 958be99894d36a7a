"""Run keyed, seeded trials on all cores, and take their results in key order."""

import sys
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

from sigaudit.interrupts import never_swallowed, raise_if_interrupted
from sigaudit.messages import InputError, RebuildError
from sigaudit.runner.checkpoint import Checkpoint
from sigaudit.runner.cluster import Cluster
from sigaudit.runner.records import decoded
from sigaudit.runner.stage import Stage
from sigaudit.runner.workers import in_processes, in_threads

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


class Workplace(Protocol):
    """What trials on this machine run inside. Closing it ends the programs that they started."""

    def entered(self) -> AbstractContextManager[None]: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Runner:
    """`jobs` is the number of workers, or None for every core. It never changes a result."""

    seed: int = 0
    jobs: int | None = None
    progress: Callable[[Progress], None] | None = None
    processes: bool = False  # for trials that spend their time in Python, or use global state
    cluster: Cluster | None = None
    checkpoint: Checkpoint | None = None
    workplace: Workplace | None = None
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
        """Run until the keys run out or `enough`, asked after each result in turn, says so.

        A trial that raises RebuildError has failed. Any other exception stops the run.
        """
        results: Results[RecordT] = Results()
        attempt = partial(_attempt, Runner(self.seed), stage, trial)
        self._report(Progress(stage.label, 0, len(keys)))
        with never_swallowed(), single_threaded():
            keep, known = self._resumed(stage, attempt)
            with self._map(attempt, [key for key in keys if key not in known]) as finished:
                for key in keys:
                    result = known[key] if key in known else next(finished)
                    raise_if_interrupted()  # A trial that swallowed Ctrl-C must not be kept.
                    if isinstance(result, Failure):
                        # It is not kept, and so is tried again: the machine may have been busy.
                        results.failures.append(result)
                    else:
                        results.records[key] = result
                        if key not in known:
                            keep(key, result)
                    stopped = enough is not None and enough(results)
                    total = len(results) if stopped else len(keys)
                    self._report(Progress(stage.label, len(results), total))
                    if stopped:
                        # Some are under way. How many depends on the workers, so none counts.
                        break
        self.failures.extend(results.failures)
        return results

    def _resumed(
        self, stage: Stage, attempt: Callable[[Key], object]
    ) -> tuple[Callable[[Key, object], None], dict[Key, Any]]:
        if self.checkpoint is None:
            return (lambda key, record: None), {}
        name, stored = self.checkpoint.next_stage(stage.stream)
        # A user's code may lean on files that nothing here can see, so one trial is run again.
        for key in list(stored)[:1]:
            again = attempt(key)
            raise_if_interrupted()
            if not self.checkpoint.confirms(stored[key], _finished(again, self.checkpoint)):
                stored = {}
        known = {}
        for key, data in stored.items():
            with suppress(ValueError):
                known[key] = decoded(data)
        if len(known) < len(stored):
            warnings.warn(
                f"Some kept trials of {stage.label} cannot be read, and are run again.",
                stacklevel=2,
            )
        return partial(self.checkpoint.add, name), known

    def _map(
        self, attempt: Callable[[Key], RecordT], keys: Sequence[Key]
    ) -> AbstractContextManager[Iterator[RecordT]]:
        if keys and self.cluster is not None:
            return closing(self.cluster.map(attempt, keys, runs_own_code=self.processes))
        if self.workplace is not None:
            attempt = partial(_inside, self.workplace, attempt)
        if not keys or self.workers == 1:
            return nullcontext(map(attempt, keys))
        if self.processes:
            return in_processes(attempt, keys, self.workers)
        # Kernels release the interpreter lock, so threads share one matrix and start at once.
        return in_threads(attempt, keys, self.workers, self._abort)

    def _abort(self) -> None:
        if self.workplace is not None:
            self.workplace.close()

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


def _finished(again: object, checkpoint: Checkpoint) -> object:
    """A failure may be a busy machine's, and is no reason to throw away hours of trials."""
    if isinstance(again, Failure):
        raise InputError(
            f"A trial of {again.stage} that the checkpoint holds now fails: {again.message} "
            f"Repeat the command or, if your code has changed, delete {str(checkpoint.path)!r}."
        )
    return again


def _inside(workplace: Workplace, attempt: Callable[[Key], RecordT], key: Key) -> RecordT:
    with workplace.entered():
        return attempt(key)


def _attempt(
    runner: Runner, stage: Stage, trial: Callable[[Key, np.random.Generator], RecordT], key: Key
) -> RecordT | Failure:
    try:
        return trial(key, runner.rng(stage.stream, key))
    except RebuildError as error:
        # Not LinAlgError. Our fits take singular matrices in their stride (pinv, eigh, svd, and
        # flags from the kernels), so it would mean that a bug had let a NaN or a wrong shape in.
        return Failure(stage.label, key, str(error))
