"""Options as the arguments of a command. Their values are checked by the library, not here."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast, get_origin

from cyclopts import Group, Parameter
from pydantic.fields import FieldInfo

from sigaudit.options.base import Form, Options, Section, help_of, types_in

ClassT = TypeVar("ClassT", bound=type)

GROUPS = {section: Group(section.value, sort_key=place) for place, section in enumerate(Section)}


def from_options(
    *option_sets: type[Options],
    only: Collection[str] | None = None,
    without: Collection[str] = (),
    with_defaults: bool = True,
) -> Callable[[ClassT], ClassT]:
    """Make a class a group of arguments: any fields of its own, and then one for each option."""

    def declare(arguments: ClassT) -> ClassT:
        annotations = dict(vars(arguments).get("__annotations__", {}) or arguments.__annotations__)
        for options in option_sets:
            for name, field in options.model_fields.items():
                if name not in without and (only is None or name in only):
                    annotations[name] = _annotation(field, with_defaults=with_defaults)
                    if not field.is_required():
                        setattr(arguments, name, None)
        arguments.__annotations__ = annotations
        return cast(ClassT, Parameter(name="*")(dataclass(frozen=True, kw_only=True)(arguments)))

    return declare


def _annotation(field: FieldInfo, *, with_defaults: bool) -> Any:
    kind, text = next(types_in(field.annotation)), field.description or ""
    if Form.REPEATED in field.metadata:
        kind, text = tuple[str, ...], f"{text} May be repeated."
    elif Form.TEXT in field.metadata:
        kind = str
    elif Form.FILE in field.metadata:
        kind = Path
    elif kind not in (bool, int, float, Path) and get_origin(kind) is not Literal:
        text += " Put commas between several." if get_origin(kind) is tuple else ""
        kind = str
    if with_defaults:
        text += help_of(field).removeprefix(field.description or "")
    section = next((mark for mark in field.metadata if isinstance(mark, Section)), Section.ANALYSIS)
    parameter = Parameter(
        help=text,
        group=GROUPS[section],
        show_default=False,
        allow_leading_hyphen=Form.SIGNED in field.metadata,
    )
    return Annotated[kind if field.is_required() else kind | None, parameter]


def given(arguments: object) -> dict[str, Any]:
    """The arguments of a group that the user set."""
    values = {} if arguments is None else vars(arguments)
    return {name: value for name, value in values.items() if value is not None and value != ()}


def as_flag(name: str, value: object) -> str:
    """How the command line spells an option that a message names."""
    flag = "--" + name.replace("_", "-")
    if value is ... or value is True:
        return flag
    text = "none" if value is None else str(value)
    return f"{flag} {text}" if text.replace("-", "").isalnum() else f"{flag} {text!r}"
