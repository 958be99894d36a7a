"""What the guards of a validation or a prediction found. The report words each as a caution.

A `finding` is a phrase that the guard also uses when the same fault is bad enough to refuse.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from sigaudit.results.by_model import Role

PlainCaution: TypeAlias = Literal[
    "not recalibrated",
    "new group",
    "shared patients not sought",
    "shared patients sought by times only",
    "beyond the baseline",
]


@dataclass(frozen=True)
class LackingCovariates:
    names: tuple[str, ...]


@dataclass(frozen=True)
class LackingGenes:
    of: Literal["signature", "combined model", "published signature"]
    genes: tuple[str, ...]
    weight_share: float


@dataclass(frozen=True)
class Shifted:
    finding: str
    known_group: str | None = None  # the signature's group that the patients were taken for


@dataclass(frozen=True)
class OddEventTimes:
    finding: str


@dataclass(frozen=True)
class TimesConverted:
    source_unit: str | None
    target_unit: str | None


@dataclass(frozen=True)
class SharedPatientsLeftOut:
    log_entry: str


@dataclass(frozen=True)
class CoincidingTimes:
    coinciding: int
    event_times: int
    by_chance: float


@dataclass(frozen=True)
class StrangeValuesLeftOut:
    log_entry: str
    findings: tuple[str, ...]


@dataclass(frozen=True)
class SmallGroupsLeftOut:
    patients: int


@dataclass(frozen=True)
class ScoredByGenesOnly:
    findings: tuple[str, ...]
    patients: tuple[str, ...]


@dataclass(frozen=True)
class Unscored:
    finding: str
    model: Role


@dataclass(frozen=True)
class MuchWeightMissing:
    limit: float
    patients: int


@dataclass(frozen=True)
class TrainingPatientsScored:
    patients: int


@dataclass(frozen=True)
class InGroup:
    group: str | None
    caution: "Caution"


Caution: TypeAlias = (
    PlainCaution
    | LackingCovariates
    | LackingGenes
    | Shifted
    | OddEventTimes
    | TimesConverted
    | SharedPatientsLeftOut
    | CoincidingTimes
    | StrangeValuesLeftOut
    | SmallGroupsLeftOut
    | ScoredByGenesOnly
    | Unscored
    | MuchWeightMissing
    | TrainingPatientsScored
    | InGroup
)
