"""A text file of any size, gzipped or not, in any usual encoding."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TextIO

import charset_normalizer
import numpy as np

from sigaudit.cohort.provenance import InputFile
from sigaudit.messages import InputError
from sigaudit.readers.limits import MOST_GENES, check_unpacked

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_BLOCK, _SAMPLED_BLOCKS = 1 << 16, 16
_LONGEST_LINE = 50 * MOST_GENES
_ARCHIVES = (b"PK\x03\x04", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")


def input_file(path: Path) -> InputFile:
    with _readable(path), path.open("rb") as stream:
        return InputFile(path.resolve(), hashlib.file_digest(stream, "sha256").hexdigest())


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    lines: int  # at most
    checksum: "Future[InputFile]"

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def file(self) -> InputFile:
        return self.checksum.result()

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        with _unpacked(self.path) as stream:
            yield io.TextIOWrapper(stream, self.encoding)


def open_text(path: Path) -> TextFile:
    """Goes through the file once, to count its lines and to find the parts that are not ASCII."""
    sample: list[bytes] = []
    breaks = size = unbroken = 0
    with _unpacked(path) as stream:
        check_unpacked(path.name, path.stat().st_size)
        pool = ThreadPoolExecutor(1)  # The checksum is worked out on the side.
        checksum = pool.submit(input_file, path)
        pool.shutdown(wait=False)
        while block := stream.read(_BLOCK):
            while not block[-2:].isascii() and len(block) < 2 * _BLOCK and (more := stream.read(2)):
                block += more  # The sample must not end inside a character.
            if not sample and (block.startswith(_ARCHIVES) or block[257:262] == b"ustar"):
                raise InputError(f"{path.name!r} is an archive. Unpack it, and name what it holds.")
            if not sample or (len(sample) < _SAMPLED_BLOCKS and not block.isascii()):
                sample.append(block)
            found = int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            if b"\r" in block:
                found += block.count(b"\r") - block.count(b"\r\n") - block.count(b"\r\0\n")
            breaks, size = breaks + found, size + len(block)
            unbroken = 0 if found else unbroken + len(block)
            if unbroken > _LONGEST_LINE or breaks > 2 * MOST_GENES:
                raise InputError(
                    f"{path.name!r} has more rows or columns than the limit of "
                    f"{MOST_GENES:,} genes."
                )
            check_unpacked(path.name, size)
    data = b"".join(sample)
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    # Its ranking goes by language, but bytes are hardly ever valid UTF-8 by accident.
    match = next(
        (m for m in matches if m.encoding == "utf_8" and b"\0" not in data), matches.best()
    )
    if match is None or "\0" in str(match):
        raise InputError(f"{path.name!r} is not a text file. Save it as CSV or TSV.")
    encoding = "utf_8_sig" if match.encoding in ("utf_8", "ascii") else match.encoding
    return TextFile(path, encoding, breaks + 1, checksum)


@contextmanager
def _unpacked(path: Path) -> Iterator[IO[bytes]]:
    with _readable(path), path.open("rb") as stream:
        if not path.is_file():  # It is read more than once.
            raise InputError(f"{str(path)!r} is a pipe or a device. Save it as a file first.")
        if stream.peek(2).startswith(b"\x1f\x8b"):
            with gzip.open(stream) as unpacked:
                yield io.BufferedReader(unpacked, 1 << 20)
        else:
            yield stream


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name!r} is a damaged or incomplete gzip file: {error}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
    except UnicodeError as error:
        raise InputError(f"{path.name!r} is damaged, or mixes encodings: {error}.") from None
