"""Each field's description, which is the docstring below it.

Pydantic can read these itself, but does so on import, which would slow every command by a third
of a second.
"""

import ast
import inspect
from functools import cache
from importlib import import_module
from itertools import pairwise

from sigaudit.results.base import Part


def field_descriptions(model: type[Part]) -> dict[str, str]:
    """By field, in the order of declaration. A field without a docstring is left out."""
    described: dict[str, str] = {}
    for base in reversed(model.__mro__):
        if issubclass(base, Part):
            described |= _in_module(base.__module__).get(base.__name__, {})
    return described


@cache
def _in_module(name: str) -> dict[str, dict[str, str]]:
    tree = ast.parse(inspect.getsource(import_module(name)))
    return {node.name: _in_class(node) for node in tree.body if isinstance(node, ast.ClassDef)}


def _in_class(definition: ast.ClassDef) -> dict[str, str]:
    described = {}
    for statements in pairwise(definition.body):
        match statements:
            case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(ast.Constant(str(text))):
                described[field] = text
    return described
