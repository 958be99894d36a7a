"""The exceptions that users are meant to see, and the wording that messages share."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad data or settings. The message names the cause and, where there is one, the remedy."""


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
