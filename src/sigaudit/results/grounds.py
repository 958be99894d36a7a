"""Why an audit gave each verdict. This is not stored: the report turns it into the sentence."""

from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class TooManyFailures:
    failed: int
    trials: int
    first_message: str


@dataclass(frozen=True)
class RealOutcomesFailed:
    """A permutation test has nothing to set its shuffles against."""


@dataclass(frozen=True)
class NoUsableCovariate:
    """The clinical model has no parameter."""


@dataclass(frozen=True)
class OverfittedClinicalModel:
    parameters: int
    events: int
    supported_parameters: int
    covariates_to_drop: tuple[str, ...]


# The reasons to give no verdict.
Withheld: TypeAlias = (
    TooManyFailures | RealOutcomesFailed | NoUsableCovariate | OverfittedClinicalModel
)
# The grounds of a verdict on signal or on added value.
Grounds: TypeAlias = (
    Withheld
    | Literal[
        "significant",
        "significant but no better",
        "less than useful",
        "unsettled",
        "never any gene",
        "genes in the final model only",
    ]
)


@dataclass(frozen=True)
class FragilityGrounds:
    withheld: Withheld | None = None
    lost_settings: tuple[str, ...] = ()  # the labels of those that lose most of the effect
    # These two do not count in the verdict, but would mislead if "robust" stood alone.
    swap_is_weak: bool = False
    unstable_overlap: float | None = None  # of the gene lists from two halves, if it is low


@dataclass(frozen=True)
class AuditGrounds:
    """None for a question that was not asked."""

    cross_validation: TooManyFailures | None
    signal: Grounds | None
    added_value: Grounds | None
    fragility: FragilityGrounds | None
