"""Other settings of a recipe: its own neighbours, or a grid that the user gives."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sigaudit.messages import InputError
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.table import as_recipe

MOST_VARIANTS = 500  # Each is rebuilt many times, so a larger grid is probably a mistake.


@dataclass(frozen=True)
class Variant:
    """`choices` says how the recipe differs from the one audited, and is empty for that one."""

    recipe: Recipe
    choices: dict[str, str]

    @property
    def label(self) -> str:
        return "; ".join(f"{name} = {value}" for name, value in self.choices.items()) or "as given"


def variants_of(recipe: Recipe, grid: Mapping[str, Sequence[object]]) -> list[Variant]:
    """The recipe itself, and then the grid's combinations or, without a grid, its neighbours."""
    variants = [Variant(recipe, {})]
    if not grid:
        for neighbour in recipe.neighbours():
            changes = _changes(recipe, neighbour)  # Settings that move together are one choice.
            variants.append(Variant(neighbour, {"/".join(changes): "/".join(changes.values())}))
        return variants
    if isinstance(recipe, OwnRecipe):  # Its settings name the code to run.
        raise InputError("A grid varies a built-in recipe's settings. Your own code has none.")
    if (size := math.prod(map(len, grid.values()))) > MOST_VARIANTS:
        raise InputError(f"The grid has {size:,} combinations, and the limit is {MOST_VARIANTS}.")
    for values in itertools.product(*grid.values()):
        # Start from every setting, not just those typed, so that a stored study gives the same.
        other = recipe.changed(**{**dict(recipe), **dict(zip(grid, values, strict=True))})
        if all(other != variant.recipe for variant in variants):
            variants.append(Variant(other, _changes(recipe, other)))
    return variants


def _changes(recipe: Recipe, other: Recipe) -> dict[str, str]:
    before, after = recipe.settings(), other.settings()
    return {
        name: _text(after.get(name))
        for name in before | after
        if before.get(name) != after.get(name)
    }


def _text(value: object) -> str:
    if isinstance(value, list):
        return " + ".join(as_recipe(contender).label() for contender in value)
    if isinstance(value, float):
        return f"{value:g}"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
