"""Empirical Bayes against the winner's curse (docs/methods.md, "The winner's curse")."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from sigaudit.kernels.arrays import Floats, Ints

_NULL_WEIGHT = 9.0  # as if this many more genes were known to have no effect
_MOST_BUMPS = 80
_CHUNK = 4096


@dataclass(frozen=True, eq=False)
class Prior:
    """The true effects as a mixture of normals, of which the first is a point mass at 0."""

    centre: Floats
    variance: Floats
    share: Floats

    def likelihoods(self, estimate: Floats, se: Floats) -> Floats:
        """Genes × components, up to a factor for each gene."""
        total = self.variance + se[:, None] ** 2
        log = -((estimate[:, None] - self.centre) ** 2 / total + np.log(total)) / 2
        scaled: Floats = np.exp(log - log.max(axis=1, keepdims=True))
        return scaled

    def posterior(self, estimate: Floats, se: Floats) -> tuple[Floats, Floats, Floats]:
        """Each component's weight, mean and variance, as genes × components."""
        weight = self.likelihoods(estimate, se) * self.share
        trust = self.variance / (self.variance + se[:, None] ** 2)
        mean = self.centre + trust * (estimate[:, None] - self.centre)
        return weight / weight.sum(axis=1, keepdims=True), mean, trust * se[:, None] ** 2


@dataclass(frozen=True, eq=False)
class Shrunk:
    """`replication` is the chance of p ≤ 0.05, in the same direction, in a study as large."""

    estimate: Floats
    replication: Floats


def shrink(estimate: Floats, se: Floats) -> Shrunk:
    """Posterior means of independent genes, held between 0 and the estimate. NaN stays NaN."""
    result = Shrunk(np.full(len(se), np.nan), np.full(len(se), np.nan))
    known = np.flatnonzero(np.isfinite(estimate) & np.isfinite(se))
    if len(known) == 0:
        return result
    prior = fit_prior(estimate[known], se[known])
    for genes in in_chunks(known):
        seen, error = estimate[genes], se[genes]
        found = summarise(seen, error, *prior.posterior(seen, error))
        result.estimate[genes], result.replication[genes] = found
    return result


def in_chunks(genes: Ints) -> list[Ints]:
    """Few enough at a time that genes × components stays small."""
    return [genes[first : first + _CHUNK] for first in range(0, len(genes), _CHUNK)]


def summarise(
    estimate: Floats, se: Floats, weight: Floats, mean: Floats, variance: Floats
) -> tuple[Floats, Floats]:
    """What `Shrunk` holds, from a posterior of genes × components."""
    average = np.clip((weight * mean).sum(axis=1), np.minimum(estimate, 0), np.maximum(estimate, 0))
    margin = np.sign(estimate)[:, None] * mean - ndtri(0.975) * se[:, None]
    chance = ndtr(margin / np.sqrt(variance + se[:, None] ** 2))
    return average, (weight * chance).sum(axis=1)


def plausible_effects(estimate: Floats, se: Floats) -> Floats:
    """The prior's quantiles, dealt to the genes in the order of their posterior means.

    Those means are each right on average, but as a set are too alike: where a few of many
    candidates are real, they make every candidate a little real. 0 where there is no estimate.
    """
    effects, known = np.zeros(len(se)), np.flatnonzero(np.isfinite(estimate) & np.isfinite(se))
    if len(known) == 0:
        return effects
    prior, rng = fit_prior(estimate[known], se[known]), np.random.default_rng(0)
    component = rng.choice(len(prior.share), 20 * len(known), p=prior.share)
    draws = np.sort(rng.normal(prior.centre[component], np.sqrt(prior.variance[component])))
    effects[known[np.argsort(shrink(estimate[known], se[known]).estimate)]] = draws[10::20]
    return effects


def fit_prior(estimate: Floats, se: Floats) -> Prior:
    """Normals of every width about 0, and narrow ones off it for groups of genes that are alike."""
    narrowest = float(np.median(se)) / 10
    widest = max(2 * float(np.abs(estimate).max()), 8 * narrowest)
    widths = widest / np.sqrt(2.0) ** np.arange(int(2 * np.log2(widest / narrowest)) + 1)
    gap = max(5 * narrowest, float(np.ptp(estimate)) / _MOST_BUMPS)
    bumps = gap * np.arange(np.floor(estimate.min() / gap), np.ceil(estimate.max() / gap) + 1)
    centre = np.concatenate((np.zeros(1 + len(widths)), bumps))
    variance = np.concatenate(([0.0], widths**2, np.full(len(bumps), gap**2)))

    # Genes whose z agrees to 0.02 and whose error agrees to 2% are taken together.
    cells, counts = np.unique(
        np.rint(50 * estimate / se) + 1j * np.rint(50 * np.log(se)), return_counts=True
    )
    errors = np.exp(cells.imag / 50)
    likelihoods = Prior(centre, variance, centre).likelihoods(cells.real / 50 * errors, errors)
    certain_null = np.eye(1, len(centre))
    share = mixture_shares(np.vstack((likelihoods, certain_null)), np.append(counts, _NULL_WEIGHT))
    kept = share > 1e-4 / len(estimate)
    return Prior(centre[kept], variance[kept], share[kept] / share[kept].sum())


def mixture_shares(likelihoods: Floats, counts: Floats) -> Floats:
    """The shares that maximise Σ count × log(likelihoods @ shares).

    With the sum of the shares subtracted, the maximum has them sum to 1 unasked. Newton's steps
    then need only keep them from going negative, and are tens where EM would take thousands.
    """
    from scipy.optimize import nnls  # Slow to import.

    weight, size = counts / counts.sum(), likelihoods.shape[1]

    def loss(shares: Floats) -> float:
        return float(shares.sum() - weight @ np.log(likelihoods @ shares))

    shares = np.full(size, 1.0 / size)
    for _ in range(200):
        scaled = likelihoods / (likelihoods @ shares)[:, None]
        gradient, hessian = 1.0 - weight @ scaled, (scaled.T * weight) @ scaled
        hessian += np.diag(1e-9 * np.diag(hessian) + 1e-10)
        root = np.linalg.cholesky(hessian)
        target = np.linalg.solve(root, hessian @ shares - gradient)
        step = nnls(root.T, target, maxiter=100 * size)[0] - shares
        if -gradient @ step < 1e-10:
            break
        length = 0.9  # A whole step could leave an outlying gene with no component near it.
        while loss(shares + length * step) > loss(shares) + 0.01 * length * (gradient @ step):
            length /= 2
        shares = shares + length * step
    normalised: Floats = shares / shares.sum()
    return normalised
