"""The call signature and the help text of a recipe, both made from its fields."""

import inspect
import operator
import textwrap
from collections.abc import Mapping
from functools import reduce
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

_EXAMPLES = "Examples\n--------"
_HELP_WIDTH = 88  # `help()` indents a class's text, which must still fit in 100 columns.


def keyword_parameters(fields: Mapping[str, FieldInfo]) -> list[inspect.Parameter]:
    return [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=_default(field),
            annotation=_without_constraints(field.annotation),
        )
        for name, field in fields.items()
    ]


def with_parameters_section(docstring: str, fields: Mapping[str, FieldInfo]) -> str:
    """Add a NumPy-style section that describes each field. It goes before any examples."""
    lines = ["Parameters", "----------"]
    for name, field in fields.items():
        heading = f"{name} : {_in_words(_without_constraints(field.annotation))}"
        lines.append(heading if field.is_required() else f"{heading}, default {_default(field)!r}")
        help_lines = textwrap.wrap(field.description or "", _HELP_WIDTH, break_on_hyphens=False)
        lines += [f"    {line}" for line in help_lines]
    introduction, heading, examples = inspect.cleandoc(docstring).partition(_EXAMPLES)
    return "\n\n".join([introduction.strip(), "\n".join(lines), heading + examples]).strip()


def _default(field: FieldInfo) -> object:
    if field.is_required():
        return inspect.Parameter.empty
    return field.get_default(call_default_factory=True)


def _without_constraints(annotation: Any) -> Any:
    """A count of at least 1 becomes plain `int`, as pydantic's objects would crowd the line."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _without_constraints(arguments[0])
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_without_constraints, arguments))
    if origin is tuple:
        return origin[tuple(map(_without_constraints, arguments))]
    return annotation


def _in_words(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return "{" + ", ".join(map(repr, arguments)) + "}"
    if origin in (Union, UnionType):
        return " or ".join(map(_in_words, arguments))
    if origin is tuple:
        return f"sequence of {_in_words(arguments[0])}"
    if annotation is NoneType:
        return "None"
    return "object" if annotation is Any else str(getattr(annotation, "__name__", annotation))
