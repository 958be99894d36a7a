"""Between the intervals of the statistics, which use NaN, and those of results, which use None."""

from sigaudit.results.base import nan_if_none
from sigaudit.results.estimates import Estimate
from sigaudit.stats.intervals import Interval


def as_estimate(interval: Interval) -> Estimate:
    return Estimate(value=interval.value, low=interval.low, high=interval.high)


def as_interval(estimate: Estimate) -> Interval:
    return Interval(
        nan_if_none(estimate.value), nan_if_none(estimate.low), nan_if_none(estimate.high)
    )
