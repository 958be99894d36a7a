"""Outcomes dealt out again under a null hypothesis."""

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.dealing import deal


def shuffle(outcome: Outcome, rng: np.random.Generator) -> Outcome:
    """Nothing predicts the result."""
    return outcome.take(rng.permutation(len(outcome)))


def shuffle_given(outcome: Outcome, log_hazard: Floats, rng: np.random.Generator) -> Outcome:
    """Nothing predicts the result beyond `log_hazard`.

    From the earliest outcome on, an event goes to a remaining patient in proportion to their
    hazard, and a censoring to one at random.
    """
    turns = np.lexsort((~outcome.event, outcome.time))
    # Exponential clocks have no memory, so one race serves every draw: whoever has left it, the
    # next to finish is drawn in proportion to the hazard from those who remain.
    race = np.argsort(-(log_hazard + rng.gumbel(size=len(outcome))))
    receiver = deal(outcome.event[turns], race, rng.permutation(len(outcome)))
    return outcome.take(turns[np.argsort(receiver)])
