"""Options as the keywords of a function, in its signature and in its docstring."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from sigaudit.options.base import Options, help_of

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


def takes(*option_sets: type[Options], others: bool = False) -> Callable[[FunctionT], FunctionT]:
    """Spell out a function's `**options`. With `others`, it takes further keywords too."""

    def describe(function: FunctionT) -> FunctionT:
        signature = inspect.signature(function)
        *parameters, rest = signature.parameters.values()
        fields = {name: field for own in option_sets for name, field in own.model_fields.items()}
        entries = ""
        for name, field in fields.items():
            if name not in signature.parameters:
                keyword = inspect.Parameter.KEYWORD_ONLY
                parameters.append(inspect.Parameter(name, keyword, default=field.default))
            text = textwrap.fill(
                help_of(field), 88, initial_indent="    ", subsequent_indent="    "
            )
            entries += f"{name}\n{text}\n"
        if others:
            parameters.append(rest)
        function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        docstring = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = docstring.replace("\nReturns\n", f"{entries}\nReturns\n")
        return function

    return describe
