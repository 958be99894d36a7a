"""Make a recipe from what a user gives. No text can start the user's own code here."""

from collections.abc import Mapping, Sequence
from typing import Any

from sigaudit.messages import InputError, mention
from sigaudit.recipes.own_command import Command
from sigaudit.recipes.own_python import Estimator, Function
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.scikit_learn import RecipeEstimator, is_estimator
from sigaudit.recipes.screen_lasso import ScreenLasso


def recipe_from(given: Any, known: Mapping[str, type[Recipe]], title: str | None = None) -> Recipe:
    """What `as_recipe` does, with the `known` recipes as those that can be named."""
    if isinstance(given, Recipe):
        return given
    if isinstance(given, RecipeEstimator):
        return recipe_from(given.recipe, known)
    if isinstance(given, str):
        return recipe_from_text(given, known, {})
    if isinstance(given, Mapping):
        settings = {key: value for key, value in given.items() if key != "name"}
        return recipe_from_text(str(given.get("name", ScreenLasso.name)), known, settings)
    if is_estimator(given):
        return Estimator(estimator=given, title=title or type(given).__name__)
    if callable(given) and not isinstance(given, type):
        return Function(build=given, title=title or getattr(given, "__name__", "a function"))
    raise InputError(
        f"{given!r} is not a recipe. Give one such as recipes.TopGenes(k=20), a function that "
        "builds a model, or a survival estimator."
    )


def recipe_from_text(
    text: str, known: Mapping[str, type[Recipe]], settings: Mapping[str, Any]
) -> Recipe:
    """Settings in the text, as in "top-genes:k=50", take the place of those in `settings`."""
    name, *pairs = text.strip().split(":")
    if name in (Function.name, Estimator.name, Command.name):
        raise InputError(
            "This audit ran your own code, which a study file cannot start. Name the code again, "
            f"with {mention('recipe')}."
        )
    if name.casefold() not in known:
        raise InputError(f"There is no recipe {name!r}. Choose from {', '.join(known)}.")
    return known[name.casefold()](**{**settings, **parse_settings(pairs)})


def parse_settings(pairs: Sequence[str]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"A setting is KEY=VALUE, such as k=50, not {pair!r}.")
        settings[key.strip().replace("-", "_")] = value.strip()
    return settings
