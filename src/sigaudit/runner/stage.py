"""A batch of trials of one kind."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stage:
    """`label` is what users see, in progress bars and lists of failures, and may be reworded.

    `stream` names the random numbers that its trials draw. Changing it changes results.
    """

    label: str
    stream: str
