"""`--recipe`: a built-in recipe, or the user's own code. Only here is a name turned into code."""

import hashlib
import os
import runpy
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from sigaudit.messages import InputError
from sigaudit.recipes import BestOf, Command, Recipe, as_recipe
from sigaudit.recipes.learners import own_code
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.recipes.table import named_recipe, parse_settings
from sigaudit.storage import read_bytes

_ON_WINDOWS = os.name == "nt"


def recipes_from(texts: Sequence[str], pairs: Sequence[str]) -> list[Recipe]:
    """Each `--set` goes to every recipe that has such a setting, and must suit at least one."""
    recipes, settings = [_recipe(text) for text in texts], parse_settings(list(pairs))
    unknown = {key for key in settings if all(key not in type(r).model_fields for r in recipes)}
    return [
        recipe.changed(
            **{k: v for k, v in settings.items() if k in {*unknown, *type(recipe).model_fields}}
        )
        for recipe in recipes
    ]


def one_recipe(texts: Sequence[str], pairs: Sequence[str]) -> Recipe:
    """Several recipes mean the best of them."""
    if len(texts) == 1:
        return recipes_from(texts, pairs)[0]
    rule = [pair for pair in pairs if pair.startswith("by=")]
    contenders = recipes_from(texts, [pair for pair in pairs if pair not in rule])
    return BestOf(recipes=tuple(contenders)).changed(**parse_settings(rule))


def _recipe(text: str) -> Recipe:
    if text.startswith("command:"):
        try:
            words = _words(text.removeprefix("command:"))
        except ValueError as error:
            raise InputError(f"Cannot read the command in --recipe: {error}.") from None
        return Command(command=tuple(words))
    if text.casefold().endswith(".r"):
        read_bytes(Path(text))
        return Command(command=("Rscript", str(Path(text).resolve())), title=Path(text).name)
    file, _, name = text.rpartition(":")
    if text.endswith(".py"):
        raise InputError(f"Say which function or estimator to use, as in {text}:build.")
    return _from_python(Path(file), name) if file.endswith(".py") else named_recipe(text)


def _words(command: str) -> list[str]:
    """Quotes group words. On Windows a backslash is part of a path, and escapes nothing."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if _ON_WINDOWS:
        lexer.escape = ""
    return list(lexer)


def _from_python(path: Path, name: str) -> Recipe:
    digest = hashlib.sha256(read_bytes(path)).hexdigest()
    sys.path.append(str(path.resolve().parent))  # For the modules beside it.
    with own_code(path.name, 0):
        names = runpy.run_path(str(path), run_name="sigaudit_own_recipe")
    if name not in names:
        raise InputError(f"{path.name!r} defines no {name!r}.")
    recipe = as_recipe(names[name], f"{path.name}:{name}")
    return recipe.changed(sha256=digest) if isinstance(recipe, OwnRecipe) else recipe
