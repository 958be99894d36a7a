"""Why a validation gave each verdict. This is not stored: the report turns it into a sentence."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from sigaudit.results.by_model import Role
from sigaudit.results.validated_cohort import ValidatedCohort

RankingReason: TypeAlias = Literal[
    "no interval",
    "above chance",
    "above chance in each cohort",
    "lower risk",
    "backwards",
    "backwards in each cohort",
    "less than useful",
    "could be chance",
]
ChancesReason: TypeAlias = Literal[
    "far off", "somewhat off", "no better than one chance", "too few patients", "agree"
]
GainReason: TypeAlias = Literal[
    "same ranking", "adds", "adds in each cohort", "worse", "less than useful", "no evidence"
]


@dataclass(frozen=True)
class RankingGrounds:
    model: Role
    reason: RankingReason
    backwards_in: tuple[str, ...] = ()  # the cohorts whose wrong direction the pooled C hides


@dataclass(frozen=True)
class ChancesGrounds:
    worst_cohort: ValidatedCohort
    reason: ChancesReason
    genes_alone_are_far_off: bool  # there, though the combined model is not
    same_verdict_in: tuple[str, ...]


@dataclass(frozen=True)
class GivenCovariates:
    """The gene score's test over all cohorts, for a signature with no clinical model."""

    covariates: tuple[str, ...]
    p: float


@dataclass(frozen=True)
class ValidationGrounds:
    """None for a question that cannot be asked."""

    ranking: RankingGrounds
    chances: ChancesGrounds | None
    added_value: GainReason | GivenCovariates | None
