"""Which files of an output folder a new result may replace."""

from collections.abc import Sequence
from pathlib import Path

from sigaudit.messages import InputError, examples
from sigaudit.report.kinds import KINDS, file_names
from sigaudit.storage import RESULTS_FORMAT, check_room, read_json, undo_unfinished_write


def replaced_files(
    folder: Path, kind: str, *, overwrite: bool, inputs: Sequence[Path] = ()
) -> list[str]:
    """This kind's files and those of the result that is there. Refuses to lose anything else."""
    undo_unfinished_write(folder, file_names(kind))
    earlier = _earlier_files(folder)
    names = list(dict.fromkeys((*file_names(kind), *earlier)))
    present = [name for name in names if (folder / name).is_file()]
    read = [path for path in inputs if path.is_file()]
    # A table such as genes.csv may well be the user's own.
    foreign = [
        name
        for name in present
        if (name.endswith(".csv") and name not in earlier)
        or any(map((folder / name).samefile, read))
    ]
    if foreign:
        raise InputError(
            f"{str(folder)!r} holds {examples(foreign, 3)}, which this result would replace, and "
            "which is an input or no part of an earlier result. Choose another folder."
        )
    check_room(folder, names, overwrite=overwrite)
    return names


def _earlier_files(folder: Path) -> tuple[str, ...]:
    try:
        kind = read_json(folder / "results.json", RESULTS_FORMAT).get("kind")
    except InputError:
        return ()
    return file_names(str(kind)) if kind in KINDS else ()
