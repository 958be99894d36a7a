"""Clusters of correlated genes."""

from typing import Literal, TypeAlias

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.linkage import centroid_tree
from sigaudit.messages import RebuildError

Linkage: TypeAlias = Literal["centroid", "average", "complete"]
Cohesion: TypeAlias = Literal["merge", "mean", "minimum"]

MOST_CLUSTERED = 15_000  # Their inner products take 1.8 GB.


def correlation_tree(values: Floats, linkage: Linkage) -> Floats:
    """The merges of patients × genes on 1 - correlation, in SciPy's layout."""
    if values.shape[1] > MOST_CLUSTERED:
        raise RebuildError(
            f"{values.shape[1]:,} genes of one sign pass the filter, and at most "
            f"{MOST_CLUSTERED:,} can be clustered. Raise the setting z."
        )
    centred = values - values.mean(axis=0)
    if linkage == "centroid":
        return centroid_tree(centred.T @ centred)
    from scipy.cluster import hierarchy  # Slow to import, and seldom needed.
    from scipy.spatial.distance import squareform

    centred /= np.linalg.norm(centred, axis=0)
    distances = 1.0 - squareform(centred.T @ centred, checks=False)
    return np.asarray(hierarchy.linkage(np.maximum(distances, 0.0), linkage), np.float64)


def tight_clusters(
    values: Floats,
    linkage: Linkage,
    sizes: tuple[int, int],
    correlation: float,
    cohesion: Cohesion,
    *,
    nested: bool,
) -> list[Ints]:
    """The tree's nodes of these sizes whose internal correlation is at least `correlation`.

    By "merge" that is the lowest correlation at which the node or any part of it was joined.
    """
    count = values.shape[1]
    if count < sizes[0]:
        return []
    members: list[list[int]] = [[gene] for gene in range(count)]
    height = [0.0] * count
    inside: list[list[Ints]] = [[] for _ in range(count)]  # the clusters at or below each node
    found = []
    for left, right, distance, size in correlation_tree(values, linkage).tolist():
        children = int(left), int(right)
        height.append(max(distance, *(height[child] for child in children)))
        members.append([] if size > sizes[1] else members[children[0]] + members[children[1]])
        inside.append(inside[children[0]] + inside[children[1]])
        if sizes[0] <= size <= sizes[1]:
            genes = np.sort(members[-1])
            if _cohesion(values[:, genes], height[-1], cohesion) >= correlation:
                found.append(genes)
                inside[-1] = [genes]
    return found if nested else inside[-1]


def _cohesion(values: Floats, height: float, kind: Cohesion) -> float:
    if kind == "merge":
        return 1.0 - height
    pairs = np.asarray(np.corrcoef(values.T))[np.triu_indices(values.shape[1], 1)]
    return float(pairs.mean() if kind == "mean" else pairs.min())
