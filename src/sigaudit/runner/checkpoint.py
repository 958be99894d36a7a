"""Finished trials on disk, so that an interrupted run can go on."""

import dataclasses
import io
import pickle
import struct
import warnings
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

_HEAD = struct.Struct("<II")  # an entry's length and checksum
_SUFFIX = ".trials"
_OF_ARRAYS = {"_frombuffer", "_reconstruct", "scalar", "dtype", "ndarray"}


class _Records(pickle.Unpickler):
    """Only arrays and the package's own plain records, so that the file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if (
            package == "numpy"
            and name in _OF_ARRAYS
            and module in ("numpy", "numpy._core.numeric", "numpy._core.multiarray")
        ):
            return super().find_class(module, name)
        if (
            module.startswith(
                ("sigaudit.audits.", "sigaudit.studies.", "sigaudit.stats.", "sigaudit.cohort.")
            )
            and name.isidentifier()
        ):
            found = super().find_class(module, name)
            if dataclasses.is_dataclass(found) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no record")


class Checkpoint:
    """`identity` is a digest of all that the results depend on, and names the file.

    An entry belongs to the n-th stage that the run asked for, since stages may share a name.
    """

    def __init__(self, folder: Path, identity: str) -> None:
        self.path, self._stages, self._failed = folder / f"{identity}{_SUFFIX}", 0, False
        self._known: dict[tuple[int, str], dict[Any, Any]] = {}
        with suppress(OSError), self.path.open("r+b") as file:
            whole = 0
            # Whatever is wrong with an entry, it and the rest are redone.
            with suppress(Exception):
                while True:
                    length, checksum = _HEAD.unpack(file.read(_HEAD.size))
                    if zlib.crc32(data := file.read(length)) != checksum:
                        break
                    stage, key, record = _Records(io.BytesIO(data)).load()
                    self._known.setdefault(stage, {})[key] = record
                    whole = file.tell()
            file.truncate(whole)

    def next_stage(self, name: str) -> tuple[tuple[int, str], dict[Any, Any]]:
        self._stages += 1
        return (self._stages, name), self._known.pop((self._stages, name), {})

    def add(self, stage: tuple[int, str], key: object, record: object) -> None:
        if self._failed:
            return
        data = pickle.dumps((stage, key, record), pickle.HIGHEST_PROTOCOL)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(_HEAD.pack(len(data), zlib.crc32(data)) + data)
        except OSError as error:
            self._failed = True
            warnings.warn(
                f"Cannot add to the checkpoint: {error.strerror}. Going on without it.",
                stacklevel=2,
            )

    def discard(self) -> None:
        self._known.clear()
        with suppress(OSError):
            self.path.unlink()


def remove_checkpoints(folder: Path) -> None:
    with suppress(OSError):
        for path in folder.glob(f"*{_SUFFIX}"):
            path.unlink()
        folder.rmdir()
