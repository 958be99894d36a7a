"""Empirical Bayes for correlated genes (docs/methods.md, "The winner's curse").

A hundred genes of one module that lean the same way by chance are one piece of evidence, where
`shrink` would count a hundred. So the part of z that genes share is shrunk on the few pieces of
evidence that it has, and each gene's own part as `shrink` does.
"""

import numpy as np

from sigaudit.kernels.arrays import Floats
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.permutation import ALPHA
from sigaudit.stats.shared_noise import SharedPart
from sigaudit.stats.shrinkage import Shrunk, fit_prior, in_chunks, shrink, summarise

# The priors that are averaged for the shared parts, in units of their noise. In each, a share of
# the genes spread about a common effect with one variance, and the others have just that effect.
_SHARES = np.array([1 / 16, 1 / 4, 1.0])
_VARIANCES = np.append(0.0, 2.0 ** np.arange(11))
# The chance beforehand that no gene spreads. A few components can seldom settle it, and a hope that
# is too high misleads more than one that is too low.
_NO_SPREAD = 0.75
_COMMON_STEP = 0.5  # Between the common effects that are tried, in standard errors of the mean.
_CELL = 0.1  # Genes whose shared parts agree to this are taken together.


def shrink_correlated(estimate: Floats, se: Floats, shared: SharedPart | None) -> Shrunk:
    """As `shrink`, which it is if the genes share nothing."""
    if shared is None:
        return shrink(estimate, se)
    seen, error = estimate[shared.genes], se[shared.genes]
    noise = np.sqrt(shared.variance)
    mean, variance = _shared_posterior(shared.z / noise, shared.weight)
    shared_mean, shared_variance = mean * noise * error, variance * (noise * error) ** 2
    own, own_error = seen - shared.z * error, np.sqrt(1 - shared.variance) * error

    prior, found = fit_prior(own, own_error), np.empty((2, len(seen)))
    for genes in in_chunks(np.arange(len(seen))):
        weight, mean, variance = prior.posterior(own[genes], own_error[genes])
        mean, variance = mean + shared_mean[genes, None], variance + shared_variance[genes, None]
        found[:, genes] = summarise(seen[genes], error[genes], weight, mean, variance)

    # Bonferroni's bound holds under any correlation. An effect that passes it is no chance leaning
    # of a module, and is better estimated whole than in two parts that are each pulled towards 0.
    whole = 1 - len(seen) * two_sided_p(seen / error) / ALPHA
    if (whole > 0).any():
        prior = fit_prior(seen, error)
        for genes in in_chunks(np.flatnonzero(whole > 0)):
            alone = summarise(
                seen[genes], error[genes], *prior.posterior(seen[genes], error[genes])
            )
            found[:, genes] += whole[genes] * (np.array(alone) - found[:, genes])

    result = np.full((2, len(se)), np.nan)
    result[:, shared.genes] = found
    return Shrunk(*result)


def _shared_posterior(z: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of each true z, when the genes count for only `weight` each.

    The one likeliest prior would follow the noise of so few observations. Many are averaged
    instead, each as far as the data bear it out.
    """
    cells, cell = np.unique(_CELL * np.rint(z / _CELL), return_inverse=True)
    common, common_chance = _common_effects(z, weight)
    variance_chance = np.full(len(_VARIANCES), (1 - _NO_SPREAD) / (len(_VARIANCES) - 1))
    variance_chance[0] = _NO_SPREAD

    # The axes are common effects × shares × variances × cells.
    gap = cells - common[:, None, None, None]
    share, total = _SHARES[:, None, None], 1 + _VARIANCES[:, None]
    log_spread = np.log(share) - (gap**2 / total + np.log(total)) / 2
    with np.errstate(divide="ignore"):
        log_either = np.logaddexp(log_spread, np.log(1 - share) - gap**2 / 2)
    log_likelihood = log_either @ np.bincount(cell, weight)
    belief = np.exp(log_likelihood - log_likelihood.max())
    belief *= common_chance[:, None, None] * variance_chance
    belief /= belief.sum()

    spreads, trust = np.exp(log_spread - log_either), 1 - 1 / total
    means = common[:, None, None, None] + spreads * trust * gap
    variances = spreads * trust + spreads * (1 - spreads) * (trust * gap) ** 2
    mean = np.tensordot(belief, means, 3)
    variance = np.tensordot(belief, variances + (means - mean) ** 2, 3)
    # What is taken off is interpolated, since the outermost genes can lie beyond their cells.
    return z - np.interp(z, cells, cells - mean), np.interp(z, cells, variance)


def _common_effects(z: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """0 and values about the mean z, and their chances: as much for 0 as for a Cauchy about it."""
    step = _COMMON_STEP / np.sqrt(weight.sum())
    near = np.average(z, weights=weight) + step * np.arange(-6, 7)
    return np.append(0.0, near), np.append(1.0, step / (np.pi * (1 + near**2)))
