"""Principal components, at a cost that follows the smaller side of the matrix."""

import numpy as np
from scipy.linalg import eigh

from sigaudit.kernels.arrays import Floats


def _leading(gram: Floats, count: int | None) -> tuple[Floats, Floats]:
    size = len(gram)
    if count is None or count >= size:
        values, vectors = np.linalg.eigh(gram)
    else:
        values, vectors = eigh(gram, subset_by_index=(size - count, size - 1), check_finite=False)
    kept = np.flatnonzero(values > 1e-10 * values[-1])[::-1]
    return values[kept], vectors[:, kept]


class Components:
    """The leading components of centred rows × columns: `count` of them, or all that vary."""

    def __init__(self, centred: Floats, count: int | None = None) -> None:
        self._centred = centred
        self._wide = centred.shape[1] > len(centred)
        gram = centred @ centred.T if self._wide else centred.T @ centred
        self.squares, self._vectors = _leading(gram, count)
        sizes = np.sqrt(self.squares)
        self.scores: Floats = self._vectors * sizes if self._wide else centred @ self._vectors

    def weights(self, coef: Floats) -> Floats:
        """Weights on the columns that give what `coef` gives on the scores."""
        if self._wide:
            return self._centred.T @ (self._vectors @ (coef / np.sqrt(self.squares)))
        return self._vectors @ coef
