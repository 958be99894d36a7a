"""How alike the gene lists of different rebuilds are."""

import math
from collections.abc import Sequence

import numpy as np

from sigaudit.kernels.arrays import Flags, Ints
from sigaudit.stats.genes import GeneSurvey

STAND_IN = 0.7  # the absolute correlation from which one gene can stand in for another


def nogueira(lists: Sequence[Ints], genes: int) -> float:
    """1 for lists that are all the same, about 0 for random ones; NaN if all are empty or full."""
    count = len(lists)
    share = sum(map(len, lists)) / max(count * genes, 1)
    if count < 2 or share in (0, 1):
        return math.nan
    frequency = np.bincount(np.concatenate(lists), minlength=genes) / count
    spread = count / (count - 1) * np.mean(frequency * (1 - frequency))
    return float(1 - spread / (share * (1 - share)))


def represented(survey: GeneSurvey, genes: Ints, lists: Sequence[Ints]) -> Flags:
    """Lists × genes: whether the list has the gene, or one that can stand in for it."""
    found = np.array([np.isin(genes, chosen) for chosen in lists]).reshape(len(lists), len(genes))
    pool = np.unique(np.concatenate((genes[:0], *lists)))
    members = np.array([np.isin(pool, chosen) for chosen in lists], np.float32)
    done = 0
    for asked in survey.centred_strips(genes):
        sizes, seen = np.linalg.norm(asked, axis=0), 0
        for offered in survey.centred_strips(pool):
            needed = STAND_IN * np.outer(np.linalg.norm(offered, axis=0), sizes)
            close = np.abs(offered.T @ asked) > needed
            matches = members[:, seen : seen + len(close)] @ close.astype(np.float32)
            found[:, done : done + len(sizes)] |= matches > 0
            seen += len(close)
        done += len(sizes)
    return found
