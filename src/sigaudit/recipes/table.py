"""Recipes by name. Nothing here can start the user's own code."""

from collections.abc import Mapping
from typing import Any

from sigaudit.messages import InputError, mention
from sigaudit.recipes.best_of import BestOf
from sigaudit.recipes.coxboost import CoxBoost
from sigaudit.recipes.lasso import Lasso
from sigaudit.recipes.learners import is_estimator
from sigaudit.recipes.own_command import Command
from sigaudit.recipes.own_python import Estimator, Function
from sigaudit.recipes.pls import PLS
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.ridge import Ridge
from sigaudit.recipes.screen_lasso import ScreenLasso
from sigaudit.recipes.supergenes import Supergenes
from sigaudit.recipes.superpc import SuperPC
from sigaudit.recipes.tgd import TGD
from sigaudit.recipes.top_genes import TopGenes

RECIPES: dict[str, type[Recipe]] = {
    recipe.name: recipe
    for recipe in (
        ScreenLasso,
        TopGenes,
        TGD,
        Lasso,
        Ridge,
        CoxBoost,
        SuperPC,
        Supergenes,
        PLS,
        BestOf,
    )
}


def named_recipe(text: str, settings: Mapping[str, Any] | None = None) -> Recipe:
    """A built-in recipe from text such as "top-genes" or "top-genes:k=50:adjust=true"."""
    name, *pairs = text.strip().split(":")
    if name in (Function.name, Estimator.name, Command.name):
        raise InputError(
            "This audit ran your own code, which a study file cannot start. Name the code again, "
            f"with {mention('recipe')}."
        )
    if name.casefold() not in RECIPES:
        raise InputError(f"There is no recipe {name!r}. Choose from {', '.join(RECIPES)}.")
    return RECIPES[name.casefold()](**{**(settings or {}), **parse_settings(pairs)})


def parse_settings(pairs: "list[str] | tuple[str, ...]") -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"A setting is KEY=VALUE, such as k=50, not {pair!r}.")
        settings[key.strip().replace("-", "_")] = value.strip()
    return settings


def as_recipe(given: Any, title: str | None = None) -> Recipe:
    """From a recipe, its name or its stored settings, or from a function or estimator in hand."""
    if isinstance(given, Recipe):
        return given
    if isinstance(given, str):
        return named_recipe(given)
    if isinstance(given, Mapping):
        settings = {key: value for key, value in given.items() if key != "name"}
        return named_recipe(str(given.get("name", ScreenLasso.name)), settings)
    if is_estimator(given):
        return Estimator(estimator=given, title=title or type(given).__name__)
    if callable(given) and not isinstance(given, type):
        return Function(build=given, title=title or getattr(given, "__name__", "a function"))
    raise InputError(
        f"{given!r} is not a recipe. Give one such as recipes.TopGenes(k=20), a function that "
        "builds a model, or a survival estimator."
    )
