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
    """Make a recipe from anything that an audit accepts as one.

    Parameters
    ----------
    given : Recipe, str, mapping, function or estimator
        A recipe; its name with any settings, as in "top-genes:k=50"; its stored settings; a
        function that builds a model from a cohort; or a survival estimator (docs/own-code.md).
    title : str, optional
        What reports call a function or an estimator. By default that is its own name.

    Returns
    -------
    Recipe

    Examples
    --------
    >>> sa.recipes.as_recipe("top-genes:k=50") == sa.recipes.TopGenes(k=50)
    True
    >>> def first_gene(cohort):
    ...     return lambda patients: patients.expression.iloc[:, 0]
    >>> sa.recipes.as_recipe(first_gene).changed(timeout=60).label()
    'first_gene'
    """
    return recipe_from(given, RECIPES, title)
