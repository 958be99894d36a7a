"""Every built-in recipe, by name."""

from collections.abc import Mapping
from typing import Any

from sigaudit.recipes.best_of import BestOf
from sigaudit.recipes.parsing import parse_settings, recipe_from, recipe_from_text
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.single_recipes import SINGLE_RECIPES

__all__ = ["RECIPES", "as_recipe", "named_recipe", "parse_settings"]

RECIPES: dict[str, type[Recipe]] = {**SINGLE_RECIPES, BestOf.name: BestOf}


def named_recipe(text: str, settings: Mapping[str, Any] | None = None) -> Recipe:
    """A built-in recipe from text such as "top-genes" or "top-genes:k=50:adjust=true"."""
    return recipe_from_text(text, RECIPES, settings or {})


def as_recipe(given: Any, title: str | None = None) -> Recipe:
    """From a recipe, its name or its stored settings, or from a function or estimator in hand."""
    return recipe_from(given, RECIPES, title)
