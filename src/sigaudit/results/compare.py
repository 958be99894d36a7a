"""The result of `compare`."""

from typing import Literal, Self

from pydantic import model_validator

from sigaudit.results.audit import RecipeSettings, Trials
from sigaudit.results.base import Number, Part
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.estimates import Estimate, Summarised
from sigaudit.results.performance import HonestConcordances
from sigaudit.results.record import Record, RunSettings


class CompareAsked(RunSettings):
    """What a comparison was asked to do."""

    trials: Trials
    """The numbers of trials."""


class ComparedRecipe(Part):
    """One of the recipes."""

    label: str
    """Its name, with the settings that are not the defaults."""
    settings: RecipeSettings
    """Its name and all its settings."""
    description: str
    """Its steps, for a methods paragraph."""
    genes: int | None
    """The genes in its final model; null if that lists none."""
    concordance: HonestConcordances
    """Each of its models' apparent and honest C."""


class _Pair(Part):
    first: str
    """The label of the recipe with the higher honest C."""
    second: str
    """The label of the other."""


class Difference(Estimate, _Pair):
    """The first recipe's honest C less the second's, on the same folds."""


class Contest(Summarised):
    """The recipes compared for one model."""

    winner: str | None
    """The recipe with the best honest C; null if too many trials failed."""
    winner_c: Number
    """That C."""
    picking_c: Number
    """C when the winner is picked within each fold."""
    cost: Estimate
    """`winner_c` less `picking_c`."""
    times_picked: dict[str, int]
    """The folds that picked each recipe, by its label."""
    differences: tuple[Difference, ...]
    """Every pair of recipes, starting with the best two."""


class Contests(Part):
    """The comparison for each model that has genes."""

    genes: Contest
    """Of the genes alone."""
    combined: Contest | None
    """Of the genes and the clinical variables together."""


class CompareRecord(Record):
    """What a comparison of recipes found."""

    kind: Literal["compare"]
    """The kind of result."""
    settings: CompareAsked
    """The effort and the seed."""
    cohort: CohortSummary
    """The patients, and how they were read."""
    recipes: tuple[ComparedRecipe, ...]
    """Each recipe and its performance."""
    comparison: Contests
    """The winner, and what it costs to pick it."""

    @model_validator(mode="after")
    def _every_recipe_is_counted(self) -> Self:
        for role, contest in self.comparison:
            for recipe in self.recipes:
                if contest is not None and recipe.label not in contest.times_picked:
                    raise ValueError(f"'comparison.{role}.times_picked' lacks {recipe.label!r}")
        return self
