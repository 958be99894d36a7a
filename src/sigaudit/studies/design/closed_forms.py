"""What the normal approximation expects of a screen (docs/methods.md, "Study design")."""

import math

import numpy as np
from scipy.special import ndtr, ndtri

from sigaudit.kernels.arrays import Floats
from sigaudit.studies.design.trials import Prospect


def expected_screen(prospect: Prospect, events: float) -> dict[str, float]:
    """Each gene's z is normal, with variance 1 and mean |marginal coefficient| × √events."""
    from scipy.optimize import brentq  # Slow to import.

    mean, genes = np.abs(prospect.marginal) * math.sqrt(events), len(prospect.marginal)

    def beyond(cut: float) -> Floats:
        return np.asarray(ndtr(mean - cut) + ndtr(-mean - cut))

    def false_beyond(cut: float) -> float:
        return float(np.where(prospect.is_null, beyond(cut), ndtr(-mean - cut)).sum())

    def surplus(cut: float) -> float:
        # Benjamini and Hochberg's cut-off, which is never stricter than Bonferroni's.
        return float(prospect.fdr * max(beyond(cut).sum(), 1.0) - 2 * genes * ndtr(-cut))

    level = brentq(surplus, 0.0, 40.0)
    top = brentq(lambda cut: beyond(cut).sum() - prospect.top, -1.0, mean.max() + 40.0)
    chance, right, wrong = beyond(top), ndtr(mean - top), ndtr(-mean - top)
    truth = float(mean @ (right - wrong))
    luck = float(np.sum(np.exp(-((mean - top) ** 2) / 2) + np.exp(-((mean + top) ** 2) / 2)))
    discoveries = float(ndtr(mean - level)[prospect.is_real].sum())
    return {
        "discoveries": discoveries,
        "false_discoveries": false_beyond(level),
        "power": discoveries / max(int(prospect.is_real.sum()), 1),
        "top_false": false_beyond(top) / prospect.top,
        "inflation": 1 + luck / math.sqrt(2 * math.pi) / truth if truth > 0 else math.inf,
        "overlap": float(chance @ chance) / prospect.top,
    }


def events_for_one_gene(coef: float, alpha: float, power: float) -> float:
    """Hsieh and Lavori's formula, for a coefficient per standard deviation and a two-sided test."""
    return float((ndtri(1 - alpha / 2) + ndtri(power)) ** 2 / coef**2)
