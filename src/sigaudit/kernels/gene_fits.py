"""One exact Cox model for every gene, with a gene in each vector lane.

Each model holds the gene and the covariates, all free. The lanes take plain Newton steps together,
and a gene that needs more care than that is handed back as not converged.

Sums are kept as moments × lanes. The moments of a patient are w, w·x and w·x², then for each
covariate a: w·z_a, w·z_a·x, and w·z_a·z_b for b up to a. The score and the information use the
same rows: a score where the moment is of first order, an information where it is of second.
"""

import math

import numpy as np

from sigaudit.kernels import tolerances
from sigaudit.kernels.algebra import add_multiple
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.compiler import kernel
from sigaudit.kernels.exponential import vector_exp
from sigaudit.kernels.risk_sets import RiskSets

LANES = 64
_WEIGHT, _GENE, _GENE_SQUARED = 0, 1, 2


@kernel
def _first_moment(covariate: int) -> int:
    """The row of w·z for this covariate; its products follow it."""
    return 3 + covariate * (covariate + 5) // 2


@kernel
def _load(
    matrix: Floats, rows: Ints, fill: Floats, first: int, tile: Floats, scale: Floats
) -> None:
    """Standardise the genes from `first` on into sorted rows × lanes."""
    width = min(LANES, matrix.shape[1] - first)
    filler, mean, squares = fill[first : first + width].copy(), np.zeros(LANES), np.zeros(LANES)
    for row in range(len(rows)):
        values = matrix[rows[row], first : first + width]
        for lane in range(width):
            tile[row, lane] = filler[lane] if math.isnan(values[lane]) else values[lane]
            mean[lane] += tile[row, lane]
    for lane in range(width):
        mean[lane] /= len(rows)
    for row in range(len(rows)):
        for lane in range(LANES):
            tile[row, lane] -= mean[lane]
            squares[lane] += tile[row, lane] * tile[row, lane]
    for lane in range(LANES):
        scale[lane] = math.sqrt(len(rows) / squares[lane]) if squares[lane] > 0.0 else 1.0
    for row in range(len(rows)):
        for lane in range(LANES):
            tile[row, lane] *= scale[lane]


@kernel
def _sweep(tile: Floats, clinical: Floats, coef: Floats, sets: RiskSets, totals: Floats) -> None:
    """Sum the risk sets' means and covariances over all events, into `totals`."""
    covariates, moments = clinical.shape[1], len(totals)
    sums = np.zeros((2, moments, LANES))  # of the risk set, and of one Efron share of a tied group
    at_risk, tied = sums[0], sums[1]
    weight, inverse, gene_mean = np.empty(LANES), np.empty(LANES), np.empty(LANES)
    means = np.empty((covariates, LANES))
    totals[:] = 0.0
    row = 0
    for block in range(len(sets.end)):
        if sets.opens_stratum[block]:
            at_risk[:] = 0.0
        deaths = sets.deaths[block]
        shares = deaths if sets.efron else 1
        if shares > 1:
            tied[:] = 0.0
        while row < sets.end[block]:
            in_group = shares > 1 and row >= sets.end[block] - deaths
            into, part = (tied, 1.0 / shares) if in_group else (at_risk, 1.0)
            for lane in range(LANES):
                weight[lane] = coef[covariates, lane] * tile[row, lane]
            for a in range(covariates):
                value = clinical[row, a]
                for lane in range(LANES):
                    weight[lane] += coef[a, lane] * value
            for lane in range(LANES):
                weight[lane] = part * vector_exp(weight[lane])
            for lane in range(LANES):
                w, x = weight[lane], tile[row, lane]
                into[_WEIGHT, lane] += w
                into[_GENE, lane] += w * x
                into[_GENE_SQUARED, lane] += w * x * x
            for a in range(covariates):
                base, value = _first_moment(a), clinical[row, a]
                for lane in range(LANES):
                    into[base, lane] += weight[lane] * value
                for lane in range(LANES):
                    into[base + 1, lane] += weight[lane] * value * tile[row, lane]
                for b in range(a + 1):
                    product = value * clinical[row, b]
                    for lane in range(LANES):
                        into[base + 2 + b, lane] += weight[lane] * product
            row += 1

        repeats = deaths / shares
        for _ in range(shares):
            if shares > 1:
                for moment in range(moments):
                    for lane in range(LANES):
                        at_risk[moment, lane] += tied[moment, lane]
            for lane in range(LANES):
                inverse[lane] = 1.0 / at_risk[_WEIGHT, lane]
                gene_mean[lane] = at_risk[_GENE, lane] * inverse[lane]
            for lane in range(LANES):
                totals[_GENE, lane] += repeats * gene_mean[lane]
                totals[_GENE_SQUARED, lane] += repeats * (
                    at_risk[_GENE_SQUARED, lane] * inverse[lane] - gene_mean[lane] ** 2
                )
            for a in range(covariates):
                base = _first_moment(a)
                for lane in range(LANES):
                    means[a, lane] = at_risk[base, lane] * inverse[lane]
                    totals[base, lane] += repeats * means[a, lane]
                for b in range(-1, a + 1):
                    moment, other = base + 2 + b, (gene_mean if b < 0 else means[b])
                    for lane in range(LANES):
                        totals[moment, lane] += repeats * (
                            at_risk[moment, lane] * inverse[lane] - means[a, lane] * other[lane]
                        )


@kernel
def _newton_step(observed: Floats, totals: Floats, coef: Floats, steps: Floats, se: Floats) -> None:
    """Move `coef`, (covariates, then the gene) × lanes, by Gaussian elimination in every lane."""
    last = len(coef) - 1
    system = np.empty((last + 1, last + 1, LANES))  # lower triangle
    for lane in range(LANES):
        steps[last, lane] = observed[last, lane] - totals[_GENE, lane]
        system[last, last, lane] = totals[_GENE_SQUARED, lane]
    for a in range(last):
        base = _first_moment(a)
        for lane in range(LANES):
            steps[a, lane] = observed[a, lane] - totals[base, lane]
            system[last, a, lane] = totals[base + 1, lane]
            for b in range(a + 1):
                system[a, b, lane] = totals[base + 2 + b, lane]
    for pivot in range(last):
        for a in range(pivot + 1, last + 1):
            for lane in range(LANES):
                ratio = system[a, pivot, lane] / system[pivot, pivot, lane]
                steps[a, lane] -= ratio * steps[pivot, lane]
                for b in range(pivot + 1, a + 1):
                    system[a, b, lane] -= ratio * system[b, pivot, lane]
    for a in range(last, -1, -1):
        for lane in range(LANES):
            for b in range(a + 1, last + 1):
                steps[a, lane] -= system[b, a, lane] * steps[b, lane]
            steps[a, lane] /= system[a, a, lane]
            coef[a, lane] += steps[a, lane]
    for lane in range(LANES):
        se[lane] = 1.0 / math.sqrt(system[last, last, lane])


@kernel
def fit_each_gene(
    matrix: Floats,
    rows: Ints,
    fill: Floats,
    wanted: Flags,
    start: Floats,
    clinical: Floats,
    null: Floats,
    sets: RiskSets,
) -> tuple[Floats, Floats]:
    """Each wanted gene's model (the covariates, then the gene) and the gene's standard error.

    Both are NaN where the fit did not converge. `rows` and `clinical` are in sorted order, and
    `clinical` is standardised. `start` is each model's first guess, less `null`, the model of the
    covariates alone.
    """
    genes, covariates = matrix.shape[1], clinical.shape[1]
    estimate, error = np.full((genes, covariates + 1), math.nan), np.full(genes, math.nan)
    tile, scale, se = np.zeros((len(rows), LANES)), np.empty(LANES), np.empty(LANES)
    last_step, last_se = np.empty(LANES), np.empty(LANES)
    coef, steps = np.zeros((covariates + 1, LANES)), np.empty((covariates + 1, LANES))
    totals, observed = (
        np.empty((_first_moment(covariates), LANES)),
        np.zeros((covariates + 1, LANES)),
    )
    dead = np.empty(sets.deaths.sum(), np.int64)
    count = 0
    for block in range(len(sets.end)):
        for row in range(sets.end[block] - sets.deaths[block], sets.end[block]):
            dead[count], count = row, count + 1
            for a in range(covariates):
                observed[a, :] = observed[a, 0] + clinical[row, a]
    for first in range(0, genes, LANES):
        width = min(LANES, genes - first)
        _load(matrix, rows, fill, first, tile, scale)
        observed[covariates, :], coef[covariates, :] = 0.0, 0.0
        for row in dead:
            add_multiple(observed[covariates], 1.0, tile[row])
        for a in range(covariates):
            coef[a, :] = null[a]
        for lane in range(width):
            for a in range(covariates + 1 if wanted[first + lane] else 0):
                coef[a, lane] += start[first + lane, a] / (scale[lane] if a == covariates else 1.0)

        for iteration in range(tolerances.GENE_ITERATIONS):
            _sweep(tile, clinical, coef, sets, totals)
            _newton_step(observed, totals, coef, steps, se)
            waiting = 0
            for lane in range(width):
                gene, moved, found = first + lane, 0.0, se[lane]
                if not wanted[gene] or not math.isnan(error[gene]):
                    continue
                for a in range(covariates + 1):
                    moved += steps[a, lane] ** 2
                is_short = moved <= tolerances.GENE_STEP**2
                if covariates == 0 and iteration and not is_short:
                    # With one coefficient, the last two errors tell the one after this step.
                    found += (found - last_se[lane]) * steps[0, lane] / last_step[lane]
                    is_short = abs(steps[0, lane] * last_step[lane]) <= tolerances.GENE_STEP
                last_step[lane], last_se[lane] = steps[0, lane], se[lane]
                if is_short and found < tolerances.GENE_ERROR:
                    for a in range(covariates + 1):
                        estimate[gene, a] = coef[a, lane]
                    estimate[gene, covariates] *= scale[lane]
                    error[gene] = found * scale[lane]
                else:
                    waiting += 1
            if waiting == 0:
                break
    return estimate, error
