"""A Cox model for every pair of columns: one is a covariate, and its partners fill the lanes."""

import math

import numpy as np

from sigaudit.kernels.algebra import dot
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.compiler import kernel
from sigaudit.kernels.cox import maximise_likelihood, standardise_sorted
from sigaudit.kernels.gene_fits import fit_each_gene
from sigaudit.kernels.risk_sets import RiskSets, new_hazards, partial_likelihood


@kernel
def pair_likelihoods(fixed: Floats, candidates: Floats, sets: RiskSets) -> Floats:
    """The maximised log-likelihood of the `fixed` columns with (0, 1), (0, 2), ... (1, 2), ..."""
    (size, width), count, order = fixed.shape, candidates.shape[1], sets.order
    single, both = np.empty((size, width + 1)), np.empty((size, width + 2))
    offset, predictor, hazards = np.zeros(size), np.empty(len(order)), new_hazards(sets)
    logliks, pair = np.empty(count * (count - 1) // 2), 0
    for first in range(count - 1):
        for row in range(size):
            for column in range(width + 1):
                value = fixed[row, column] if column < width else candidates[row, first]
                single[row, column] = both[row, column] = value
        start = maximise_likelihood(single, offset, np.zeros(width + 1), sets).coef
        standard, scale = standardise_sorted(single, order)
        for column in range(width + 1):
            start[column] *= scale[column]
        later, zeros = candidates[:, first + 1 :].copy(), np.zeros(count - first - 1)
        wanted = np.ones(len(zeros), np.bool_)
        coefs = fit_each_gene(
            later, order, zeros, wanted, np.zeros((len(zeros), width + 2)), standard, start, sets
        )[0]
        for second in range(len(zeros)):
            coef = coefs[second]
            if math.isnan(coef[-1]):
                for row in range(size):
                    both[row, -1] = later[row, second]
                logliks[pair] = maximise_likelihood(both, offset, np.zeros(width + 2), sets).loglik
            else:
                for row in range(len(order)):
                    predictor[row] = dot(standard[row], coef) + coef[-1] * later[order[row], second]
                logliks[pair] = partial_likelihood(predictor, sets, hazards)
            pair += 1
    return logliks
