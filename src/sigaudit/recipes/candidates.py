"""The models that a recipe tried before it kept one."""

from dataclasses import dataclass

from sigaudit.kernels.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Candidates:
    """Clusters of genes, and the pairs of them that were fitted.

    `pairs` and `chosen` hold positions in `clusters`. `p` is each pair's likelihood-ratio p-value.
    """

    clusters: tuple[tuple[str, ...], ...]
    pairs: Ints
    p: Floats
    chosen: tuple[int, ...]
