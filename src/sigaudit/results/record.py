"""What every kind of result has."""

from typing import Any

from sigaudit.results.base import Part


class FailedTrial(Part):
    """A trial in which no model could be built."""

    stage: str
    """The stage of the run that it belonged to."""
    key: tuple[int, ...]
    """Its place in that stage, such as the repeat and the fold."""
    message: str
    """Why it failed."""


class Record(Part):
    """The whole content of a `results.json`."""

    format: int
    """The format in which the result was first written."""
    kind: str
    """The kind of result, which decides its other fields."""
    sigaudit: str
    """The version of sigaudit that made it."""
    failures: tuple[FailedTrial, ...]
    """Each trial that failed."""

    def to_dict(self) -> dict[str, Any]:
        content = super().to_dict()
        content["failures"] = content.pop("failures")  # The list can be long, so it comes last.
        return content


class RunSettings(Part):
    """How much work a run did, and with which random numbers."""

    effort: str
    """The effort: quick, standard or thorough."""
    seed: int
    """The seed of all random numbers."""
