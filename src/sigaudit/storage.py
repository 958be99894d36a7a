"""Files that are written whole or not at all, and checked when they are read back."""

import json
import shutil
import uuid
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from sigaudit.messages import InputError, examples

ModelT = TypeVar("ModelT", bound=BaseModel)

# The newest format of each stored file. Every earlier one still opens.
RESULTS_FORMAT, SIGNATURE_FORMAT, STUDY_FORMAT = 2, 2, 1


class Settings(BaseModel):
    """What a user asks for: checked once, with no unknown names, and then fixed."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def _as_list(given: Any) -> list[Any]:
    if isinstance(given, str):
        parts = [part.strip() for part in given.split(",")]
        return [part for part in parts if part.casefold() not in ("", "none")]
    values = given if isinstance(given, Iterable) else [given]
    return [value.item() if hasattr(value, "item") else value for value in values]


Listed = BeforeValidator(_as_list)  # One value, several, or text with commas between them.


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def read_json(path: Path, newest: int) -> dict[str, Any]:
    data = read_bytes(path)
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{str(path)!r} is not JSON: {error}.") from None
    return known_format(content, path, newest)


def known_format(content: object, path: Path, newest: int) -> dict[str, Any]:
    if not isinstance(content, dict) or "format" not in content:
        raise InputError(f"{str(path)!r} is not a sigaudit file: it does not state its format.")
    if content["format"] not in range(1, newest + 1):
        raise InputError(
            f"{str(path)!r} has format {content['format']!r}, and this version of sigaudit reads "
            f"up to format {newest}. Upgrade sigaudit."
        )
    return content


def validated(model: type[ModelT], content: Mapping[str, Any], context: str) -> ModelT:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise first_problem(error, context) from None


def first_problem(error: ValidationError, context: str) -> InputError:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] == "extra_forbidden":
        message = "there is no such setting"
    return InputError(f"{context}: {place!r}: {message}." if place else f"{context}: {message}.")


def check_room(folder: Path, names: Collection[str], *, overwrite: bool) -> None:
    """Fail now, rather than after a long run, if these files could not be written."""
    taken = [name for name in names if (folder / name).exists()]
    if taken and not overwrite:
        raise InputError(
            f"{str(folder)!r} already holds {examples(taken, 3)}. Choose another folder, or "
            "replace the earlier result with --overwrite."
        )
    if any((folder / name).is_dir() for name in taken):
        raise InputError(f"{str(folder)!r} holds a folder where a result file belongs.")
    parent = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        _new_folder(parent).rmdir()
    except OSError as error:
        raise InputError(f"Cannot write to {str(folder)!r}: {error.strerror}.") from None


def write_whole(
    folder: Path,
    files: Mapping[str, str],
    *,
    overwrite: bool,
    stale: Collection[str] = (),
    private: Collection[str] = (),
) -> None:
    """Write every file or none. Files named in `stale` go with an earlier result; others stay."""
    names = list(dict.fromkeys((*files, *stale)))
    check_room(folder, names, overwrite=overwrite)
    is_new = not folder.exists()
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    staging = _new_folder(folder.absolute().parent if is_new else folder)
    try:
        for name, text in files.items():
            if name in private:
                (staging / name).touch(0o600)
            (staging / name).write_text(text, encoding="utf-8", newline="")
    except BaseException:
        shutil.rmtree(staging)
        raise
    earlier = [(folder / n, staging / f"{n}.earlier") for n in names if (folder / n).exists()]
    later = [(staging / name, folder / name) for name in files]
    _rename_all([(staging, folder)] if is_new else earlier + later, staging)


def _rename_all(moves: list[tuple[Path, Path]], staging: Path) -> None:
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        # Should undoing fail too, the staging folder is left: it holds the earlier result.
        for source, target in reversed(done):
            target.rename(source)
        shutil.rmtree(staging)
        raise
    shutil.rmtree(staging, ignore_errors=True)


def _new_folder(parent: Path) -> Path:
    # Not mkdtemp, whose owner-only permissions would become those of the result.
    folder = parent / f".sigaudit-{uuid.uuid4().hex[:12]}"
    folder.mkdir()
    return folder
