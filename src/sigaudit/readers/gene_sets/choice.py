"""The user's answer, given with --gene-set, where a source holds more than one signature."""

from collections.abc import Sequence

from sigaudit.messages import InputError, examples, fold_text, mention

_SEPARATOR = " / "  # between answers, as in "Sheet 2 / multivariable HR"
_MOST_SHOWN = 12


class Choice:
    def __init__(self, name: str | None) -> None:
        self._name = name or ""
        self._unused = [fold_text(part) for part in self._name.split(_SEPARATOR) if part.strip()]

    def find(self, options: Sequence[str]) -> int | None:
        """The place of the option that the user named, if they named one."""
        folded = [fold_text(option) for option in options]
        whole = _SEPARATOR.join(self._unused)
        for answer in filter(None, (whole, *self._unused)):
            if folded.count(answer) > 1:
                raise InputError(
                    f"{answer!r} names several parts of the signature. Keep only one of them."
                )
            if answer in folded:
                self._unused = [part for part in self._unused if answer not in (part, whole)]
                return folded.index(answer)
        return None

    def one_of(self, options: Sequence[str], problem: str, otherwise: str = "") -> int:
        """The place of the option named, or of the only one. Failing both, the user is asked."""
        place = self.find(options)
        if place is None and len(options) > 1:
            raise self.question(options, problem, otherwise)
        return place or 0

    def question(self, options: Sequence[str], problem: str, otherwise: str = "") -> InputError:
        text = f"{problem}: {examples(options, _MOST_SHOWN)}. "
        if len(set(map(fold_text, options))) < len(options):
            return InputError(f"{text}Keep only the one you want. {otherwise}".strip())
        text += f"Choose one with {mention('gene_set')}, or keep only the one you want."
        if self._name and not self._unused:
            options = [self._name + _SEPARATOR + option for option in options]
            text += f" To choose twice, write {mention('gene_set', options[0])}."
        return InputError(f"{text} {otherwise}".strip(), choices=options)

    def refuse_unused(self) -> None:
        """To ignore a name would give the user another signature than the one they asked for."""
        if self._unused:
            raise InputError(
                f"The signature has no set, sheet, model, column or formula named "
                f"{examples(self._unused)}. Check {mention('gene_set')}, or leave it out."
            )
