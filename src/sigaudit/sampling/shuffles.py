"""Outcomes dealt out again under a null hypothesis."""

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.dealing import deal


def shuffle(outcome: Outcome, rng: np.random.Generator) -> Outcome:
    """Nothing predicts the result."""
    return outcome.take(permutation(outcome, rng))


def permutation(outcome: Outcome, rng: np.random.Generator) -> Ints:
    """One that moves no patient out of their group."""
    moved = np.empty(len(outcome), np.int64)
    for rows in outcome.by_group():
        moved[rows] = rows[rng.permutation(len(rows))]
    return moved


def shuffle_given(outcome: Outcome, log_hazard: Floats, rng: np.random.Generator) -> Outcome:
    """Nothing predicts the result beyond `log_hazard`.

    From the earliest outcome on, an event goes to a remaining patient in proportion to their
    hazard, and a censoring to one at random.
    """
    moved = np.empty(len(outcome), np.int64)
    for rows in outcome.by_group():
        moved[rows] = rows[_dealt(outcome.take(rows), log_hazard[rows], rng)]
    return outcome.take(moved)


def _dealt(outcome: Outcome, log_hazard: Floats, rng: np.random.Generator) -> Ints:
    turns = np.lexsort((~outcome.event, outcome.time))
    # Exponential clocks have no memory, so one race serves every draw: whoever has left it, the
    # next to finish is drawn in proportion to the hazard from those who remain.
    race = np.argsort(-(log_hazard + rng.gumbel(size=len(outcome))))
    receiver = deal(outcome.event[turns], race, rng.permutation(len(outcome)))
    return turns[np.argsort(receiver)]
