"""Where a run's trials go, and where the finished ones are kept. Neither changes a number."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from sigaudit.api.study import checksum, versions
from sigaudit.cohort.cohort import Cohort
from sigaudit.interrupts import never_swallowed
from sigaudit.recipes import BestOf, Recipe
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.recipes.scratch import new_scratch
from sigaudit.runner.checkpoint import Checkpoint
from sigaudit.runner.cluster import connected
from sigaudit.runner.runner import Progress, Runner, single_threaded

# All workers together may hold this many matrices, and this many bytes more.
_SPARE_MATRICES, _SPARE_BYTES = 1.4, 150_000_000


@contextmanager
def running(
    seed: int,
    jobs: int | None,
    progress: Callable[[Progress], None] | None,
    scheduler: object,
    checkpoint: str | Path | None,
    *,
    depends_on: list[object],
) -> Iterator[Runner]:
    """`depends_on` has the run's kind, settings, recipes and cohort."""
    recipes = [part for part in depends_on if isinstance(part, Recipe)]
    runner = Runner(seed, jobs, progress, any(recipe.needs_processes for recipe in recipes))
    for cohort in (part for part in depends_on if isinstance(part, Cohort)):
        size = cohort.patients.table.matrix.nbytes
        copies = max((recipe.matrix_copies for recipe in recipes), default=0)
        if cohort.outcome.group is not None:  # Each rebuild centres a copy within the groups.
            copies += 1
        if copies:
            room = int((_SPARE_MATRICES * size + _SPARE_BYTES) / (copies * size))
            runner = replace(runner, jobs=max(min(runner.workers, room), 1))
    kept = (
        None if checkpoint is None else Checkpoint(Path(checkpoint), _identity([seed, *depends_on]))
    )
    with (
        never_swallowed(),
        new_scratch() if any(map(_runs_own_code, recipes)) else nullcontext() as scratch,
        connected(scheduler) as cluster,
        single_threaded(),
    ):
        yield replace(runner, cluster=cluster, checkpoint=kept, workplace=scratch)


def _runs_own_code(recipe: Recipe) -> bool:
    if isinstance(recipe, BestOf):
        return any(map(_runs_own_code, recipe.recipes))
    return isinstance(recipe, OwnRecipe)


def _identity(parts: list[object]) -> str:
    digest = hashlib.sha256(repr(versions()).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    for part in parts:
        if isinstance(part, Cohort):
            part = checksum(part), part.patients.table.preparation, part.outcome.group_names
        digest.update(repr(part.identity() if isinstance(part, Recipe) else part).encode())
    return digest.hexdigest()[:32]
