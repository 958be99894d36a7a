"""Files that are written whole or not at all, and checked when they are read back."""

import hashlib
import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from sigaudit.interrupts import postponed
from sigaudit.messages import InputError, examples, mention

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


CHECKPOINT = ".checkpoint"  # the folder, inside a result's, for the trials of an unfinished run
# Named like a file of trials, so that it goes with them.
_SAVING = Path(CHECKPOINT, "saving.trials")

# People take a folder with the report for a whole result, and programs one with the numbers. So
# these two are the last files to arrive, in this order, and the first to leave.
_ARRIVE_LAST = ("results.json", "report.html")


def check_room(folder: Path, names: Collection[str], *, overwrite: bool) -> None:
    """Fail now, rather than after a long run, if these files could not be written."""
    undo_unfinished_write(folder, names)
    # What is there may be this very command's result. `write_whole` will see.
    if not overwrite and not _was_cut_short(folder, names):
        _refuse_to_replace(folder, names)
    if any((folder / name).is_dir() for name in names):
        raise InputError(f"{str(folder)!r} holds a folder where a result file belongs.")
    parent = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=parent).close()
    except OSError as error:
        raise InputError(f"Cannot write to {str(folder)!r}: {error.strerror}.") from None


def note_saving(folder: Path) -> None:
    """Until the checkpoint is removed, a result in this folder may be that of its own run."""
    with suppress(OSError):  # There may be no checkpoint.
        (folder / _SAVING).touch(0o600)


def write_whole(
    folder: Path,
    files: Mapping[str, str],
    *,
    overwrite: bool,
    stale: Collection[str] = (),
    private: Collection[str] = (),
) -> None:
    """Write every file or none. Files named in `stale` go with an earlier result; others stay.

    Files named in `private` can be read by their owner only. If the process is killed on the way,
    the next write of these files first puts the earlier ones back.
    """
    names = _in_order_of_arrival({*files, *stale})
    with postponed():
        check_room(folder, names, overwrite=overwrite)
        staging = _staging(folder, names)
        shutil.rmtree(staging, ignore_errors=True)
        if not overwrite:
            if all(_holds(folder / name, text) for name, text in files.items()):
                return
            _refuse_to_replace(folder, names)
        is_new = not folder.exists()
        try:
            _stage(staging, files, private)
            for name in reversed(names):
                if (folder / name).exists():
                    (folder / name).rename(staging / "earlier" / name)
            for name in _in_order_of_arrival(files):
                (staging / "new" / name).rename(folder / name)
        except BaseException:
            # Should undoing fail too, the staging folder is left: it holds the earlier result.
            undo_unfinished_write(folder, names)
            shutil.rmtree(staging, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    folder.rmdir()
            raise
        shutil.rmtree(staging, ignore_errors=True)


def undo_unfinished_write(folder: Path, names: Collection[str]) -> None:
    """Put back what a write of these files had replaced when it stopped. This may be killed too."""
    staging = _staging(folder, names)
    new, earlier, listing = staging / "new", staging / "earlier", staging / "listing"
    try:
        listed = {
            Path(name).name: mark for name, mark in dict(json.loads(listing.read_bytes())).items()
        }
    except (OSError, ValueError):
        return  # No file is moved before the listing is whole.
    if not any((new / name).exists() for name in listed):
        return  # All arrived.
    arrived = [name for name in listed if not (new / name).exists() and (folder / name).exists()]
    replaced = [path.name for path in earlier.iterdir()]
    in_the_way = sorted(name for name in {*arrived, *replaced} if (folder / name).exists())
    if changed := [name for name in in_the_way if _checksum(folder / name) != listed.get(name)]:
        raise InputError(
            f"A write to {str(folder)!r} was cut short, and undoing it would lose your later "
            f"changes to {examples(changed, 3)}. Move those elsewhere, and repeat the command."
        )
    for name in reversed(_in_order_of_arrival(arrived)):
        (folder / name).rename(new / name)
    for name in _in_order_of_arrival(replaced):
        (earlier / name).rename(folder / name)
    listing.unlink()  # First, since a file that is gone from `new` is taken to have arrived.
    shutil.rmtree(staging)


def _stage(staging: Path, files: Mapping[str, str], private: Collection[str]) -> None:
    for part in ("new", "earlier"):
        (staging / part).mkdir(parents=True)
    for name, text in files.items():
        path = staging / "new" / name
        path.touch(0o600 if name in private else 0o666)
        path.write_text(text, encoding="utf-8", newline="")
    checksums = {name: _checksum(staging / "new" / name) for name in files}
    (staging / "listing").write_text(json.dumps(checksums), encoding="utf-8")


def _checksum(path: Path) -> str:
    return hashlib.sha256(read_bytes(path)).hexdigest()


def _staging(folder: Path, names: Collection[str]) -> Path:
    """The same for a repeat of this write, and not for a write of other files beside them."""
    last = "".join(_in_order_of_arrival(names)[-1:])
    return folder / f".sigaudit-{zlib.crc32(os.fsencode(last)):08x}"


def _in_order_of_arrival(names: Collection[str]) -> list[str]:
    others = sorted(name for name in names if name not in _ARRIVE_LAST)
    return others + [name for name in _ARRIVE_LAST if name in names]


def _was_cut_short(folder: Path, names: Collection[str]) -> bool:
    return _staging(folder, names).exists() or (folder / _SAVING).exists()


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _refuse_to_replace(folder: Path, names: Collection[str]) -> None:
    if taken := [name for name in names if (folder / name).exists()]:
        raise InputError(
            f"{str(folder)!r} already holds {examples(taken, 3)}. Choose another folder, or "
            f"replace the earlier result with {mention('overwrite', True)}."
        )
