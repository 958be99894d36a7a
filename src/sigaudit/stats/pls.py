"""Partial least squares for one response, in every fold at once."""

import numpy as np

from sigaudit.kernels.arrays import Floats
from sigaudit.stats.lockstep import FoldedGenes


def pls_components(
    genes: FoldedGenes, response: Floats, count: int, keep: int | None = None
) -> tuple[Floats, Floats]:
    """Scores, components × models × patients, and the last model's weights per unit of expression.

    `response` is models × patients, sums to 0, and is 0 outside a model's rows. The scores of the
    other rows are therefore pre-validated. Each model uses only its `keep` genes that covary most
    with the response. The matrix is never deflated: each score is made orthogonal instead.
    """
    share = np.zeros_like(response)
    for model, rows in enumerate(genes.rows):
        share[model, rows] = 1.0 / len(rows)

    def covariance(left: Floats, right: Floats) -> Floats:
        value: Floats = (share * left * right).sum(axis=1, keepdims=True)
        return value

    def ratio(top: Floats, bottom: Floats) -> Floats:
        return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 1e-12)

    scores: list[Floats] = []
    weights: list[Floats] = []
    used = np.ones_like(genes.rescale)
    for component in range(count):
        direction = genes.scores(response)
        if component == 0 and keep is not None and keep < direction.shape[1]:
            size = np.abs(direction)
            used *= size >= np.partition(size, -keep, axis=1)[:, [-keep]]
        direction *= used
        length = np.linalg.norm(direction, axis=1, keepdims=True)
        weight = direction * genes.rescale / np.where(length > 1e-8, length, np.inf)
        score = weight @ genes.standard.T
        score -= covariance(score, np.ones(1))
        for earlier, earlier_weight in zip(scores, weights, strict=True):
            overlap = ratio(covariance(score, earlier), covariance(earlier, earlier))
            score, weight = score - overlap * earlier, weight - overlap * earlier_weight
        fitted = ratio(covariance(response, score), covariance(score, score)) * score
        response = np.where(share > 0, response - fitted, 0.0)
        scores.append(score)
        weights.append(weight)
    return np.array(scores), np.array([weight[-1] / genes.sd for weight in weights])
