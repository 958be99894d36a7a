"""From the content of a `results.json` to its model."""

from typing import Any, TypeVar

from pydantic import ValidationError

from sigaudit.messages import InputError
from sigaudit.results.format1 import migrated
from sigaudit.results.record import Record

RecordT = TypeVar("RecordT", bound=Record)

_PROBLEMS = {
    "missing": "it is missing",
    "extra_forbidden": "this version of sigaudit has no such field",
    "model_type": "it should be an object with fields",
    "tuple_type": "it should be a list",
}


def read_record(model: type[RecordT], stored: dict[str, Any], source: str) -> RecordT:
    """`stored` is of any known format, and is not changed. `source` names the file."""
    content = migrated(stored) if stored["format"] == 1 else stored
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problem = error.errors(include_url=False, include_input=False)[0]
    message = problem["msg"].removeprefix("Value error, ")
    message = _PROBLEMS.get(problem["type"], message[:1].lower() + message[1:])
    path = _path(content, problem["loc"], is_missing=problem["type"] == "missing")
    place = f" at {path!r}" if path else ""
    raise InputError(
        f"{source!r} is damaged{place}: {message}. Restore the file, or run its command again."
    )


def _path(content: Any, location: tuple[int | str, ...], *, is_missing: bool) -> str:
    """A place as the manual writes it. Pydantic's own also names the branches of unions."""
    path = ""
    for number, step in enumerate(location, 1):
        if isinstance(content, list) and isinstance(step, int):
            path, content = f"{path}[{step}]", content[step]
        elif isinstance(content, dict) and step in content:
            path, content = f"{path}.{step}", content[step]
        elif is_missing and number == len(location):
            path = f"{path}.{step}"
    return path.removeprefix(".")
