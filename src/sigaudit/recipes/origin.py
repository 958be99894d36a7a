"""What a published signature says of the cohort that built it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats
from sigaudit.storage import Settings


class Estimate(Settings):
    apparent: float | None
    honest: float | None
    low: float | None
    high: float | None


class Origin(Settings):
    """`audit` has each model's C, if the signature came from one."""

    patients: int
    events: int
    typical_event_time: float | None = None
    audit: dict[str, Estimate] = Field(default_factory=dict)


def origin_of(outcome: Outcome, audit: Mapping[str, Any] | None = None) -> Origin:
    return Origin(
        patients=len(outcome),
        events=outcome.events,
        typical_event_time=typical_time(outcome.time[outcome.event]),
        audit=dict(audit or {}),
    )


def typical_time(event_times: Floats) -> float | None:
    """The median of those after 0, to two digits: enough to tell days from months."""
    later = event_times[event_times > 0]
    return float(f"{np.median(later):.2g}") if len(later) else None
