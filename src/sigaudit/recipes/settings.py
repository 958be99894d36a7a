"""A recipe's settings: given by keyword, checked at once, and never changed."""

import inspect
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import PrivateAttr, ValidationError

from sigaudit.messages import InputError
from sigaudit.recipes.documentation import keyword_parameters, with_parameters_section
from sigaudit.storage import Settings, first_problem


class RecipeSettings(Settings):
    """Each field is a setting, and its description is the setting's help.

    A subclass gets its call signature, and the Parameters section of its docstring, from them.
    """

    name: ClassVar[str]
    # The settings that the caller gave. `changed` works out the others afresh.
    _given: dict[str, Any] = PrivateAttr(default_factory=dict)

    if not TYPE_CHECKING:  # Type checkers go on seeing each recipe's own settings.

        def __init__(self, **settings):
            try:
                super().__init__(**settings)
            except ValidationError as error:
                known = ", ".join(type(self).model_fields)
                problem = first_problem(error, f"Bad setting for {self.name}")
                raise InputError(f"{problem} Its settings are {known}.") from None
            # The checked values are kept, since the caller may go on to change a list of theirs.
            self._given = {
                name: None if value is None else getattr(self, name)
                for name, value in settings.items()
            }

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        if cls.__doc__:
            cls.__doc__ = with_parameters_section(cls.__doc__, cls.model_fields)
        if "__init__" not in vars(cls):
            _add_constructor(cls)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and dict(other) == dict(self)

    def __hash__(self) -> int:
        # The user's own function or estimator may have no hash, and is then left out.
        return hash((self.name, *(value for _, value in self if isinstance(value, Hashable))))

    def changed(self, **settings: object) -> Self:
        """Make a copy with other settings.

        Parameters
        ----------
        **settings
            The settings to change. The others stay as they were given.

        Returns
        -------
        Recipe
            A new recipe of the same class.

        Examples
        --------
        >>> sa.recipes.TopGenes(k=5).changed(adjust=True).label()
        'top-genes:k=5:adjust=true'
        """
        return type(self)(**{**self._given, **settings})

    def settings(self) -> dict[str, Any]:
        """The name and the settings, as a study file stores them."""
        return {"name": self.name, **self.model_dump(mode="json", exclude_none=True)}

    def _arguments(self) -> dict[str, Any]:
        """A value for every setting, from which the constructor would make this recipe again."""
        return dict(self)


def _add_constructor(cls: Any) -> None:
    """Give the class an `__init__` that names its settings, for `help()` and notebooks to show.

    pydantic reads that too, when it writes the class's signature anew on the first call.
    """

    def constructor(self: RecipeSettings, **settings: object) -> None:
        super(cls, self).__init__(**settings)

    settings = keyword_parameters(cls.model_fields)
    instance = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    constructor.__name__, constructor.__qualname__ = "__init__", f"{cls.__qualname__}.__init__"
    vars(constructor)["__signature__"] = inspect.Signature([instance, *settings])
    cls.__init__ = constructor
    cls.__signature__ = inspect.Signature(settings, return_annotation=None)
