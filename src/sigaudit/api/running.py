"""Where a run's trials go, and where the finished ones are kept. Neither changes a number."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from sigaudit.api.study import checksum, versions
from sigaudit.cohort.cohort import Cohort
from sigaudit.interrupts import never_swallowed
from sigaudit.options.run import RunOptions
from sigaudit.recipes import BestOf, Recipe
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.recipes.scratch import new_scratch
from sigaudit.runner.checkpoint import Checkpoint
from sigaudit.runner.cluster import connected
from sigaudit.runner.runner import Runner, single_threaded

# All workers together may hold this many matrices, and this many bytes more.
_SPARE_MATRICES, _SPARE_BYTES = 1.4, 150_000_000


@contextmanager
def running(run: RunOptions, seed: int, *, depends_on: Sequence[object]) -> Iterator[Runner]:
    """`depends_on` has the run's kind, settings, recipes and cohort."""
    recipes = [part for part in depends_on if isinstance(part, Recipe)]
    runner = Runner(seed, run.jobs, run.progress, any(recipe.needs_processes for recipe in recipes))
    for cohort in (part for part in depends_on if isinstance(part, Cohort)):
        size = cohort.patients.table.matrix.nbytes
        copies = max((recipe.matrix_copies for recipe in recipes), default=0)
        if cohort.outcome.group is not None:  # Each rebuild centres a copy within the groups.
            copies += 1
        if copies:
            room = int((_SPARE_MATRICES * size + _SPARE_BYTES) / (copies * size))
            runner = replace(runner, jobs=max(min(runner.workers, room), 1))
    if run.checkpoint is not None:
        kept = Checkpoint(run.checkpoint, _identity([seed, *depends_on]))
        runner = replace(runner, checkpoint=kept)
    with (
        never_swallowed(),
        new_scratch() if any(map(_runs_own_code, recipes)) else nullcontext() as scratch,
        connected(run.scheduler) as cluster,
        single_threaded(),
    ):
        yield replace(runner, cluster=cluster, workplace=scratch)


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
