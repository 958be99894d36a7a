"""Survival curves of the risk groups, ready to draw."""

from sigaudit.results.base import Number, Part


class Curve(Part):
    """One risk group's Kaplan–Meier curve."""

    patients: int
    """The patients in the group."""
    events: int
    """Their events."""
    time: tuple[float, ...]
    """Each time at which a patient had the event or was censored."""
    survival: tuple[Number, ...]
    """The share free of the event after each of those times."""
    censored: tuple[int, ...]
    """The patients censored at each of those times."""
    at_risk: tuple[int, ...]
    """The patients still at risk at each of `at_risk_times`."""


class GroupCurves(Part):
    """The curves of the two risk groups."""

    at_risk_times: tuple[float, ...]
    """Round times at which the numbers at risk are given."""
    low: Curve
    """The low-risk group."""
    high: Curve
    """The high-risk group."""


class ComparedCurves(GroupCurves):
    """The curves of the two risk groups, with the ordinary test of their difference."""

    logrank_p: Number
    """The log-rank p-value; null if all patients are in one group."""
