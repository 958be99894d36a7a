"""Deal outcomes to patients from two queues."""

import numpy as np

from sigaudit.kernels.arrays import Flags, Ints
from sigaudit.kernels.compiler import kernel


@kernel
def deal(event: Flags, event_queue: Ints, censoring_queue: Ints) -> Ints:
    """Give each outcome in turn to the first patient in its kind's queue who has none yet."""
    receiver = np.empty(len(event), np.int64)
    served = np.zeros(len(event), np.bool_)
    next_event = next_censoring = 0
    for turn in range(len(event)):
        if event[turn]:
            while served[event_queue[next_event]]:
                next_event += 1
            receiver[turn] = event_queue[next_event]
        else:
            while served[censoring_queue[next_censoring]]:
                next_censoring += 1
            receiver[turn] = censoring_queue[next_censoring]
        served[receiver[turn]] = True
    return receiver
