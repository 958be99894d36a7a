"""The exceptions that users are meant to see, and the wording that messages share."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

# Characters for private use. `examples` and `!r` escape them, so users' text cannot pass for these.
_MENTION = re.compile("\ue000(.*?)\ue001")


def mention(option: str, *value: object) -> str:
    """An option, and any value for it, inside an InputError's message. Each front end spells it."""
    return f"\ue000{json.dumps([option, *value])}\ue001"


def as_keyword(option: str, value: object) -> str:
    """How Python spells an option. The value `...` stands for any."""
    return f"{option}=..." if value is ... else f"{option}={value!r}"


class InputError(ValueError):
    """Bad data or settings.

    Parameters
    ----------
    message
        It names the cause and, where there is one, the remedy.
    option
        The option that settles it. By default, the first that the message mentions.
    choices
        That option's possible values, where the data or the option allow only a few.

    Examples
    --------
    >>> try:
    ...     sa.simulate(20, genes=30, censored=2)
    ... except sa.InputError as error:
    ...     error.option
    'censored'
    """

    def __init__(
        self, message: str, *, option: str | None = None, choices: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        first = _MENTION.search(message)
        self.option: str | None = option or (json.loads(first[1])[0] if first else None)
        self.choices = tuple(choices)

    def __str__(self) -> str:
        return self.spelt(as_keyword)

    def spelt(self, spelling: Callable[[str, Any], str]) -> str:
        """The message, with each option and its value as `spelling` writes them."""

        def spell(mentioned: re.Match[str]) -> str:
            option, *value = json.loads(mentioned[1])
            return spelling(option, value[0] if value else ...)

        return _MENTION.sub(spell, self.args[0])

    def within(self, place: str, remedy: str = "") -> "InputError":
        """The same, said of one of several files or cohorts."""
        message = f"{place}: {self.args[0]} {remedy}".strip()
        return InputError(message, option=self.option, choices=self.choices)


class RebuildError(InputError):
    """No model can be built on these patients, for a reason that is no fault of sigaudit's.

    That is too few events, a fit that does not converge, or an error in the user's own code. Inside
    a trial it is counted as a failure. Any other exception stops the run.
    """


class MachineError(InputError):
    """The machine is at fault. That stops the run, even from inside the user's own code."""


def examples(values: Iterable[object], limit: int = 5) -> str:
    """Quote the first few values for a message, with control characters escaped."""
    items = [str(value) for value in values]
    shown = ", ".join(
        repr(item if len(item) <= 60 else item[:57] + "...") for item in items[:limit]
    )
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def fold_text(text: str) -> str:
    """Text as it is compared: without letter case or spare white space."""
    return " ".join(text.split()).casefold()


def counted(number: int, noun: str) -> str:
    """'1 patient', '1,200 patients'."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def p_value(p: float) -> str:
    """'p = 0.034', with a third digit near 0.05, where rounding could contradict a verdict."""
    if p < 1e-300:
        return "p < 1e-300"
    if p < 1e-4:
        return f"p = {p:.0e}".replace("e-0", "e-")
    return f"p = {p:.3g}" if 0.0495 <= p < 0.0505 else f"p = {p:.2g}"


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that no terminal or figure obeys them."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
