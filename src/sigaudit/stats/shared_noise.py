"""The part of each gene's z that it shares with other genes, because their expression is alike."""

from dataclasses import dataclass

import numpy as np

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.stats.cox import evaluate, maximise
from sigaudit.stats.genes import GeneScreen, GeneSurvey

# Time grows with each of these. Components past the 32nd, or that 1,024 genes do not show, are
# each a small part of the noise, and many small parts average out as independent genes do.
_MOST_COMPONENTS = 32
_SAMPLED_GENES = 1024
_POWER_STEPS = 3

_STRIP = 512  # Genes read at a time, so that the matrix is not copied.
_PATIENTS_PER_COMPONENT = 4  # So that most of the outcome is left for the genes' own parts.
_ABOVE_CHANCE = 1.1  # The largest eigenvalue of independent genes strays a little past its limit.
_LEAST_OWN = 0.01  # Of a z's variance: the fitted z strays about this far from the correlation.
_ROUNDING = 1e-10  # Of a sum of squares.


@dataclass(frozen=True, eq=False)
class SharedPart:
    """Of the z of `genes`. Its noise is independent of the noise in the rest, a gene's own part."""

    genes: Ints
    z: Floats
    variance: Floats  # Of its noise. The own part has the rest of 1.
    weight: Floats  # What a gene counts for: all the genes of one component count as one.


def shared_part(screen: GeneScreen, outcome: Outcome, z: Floats) -> SharedPart | None:
    """The part along the leading components of expression, or None if none is above chance.

    A gene's z is nearly its correlation with the martingale residuals of the clinical model, times
    the root of the degrees of freedom, and so splits as its expression does.
    """
    survey, genes = screen.survey, np.flatnonzero(np.isfinite(z))
    given = _orthonormal(outcome.within_groups(screen.clinical - screen.clinical.mean(axis=0)))
    freedom = len(outcome) - len(outcome.by_group()) - given.shape[1]
    # Evenly spaced in z, the sample is the same in whatever order the genes came.
    spacing = np.linspace(0, len(genes) - 1, min(len(genes), _SAMPLED_GENES)).astype(np.int64)
    sampled = genes[np.argsort(z[genes])[spacing]]
    components = _leading_components(survey, sampled, given, freedom)
    count = components.shape[1]
    if count == 0:
        return None

    products = _inner_products(survey, genes, np.hstack((components, given)))
    squares = (len(outcome) - 1) * survey.sd[genes] ** 2
    adjusted = squares - (products[count:] ** 2).sum(axis=0)
    loadings = products[:count] / np.sqrt(np.maximum(adjusted, _ROUNDING * squares))
    explained = (loadings**2).sum(axis=0)
    residual = _martingale_residuals(screen)
    correlations = residual @ components / np.linalg.norm(residual)
    # Where the components predict the outcome, less of it is left to make the own part's noise,
    # and the error of the loadings adds as much to the shared part's.
    left = min((1 - correlations @ correlations) / (1 - count / freedom), 1.0)
    return SharedPart(
        genes=genes,
        z=np.sqrt(freedom) * correlations @ loadings,
        variance=np.clip(1 - (1 - explained) * left, _ROUNDING, 1 - _LEAST_OWN),
        weight=(np.linalg.pinv(loadings @ loadings.T) @ loadings * loadings).sum(axis=0),
    )


def _martingale_residuals(screen: GeneScreen) -> Floats:
    """By patient: 0 for those in no risk set."""
    predictor = screen.clinical @ maximise(screen.clinical, screen.sets).coef
    residual = np.zeros(len(predictor))
    residual[screen.sets.order] = evaluate(predictor, screen.sets)[1].residual
    return residual


def _leading_components(survey: GeneSurvey, genes: Ints, given: Floats, freedom: int) -> Floats:
    """Patients × components of the genes' correlations, apart from `given`, by power iteration."""
    most = min(_MOST_COMPONENTS, len(genes), freedom // _PATIENTS_PER_COMPONENT)
    if most < 1:
        return given[:, :0]
    sample = survey.values(genes)
    sample -= sample.mean(axis=0)
    if given.shape[1]:
        sample -= given @ (given.T @ sample)
    sample /= np.sqrt(np.einsum("ij,ij->j", sample, sample))
    basis = np.column_stack([sample[:, first::most].sum(axis=1) for first in range(most)])
    for _ in range(_POWER_STEPS):
        basis = _orthonormal(sample @ (basis.T @ sample).T)
    loadings = basis.T @ sample
    eigenvalues, rotation = np.linalg.eigh(loadings @ loadings.T)
    by_chance = (1 + np.sqrt(len(genes) / freedom)) ** 2  # Marchenko and Pastur's limit.
    leading: Floats = basis @ rotation[:, eigenvalues > _ABOVE_CHANCE * by_chance]
    return leading


def _inner_products(survey: GeneSurvey, genes: Ints, centred: Floats) -> Floats:
    """Columns × genes. The columns being centred, the genes need not be, which saves two passes."""
    products = np.empty((centred.shape[1], len(genes)))
    for first in range(0, len(genes), _STRIP):
        strip = slice(first, first + _STRIP)
        products[:, strip] = centred.T @ survey.values(genes[strip])
    return products


def _orthonormal(columns: Floats) -> Floats:
    """A basis of what the columns span, whatever their units."""
    lengths = np.linalg.norm(columns, axis=0)
    columns = columns[:, lengths > 0] / lengths[lengths > 0]
    squares, rotation = np.linalg.eigh(columns.T @ columns)
    kept = squares > _ROUNDING
    basis: Floats = columns @ (rotation[:, kept] / np.sqrt(squares[kept]))
    return basis
