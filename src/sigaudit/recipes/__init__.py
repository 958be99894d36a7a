"""Ways to build a signature."""

from collections.abc import Mapping
from typing import Any

from sigaudit.messages import InputError
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.screen_lasso import ScreenLasso
from sigaudit.recipes.top_genes import TopGenes

__all__ = ["RECIPES", "Recipe", "ScreenLasso", "TopGenes", "named_recipe"]

RECIPES: dict[str, type[Recipe]] = {recipe.name: recipe for recipe in (ScreenLasso, TopGenes)}


def named_recipe(name: str, settings: Mapping[str, Any] | None = None) -> Recipe:
    """A built-in recipe by its command-line name. Settings may be text, such as {"k": "50"}."""
    if name not in RECIPES:
        raise InputError(f"There is no recipe {name!r}. Choose from {', '.join(RECIPES)}.")
    return RECIPES[name](**(settings or {}))
