"""What all sets of options share."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args, get_origin

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo

from sigaudit.storage import Listed, Settings, first_problem


class Section(Enum):
    """The heading that a front end shows an option under, in the order that it shows them."""

    COHORT = "The cohort"
    ANALYSIS = "The analysis"  # for every option that names no section
    TRANSFER = "Carrying the signature over"
    RUN = "The run"
    AMBIGUITY = "When a file could mean two things"
    POPULATION = "The simulated population"


class Form(Enum):
    """How an option is typed, where its type does not say."""

    FILE = "the name of a file"
    REPEATED = "given once for each value, since a value may hold commas"
    TEXT = "passed on as text, since a study may take a list where others take one number"
    SIGNED = "text that may start with a minus"


def _as_names(value: object) -> object:
    if isinstance(value, str | int | float):
        return [part.strip() for part in str(value).split(",") if part.strip()]
    return value


# A list, or one text with commas between its items.
Names: TypeAlias = Annotated[tuple[str, ...], BeforeValidator(_as_names)]
Seed: TypeAlias = Annotated[int, Field(ge=0, lt=2**63)]
Positive: TypeAlias = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Level: TypeAlias = Annotated[float, Field(gt=0, lt=1)]
Ties: TypeAlias = Literal["efron", "breslow"]
EffortName: TypeAlias = Literal["quick", "standard", "thorough"]
Replicates: TypeAlias = Annotated[int, Field(ge=2, le=10_000)]
Size: TypeAlias = Annotated[int, Field(ge=20, le=100_000)]
_Ascending = AfterValidator(lambda values: tuple(sorted(set(values))))
_Some = Field(min_length=1, max_length=20)
Sizes: TypeAlias = Annotated[tuple[Size, ...], Listed, _Some, _Ascending]
Counts: TypeAlias = Annotated[tuple[Annotated[int, Field(ge=0)], ...], Listed, _Some, _Ascending]


def option(default: Any, help: str, *, stored: bool = True) -> Any:
    """One that is not `stored` is left out of results and study files."""
    return Field(default, description=help, exclude=not stored)


class Options(Settings):
    @model_validator(mode="before")
    @classmethod
    def _none_is_the_default(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}

    @classmethod
    def checked(cls, given: Mapping[str, Any], context: str = "Bad setting") -> Self:
        """A bad value is refused with its option and, if that has a few, its choices."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problem, name = first_problem(error, context), str([*error.errors()[0]["loc"], ""][0])
        if name in cls.model_fields:
            problem.option, problem.choices = name, choices_of(cls.model_fields[name])
        raise problem

    @classmethod
    def taken_from(cls, given: dict[str, Any]) -> Self:
        """From those of the keywords that are its own, which are removed."""
        return cls.checked({name: given.pop(name) for name in cls.model_fields if name in given})


def types_in(annotation: Any) -> Iterator[Any]:
    """The alternatives of a type, without None and without constraints."""
    if get_origin(annotation) is Annotated:
        yield from types_in(get_args(annotation)[0])
    elif type(None) in get_args(annotation):
        for part in get_args(annotation):
            if part is not type(None):
                yield from types_in(part)
    else:
        yield annotation


def choices_of(field: FieldInfo) -> tuple[str, ...]:
    literals = (kind for kind in types_in(field.annotation) if get_origin(kind) is Literal)
    return tuple(choice for literal in literals for choice in get_args(literal))


def help_of(field: FieldInfo) -> str:
    """With the default, where that is a value."""
    default, text = field.default, field.description or ""
    if isinstance(default, tuple):
        default = ",".join(map(str, default)) or None
    if field.is_required() or default is None or isinstance(default, bool | dict):
        return text
    return f"{text} By default, {default}."
