"""Finished trials on disk, so that an interrupted run can go on."""

import struct
import warnings
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from sigaudit.messages import InputError
from sigaudit.runner.records import decoded, encoded

_HEAD = struct.Struct("<II")  # an entry's length and checksum
_SUFFIX = ".trials"


class Checkpoint:
    """`identity` is a digest of all that the results depend on, and names the file.

    An entry belongs to the n-th stage that the run asked for, since stages may share a name.
    """

    def __init__(self, folder: Path, identity: str) -> None:
        self.path, self._stages = folder / f"{identity}{_SUFFIX}", 0
        self._is_made = self._failed = self._was_trusted = False
        self._known: dict[tuple[int, str], dict[Any, bytes]] = {}
        with suppress(OSError), self.path.open("r+b") as file:
            whole = 0
            # An entry that was cut short or damaged is redone, and so are the rest.
            with suppress(struct.error, TypeError, ValueError):
                while True:
                    length, checksum = _HEAD.unpack(file.read(_HEAD.size))
                    if zlib.crc32(data := file.read(length)) != checksum:
                        break
                    place, record = data.split(b"\n")
                    stage, key = decoded(place)
                    self._known.setdefault(stage, {})[key] = record
                    whole = file.tell()
            file.truncate(whole)

    def next_stage(self, name: str) -> tuple[tuple[int, str], dict[Any, bytes]]:
        """The stage's place, and its records, still encoded: their types may not be loaded yet."""
        self._stages += 1
        return (self._stages, name), self._known.pop((self._stages, name), {})

    def add(self, stage: tuple[int, str], key: object, record: object) -> None:
        data = encoded((stage, key)) + b"\n" + encoded(record)
        if self._failed:
            return
        try:
            if not self._is_made:
                self._make_private_file()
            with self.path.open("ab") as file:
                file.write(_HEAD.pack(len(data), zlib.crc32(data)) + data)
        except OSError as error:
            self._failed = True
            warnings.warn(
                f"Cannot add to the checkpoint: {error.strerror}. Going on without it.",
                stacklevel=2,
            )

    def confirms(self, kept: bytes, again: object) -> bool:
        """Whether a kept trial came out the same again. If not, every trial is discarded."""
        if encoded(again) == kept:
            self._was_trusted = True
            return True
        self._discard()
        problem = "A kept trial now gives another result, so the checkpoint is discarded."
        if self._was_trusted:
            raise InputError(f"{problem} Earlier stages had used it: repeat the command.")
        warnings.warn(problem, stacklevel=2)
        return False

    def _discard(self) -> None:
        self._known.clear()
        self._is_made = False
        with suppress(OSError):
            self.path.unlink()

    def _make_private_file(self) -> None:
        """Records hold patients' outcomes and scores."""
        folder = self.path.parent
        folder.mkdir(0o700, parents=True, exist_ok=True)
        self.path.touch(0o600)
        with suppress(PermissionError):  # Some file systems have no permissions to set.
            self.path.chmod(0o600)
            # A folder that the user keeps other things in is not ours to close.
            if all(path.suffix == _SUFFIX for path in folder.iterdir()):
                folder.chmod(0o700)
                for path in folder.iterdir():
                    path.chmod(0o600)
        self._is_made = True


def remove_checkpoints(folder: Path) -> None:
    with suppress(OSError):
        # The note that the result is being saved sorts after the digests, and so goes last.
        for path in sorted(folder.glob(f"*{_SUFFIX}")):
            path.unlink()
        folder.rmdir()
