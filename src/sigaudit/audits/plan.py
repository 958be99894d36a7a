"""What every question starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from sigaudit.cohort.cohort import Cohort
from sigaudit.recipes.recipe import Recipe, Seed
from sigaudit.recipes.signature import Model, Signature
from sigaudit.recipes.training import clinical_model
from sigaudit.results.by_model import Role
from sigaudit.runner.runner import Runner

Models: TypeAlias = dict[Role, Model]


@dataclass(frozen=True)
class Effort:
    folds: int
    repeats: int
    permutations: int
    permutation_folds: int
    permutation_repeats: int  # at most
    chance_shuffles: int  # for what is shown beside chance, but not tested against it
    splits: int


EFFORTS = {
    "quick": Effort(5, 2, 39, 5, 1, 10, 10),
    "standard": Effort(10, 5, 199, 5, 5, 20, 30),
    "thorough": Effort(10, 10, 999, 5, 10, 50, 100),
}


@dataclass(frozen=True)
class Plan:
    """`cohort` is the training side of any split, and has no missing covariates."""

    cohort: Cohort
    recipe: Recipe
    effort: Effort
    runner: Runner
    useful_c: float
    useful_gain: float
    everyone: Cohort | None = None  # both sides of the split, for fragility alone
    grid: Mapping[str, Sequence[object]] = field(default_factory=dict)
    at: float = 0.0  # the time for AUC, Brier score and calibration


def build_models(recipe: Recipe, cohort: Cohort, seed: Seed) -> Models:
    """Genes alone and, if there are covariates, clinical alone and both."""
    models: Models = {"genes": recipe.rebuild(cohort.without_covariates(), seed=seed)}
    if cohort.covariate_names:
        models["clinical"] = clinical_model(cohort, recipe.ties)
        models["combined"] = recipe.rebuild(cohort, seed=seed)
    return models


def joint_model(models: Models) -> Model:
    """The model that has everything the cohort offers."""
    return models.get("combined", models["genes"])


def gene_count(model: Model) -> int | None:
    return len(model.genes) if isinstance(model, Signature) else None
