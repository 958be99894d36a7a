"""What a published signature says of the cohort that built it."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.rounding import significant
from sigaudit.storage import Settings

_FEWEST_GENES = 500  # A shorter panel says little of a sample's scale.
_SAMPLED_GENES, _SAMPLED_PATIENTS = 2000, 100  # enough for a rough spread, and quick
# The limits are widened by this factor. They still catch logarithms to base 10, which are 3.3 times
# narrower than those to base 2.
_LEEWAY = 1.75


class Estimate(Settings):
    apparent: float | None
    honest: float | None
    low: float | None
    high: float | None


class Origin(Settings):
    """A summary of the training cohort, against which new patients are checked.

    `audit` has each model's C, if the signature came from an audit.
    `sample_spread` has generous limits for `sample_spreads`, in a file of about this many `genes`.
    """

    patients: int
    events: int
    typical_event_time: float | None = None
    genes: int | None = None
    sample_spread: tuple[float, float] | None = None
    audit: dict[str, Estimate] = Field(default_factory=dict)


def origin_of(cohort: Cohort, audit: Mapping[str, Any] | None = None) -> Origin:
    outcome, limits = cohort.outcome, None
    # Groups may have been measured on different platforms, and then share no scale.
    if outcome.group is None and len(cohort.genes) >= _FEWEST_GENES:
        rows = _evenly_spaced(len(cohort), _SAMPLED_PATIENTS)
        low, high = np.quantile(sample_spreads(cohort.patients.take(rows)), (0.05, 0.95))
        limits = tuple(significant([low / _LEEWAY, high * _LEEWAY], 2).tolist())
    return Origin(
        patients=len(outcome),
        events=outcome.events,
        typical_event_time=typical_time(outcome.time[outcome.event]),
        genes=len(cohort.genes),
        sample_spread=limits,
        audit=dict(audit or {}),
    )


def sample_spreads(patients: Patients) -> Floats:
    """The range of the middle 80% of each patient's genes, which another logarithm changes."""
    columns = _evenly_spaced(len(patients.genes), _SAMPLED_GENES)
    values = np.sort(patients.values(columns), axis=1)  # Missing values come last.
    last = np.maximum(np.count_nonzero(~np.isnan(values), axis=1) - 1, 0)
    rows = np.arange(len(values))
    return np.asarray(np.nan_to_num(values[rows, last - last // 10] - values[rows, last // 10]))


def _evenly_spaced(count: int, most: int) -> Ints:
    return np.arange(count)[:: math.ceil(count / most)]


def typical_time(event_times: Floats) -> float | None:
    """The median of the times after 0, to two digits, which is enough to tell days from months."""
    later = event_times[event_times > 0]
    return float(f"{np.median(later):.2g}") if len(later) else None
