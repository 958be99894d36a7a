"""The result of `audit`."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator

from sigaudit.results.answers import AddedValue, Optimism, Signal
from sigaudit.results.base import Number, Part, storable
from sigaudit.results.by_model import SomeModels
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.estimates import GlobalTests
from sigaudit.results.final_models import ClinicalModel, FinalSignatures
from sigaudit.results.formulas import Formulas
from sigaudit.results.fragility import Fragility
from sigaudit.results.performance import (
    Accuracy,
    GivenSignature,
    GroupHazardRatios,
    HeldOutSet,
    HonestConcordances,
    LeftOutGroups,
    Rho2s,
)
from sigaudit.results.record import Record, RunSettings


def _has_common_settings(recipe: dict[str, Any]) -> dict[str, Any]:
    for name in ("name", "ties"):
        if name not in recipe:
            raise ValueError(f"its {name!r} is missing")
    return recipe


# Each recipe has settings of its own, which docs/recipes.md describes.
RecipeSettings: TypeAlias = Annotated[dict[str, Any], AfterValidator(_has_common_settings)]
_GridValues: TypeAlias = Annotated[
    tuple[bool | int | float | str | None, ...], BeforeValidator(storable)
]
Winners = SomeModels[str]


class Trials(Part):
    """The numbers of trials that the effort stands for."""

    folds: int
    """The folds of the cross-validation."""
    repeats: int
    """Its repeats."""
    permutations: int
    """The most shuffles in a permutation test."""
    permutation_folds: int
    """The folds of each shuffle's cross-validation."""
    permutation_repeats: int
    """The most repeats of that."""
    chance_shuffles: int
    """The shuffles that are shown beside rho² and the curves."""
    splits: int | None
    """The fresh splits for fragility; null in results of version 0.1."""


class GivenGenes(Part):
    """A signature as the user gave it."""

    genes: tuple[str, ...]
    """Its genes."""
    weights: tuple[float, ...] | None
    """Their log hazard ratios; null for a bare list."""
    signs_only: bool
    """Whether the weights are only directions."""


class _Questions(Part):
    questions: tuple[str, ...]
    """The questions that were asked."""


class AuditAsked(RunSettings, _Questions):
    """What an audit was asked to do."""

    useful_c: float
    """The least C that counts as useful."""
    useful_gain: float
    """The least gain in C that counts as useful."""
    at: Number
    """The time that was asked for; null if the audit chose `accuracy.at`."""
    signature: GivenGenes | None
    """The user's own signature, if one was given."""
    grid: dict[str, _GridValues]
    """The values that fragility was asked to try, by option."""
    recipe: RecipeSettings
    """The recipe's name and settings."""
    recipe_label: str
    """Its name, with the settings that are not the defaults."""
    recipe_description: str
    """Its steps, for a methods paragraph."""
    trials: Trials
    """The numbers of trials."""


class AuditRecord(Record):
    """What an audit found. A question that was not asked is null."""

    kind: Literal["audit"]
    """The kind of result."""
    settings: AuditAsked
    """The recipe, the effort and the seed."""
    cohort: CohortSummary
    """The patients, and how they were read."""
    concordance: HonestConcordances
    """Each model's apparent and honest C."""
    rho2: Rho2s
    """Each model's apparent and honest rho²."""
    optimism: Optimism | None
    """How much of the apparent performance comes from picking genes."""
    signal: Signal | None
    """Whether the genes beat chance."""
    added_value: AddedValue | None
    """Whether they add to the clinical variables; null if there are none."""
    fragility: Fragility | None
    """Whether the finding would survive a small change."""
    test_set: HeldOutSet | None
    """With a split, the frozen models on the test patients."""
    given_signature: GivenSignature | None
    """With a signature of the user's, its apparent C."""
    accuracy: Accuracy | None
    """Honest AUC, Brier score and calibration; null in results of version 0.1."""
    groups: LeftOutGroups | None
    """With groups, C in each one of the models built on the others."""
    risk_groups: GroupHazardRatios | None
    """The hazard ratio of high to low risk; null in results of version 0.1."""
    global_test: GlobalTests | None
    """The global test, with signal or added value; null above 3,000 patients."""
    winners: Winners
    """For best-of, the recipe that won in each model."""
    clinical_model: ClinicalModel | None
    """The clinical model; null without covariates."""
    signature: FinalSignatures
    """The genes and weights of the final models."""
    formulas: Formulas
    """Each final model's formula."""
