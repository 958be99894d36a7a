"""Where a cohort came from, and what was done to it on the way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from sigaudit.messages import counted
from sigaudit.options.cohort import Fill, Transform

Look: TypeAlias = Literal["logged", "unlogged"]


@dataclass(frozen=True)
class Preparation:
    """What must be done to new data too, before a signature applies to it.

    `group_column` named the groups. `looked` is what the file's values looked like before any
    transform, if that was clear. `unevenness`, for counts, is the coefficient of variation over a
    typical patient's genes.
    """

    transform: Transform = "none"
    fill: Fill = "mean"
    duplicates: Literal["mean"] = "mean"
    time_unit: str | None = None
    group_column: str | None = None
    looked: Look | None = None
    unevenness: float | None = None


@dataclass(frozen=True)
class Note:
    """One line of the log of what was read, recoded, merged or left out.

    `method` is the same for a paper's methods paragraph, where a paper would have to say it.
    """

    topic: Literal["files", "patients", "outcome", "covariates", "genes"]
    text: str
    change: int = 0  # in the number of samples that are left
    method: str | None = None


def left_out(count: int, noun: str, why: str = "") -> Note:
    return Note("patients", f"Left out {counted(count, noun)}{why and ' '}{why}.", -count)


@dataclass(frozen=True)
class InputFile:
    path: Path
    sha256: str


@dataclass(frozen=True)
class Source:
    """The files, by role, and the options that `read_cohort` made a cohort from."""

    files: dict[str, InputFile]
    options: dict[str, Any]
