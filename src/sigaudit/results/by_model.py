"""A value for each of the three models: genes alone, clinical variables alone, and both."""

from typing import Generic, Literal, Protocol, TypeAlias, TypeVar

from sigaudit.results.base import Part

Role: TypeAlias = Literal["genes", "clinical", "combined"]
ROLES: tuple[Role, ...] = ("genes", "clinical", "combined")

ValueT = TypeVar("ValueT")
ValueT_co = TypeVar("ValueT_co", covariant=True)

# Give each use of these two classes a name at the top level of a module. Pickle needs that.


class ByModel(Part, Generic[ValueT]):
    """A value for each model, which is null for a model that does not exist."""

    genes: ValueT
    """Of the genes alone."""
    clinical: ValueT | None
    """Of the clinical variables alone."""
    combined: ValueT | None
    """Of the genes and the clinical variables together."""


class SomeModels(Part, Generic[ValueT]):
    """A value for some of the models. The file leaves the others out."""

    genes: ValueT | None = None
    """Of the genes alone."""
    clinical: ValueT | None = None
    """Of the clinical variables alone."""
    combined: ValueT | None = None
    """Of the genes and the clinical variables together."""


class HasModels(Protocol[ValueT_co]):
    """Any part with a field for each model. Some have none for the clinical one."""

    @property
    def genes(self) -> ValueT_co | None: ...

    @property
    def combined(self) -> ValueT_co | None: ...


def of_model(by_model: HasModels[ValueT] | None, role: Role) -> ValueT | None:
    """The value for a model that is only known when the code runs."""
    return getattr(by_model, role, None)
