"""The models that a recipe tried before it kept one."""

from dataclasses import dataclass

from sigaudit.kernels.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Candidates:
    """`pairs` and `chosen` are positions in `clusters`. `p` is each pair's likelihood test."""

    clusters: tuple[tuple[str, ...], ...]
    pairs: Ints
    p: Floats
    chosen: tuple[int, ...]
