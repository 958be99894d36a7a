"""How large an input may be. The limits are well above a whole transcriptome or methylome."""

from pathlib import Path

import psutil

from sigaudit.messages import InputError

MOST_PATIENTS = 200_000
MOST_GENES = 2_000_000
MOST_CELLS = 1_500_000_000
MOST_UNPACKED_BYTES = 40_000_000_000
MOST_CLINICAL_CELLS = 50_000_000
# The table as read and the cohort's own matrix exist together for a moment.
_BYTES_A_CELL = 2.25 * 8
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def memory_at_hand() -> int:
    available = int(psutil.virtual_memory().available)
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.is_file() else ""
    return min(available, int(limit)) if limit.isdigit() else available


def check_shape(file: str, rows: int, columns: int, bytes_a_cell: float = _BYTES_A_CELL) -> None:
    """Either way round, since it may not yet be known where the genes are."""
    size, (short, long) = (
        f"{file!r} has about {rows:,} × {columns:,} cells",
        sorted((rows, columns)),
    )
    if short > MOST_PATIENTS or long > MOST_GENES or rows * columns > MOST_CELLS:
        raise InputError(
            f"{size}. The limits are {MOST_PATIENTS:,} patients, {MOST_GENES:,} genes and "
            f"{MOST_CELLS:,} cells. Leave out genes by a rule that does not look at outcomes."
        )
    check_memory(size, rows * columns * bytes_a_cell)


def check_memory(what: str, needed: float) -> None:
    if needed > (free := memory_at_hand()):
        raise InputError(
            f"{what}, which needs about {needed / 1e9:.1f} GB of memory. {free / 1e9:.1f} GB is "
            "free. Use a larger machine, or fewer genes."
        )


def check_unpacked(file: str, size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise InputError(
            f"Unpacked, {file!r} is over the limit of {MOST_UNPACKED_BYTES // 10**9} GB."
        )
