"""Which status values mean that the event happened."""

import re
from collections.abc import Sequence

from sigaudit.cohort.values import parse_number
from sigaudit.messages import InputError, examples, fold_text, mention

_OUTCOME_WORDS = dict.fromkeys(
    (
        *("dead", "died", "death", "deceased", "event", "metastasis"),
        *("relapse", "relapsed", "recurred", "recurrence", "recurred/progressed"),
        *("progressed", "progression"),
    ),
    True,
) | dict.fromkeys(
    (
        *("alive", "living", "censored", "censor", "no event", "no metastasis"),
        *("no relapse", "no recurrence", "norecurrence", "no progression"),
        *("diseasefree", "disease free", "disease-free"),
    ),
    False,
)
_ANSWERS = dict.fromkeys(("true", "t", "yes", "y"), True) | dict.fromkeys(
    ("false", "f", "no", "n"), False
)
_NAMES_THE_OPPOSITE = re.compile(
    r"(?<![a-z])(cens(or(ed|ing|ship)?)?|cnsr|alive|living|survived|(free|survival)$)"
)
_LABELLED_CODE = re.compile(r"(\d)\s*[:=]\s*(.*)")
_REMEDY = f"Say which value is the event with {mention('event_value')}, or give True and False."


def event_meanings(
    values: Sequence[str], column: str, named: Sequence[str] = ()
) -> dict[str, bool]:
    """Whether each distinct value is an event. `named` lists the event values, if the user did."""
    distinct = sorted(set(values))
    if named:
        return _as_named(distinct, column, named)
    codes = {value: _code(value) for value in distinct}
    words = {value: _OUTCOME_WORDS.get(_label(value)) for value in distinct}
    if None not in words.values() and set(codes.values()) == {None}:
        return {value: bool(word) for value, word in words.items()}

    numbers = {code for code in codes.values() if code is not None}
    if not (numbers <= {0, 1} or (numbers <= {1, 2} and None not in codes.values())):
        raise InputError(
            f"The status column {column!r} holds {examples(distinct)}, which is neither 0/1 nor "
            f"1/2. {_REMEDY}",
            choices=distinct,
        )
    event_code = 2 if 2 in numbers else 1
    meanings, unknown = {}, []
    for value, code in codes.items():
        meaning = (
            _ANSWERS.get(fold_text(value), words[value]) if code is None else code == event_code
        )
        if meaning is None or words[value] not in (None, meaning):
            unknown.append(value)
        meanings[value] = bool(meaning)
    if unknown:
        raise InputError(
            f"The status column {column!r} has values whose meaning is not clear: "
            f"{examples(unknown, 10)}. {_REMEDY}",
            choices=distinct,
        )
    if None in words.values() and names_the_opposite(column):
        raise InputError(
            f"In a column named {column!r}, either of {examples(distinct)} could mean the event. "
            + _REMEDY,
            choices=distinct,
        )
    return meanings


def names_the_opposite(column: str) -> bool:
    """Whether a 1 or a yes under this name might well mean that the event did not happen."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).casefold()
    return _NAMES_THE_OPPOSITE.search(spaced) is not None


def _as_named(distinct: list[str], column: str, named: Sequence[str]) -> dict[str, bool]:
    def spellings(value: str) -> set[str | float | None]:
        return {fold_text(value), _label(value), _code(value)} - {None}

    meanings = dict.fromkeys(distinct, False)
    for name in named:
        matches = [value for value in distinct if spellings(value) & spellings(name)]
        if not matches:
            raise InputError(
                f"The event value {name!r} is not in {column!r}, which holds {examples(distinct)}."
            )
        meanings.update(dict.fromkeys(matches, True))
    return meanings


def _code(value: str) -> float | None:
    labelled = _LABELLED_CODE.fullmatch(value)
    return parse_number(labelled[1] if labelled else value)


def _label(value: str) -> str:
    labelled = _LABELLED_CODE.fullmatch(value)
    return fold_text(labelled[2] if labelled else value)
