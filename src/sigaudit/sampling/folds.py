"""Cross-validation folds and random splits."""

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Ints


def stratified_folds(outcome: Outcome, folds: int, rng: np.random.Generator) -> Ints:
    """Each patient's fold. Sizes differ by one at most, and so do numbers of events."""
    shuffled, fold = rng.permutation(len(outcome)), np.empty(len(outcome), np.int64)
    keys = (~outcome.event,) if outcome.group is None else (outcome.group, ~outcome.event)
    fold[shuffled[np.lexsort([key[shuffled] for key in keys])]] = np.arange(len(fold)) % folds
    return fold


def hold_out(cohort: Cohort, held: Flags) -> tuple[Cohort, Cohort]:
    """The training patients and the held-out ones."""
    return cohort.take(~held), cohort.take(held)


def stratified_order(event: Flags, rng: np.random.Generator) -> Ints:
    """The patients at random, but so that any run of them has its fair share of the events."""
    place = np.empty(len(event))
    for kind in (event, ~event):
        count = np.count_nonzero(kind)
        place[kind] = (rng.permutation(count) + rng.random()) / max(count, 1)
    return np.argsort(place)
