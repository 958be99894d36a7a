"""Centroid linkage on correlation, as in Eisen's Cluster. SciPy's centroid method is Euclidean."""

import math

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel


@inner_kernel
def _find_nearest(products: Floats, inverse: Floats, own: int, nearest: Ints, best: Floats) -> None:
    best[own] = -math.inf
    for other in range(len(inverse)):
        correlation = products[own, other] * inverse[other] * inverse[own]  # NaN once merged away
        if correlation > best[own] and other != own:
            nearest[own], best[own] = other, correlation


@kernel
def centroid_tree(products: Floats) -> Floats:
    """Merges in SciPy's layout: two nodes, 1 - their centroids' correlation, and the new size.

    `products` holds the inner products of the centred profiles, and is overwritten. A centroid is
    a mean of profiles, so its products are the same mean of theirs.
    """
    count = len(products)
    tree, node, size = np.empty((count - 1, 4)), np.arange(count), np.ones(count)
    inverse, nearest, best = np.empty(count), np.zeros(count, np.int64), np.empty(count)
    for own in range(count):
        inverse[own] = 1.0 / math.sqrt(products[own, own])
    for own in range(count):
        _find_nearest(products, inverse, own, nearest, best)

    for merge in range(count - 1):
        # A row's best is only an upper bound once its neighbour changes, and is renewed on demand.
        kept = int(np.argmax(best))
        while nearest[kept] < 0:
            _find_nearest(products, inverse, kept, nearest, best)
            kept = int(np.argmax(best))
        gone = nearest[kept]
        total = size[kept] + size[gone]
        tree[merge, 0], tree[merge, 1] = node[kept], node[gone]
        tree[merge, 2], tree[merge, 3] = 1.0 - best[kept], total

        share = size[gone] / total
        for other in range(count):
            products[kept, other] += share * (products[gone, other] - products[kept, other])
        products[kept, kept] += share * (products[kept, gone] - products[kept, kept])
        node[kept], size[kept] = count + merge, total
        inverse[kept] = 1.0 / math.sqrt(max(products[kept, kept], 1e-300))
        inverse[gone], best[gone] = math.nan, -math.inf
        for other in range(count):
            if other != kept and not math.isnan(inverse[other]):
                products[other, kept] = products[kept, other]
                correlation = products[kept, other] * inverse[other] * inverse[kept]
                if correlation > best[other]:
                    nearest[other], best[other] = kept, correlation
                elif nearest[other] == kept or nearest[other] == gone:
                    nearest[other] = -1
        _find_nearest(products, inverse, kept, nearest, best)
    return tree
