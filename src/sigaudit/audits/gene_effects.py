"""Each gene's own effect: as measured, and corrected for being picked."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from sigaudit.audits import stages
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.options.screen import Correction
from sigaudit.recipes.training import Training, strongest
from sigaudit.runner.runner import Key, Runner, single_threaded
from sigaudit.sampling.folds import stratified_folds
from sigaudit.stats.correlated_shrinkage import shrink_correlated
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.genes import false_discovery_rates
from sigaudit.stats.shared_noise import shared_part

_FOLDS, _REPEATS = 5, 10
_ALIKE = 0.5


def gene_effects(
    cohort: Cohort, ties: Ties, correction: Correction = "bayes", runner: Runner | None = None
) -> pd.DataFrame:
    """A row for each gene, adjusted for the cohort's covariates if it has any."""
    training = Training(cohort, ties)
    screen, sd = training.screen(adjusted=True), training.survey.sd
    z, fits = screen.cautious_z(), screen.fits()
    p, effect, se = two_sided_p(z), fits.coef * sd, fits.se * sd
    with np.errstate(divide="ignore", invalid="ignore"):
        se = np.where(training.survey.is_rare & (z != 0), np.maximum(se, np.abs(effect / z)), se)
    with single_threaded():
        shrunk = shrink_correlated(effect, se, shared_part(screen, cohort.outcome, effect / se))
    corrected = shrunk.estimate
    if correction == "resampling":
        corrected = effect * _share_that_survives(
            cohort, ties, z, fits.coef, sd, runner or Runner()
        )
    margin = ndtri(0.975) * se
    columns = {
        "coef": fits.coef,
        "se": fits.se,
        "z": screen.z(),
        "p": p,
        "q": false_discovery_rates(p),
        "unbounded": fits.unbounded,
        "coef_shrunk": corrected / sd,
        "sd": sd,
        "hazard_ratio": np.exp(effect),
        "low": np.exp(effect - margin),
        "high": np.exp(np.minimum(effect + margin, 700)),
        "hazard_ratio_shrunk": np.exp(corrected),
        "replication": shrunk.replication,
    }
    return pd.DataFrame(columns, index=pd.Index(cohort.genes, name="gene"))


def _share_that_survives(
    cohort: Cohort, ties: Ties, z: Floats, coef: Floats, sd: Floats, runner: Runner
) -> Floats:
    """By each gene's rank, how much of an estimate of that rank the left-out patients bear out."""
    cohort.outcome.require_events(_FOLDS, "correction by resampling")

    def trial(key: Key, rng: np.random.Generator) -> Floats:
        fold = stratified_folds(cohort.outcome, _FOLDS, runner.rng("folds", key[:1]))
        screen = Training(cohort.take(fold != key[1]), ties).screen(adjusted=True)
        ranked, inside = strongest(screen.cautious_z(), None), screen.fits().coef
        # Everyone's estimate is the weighted mean of the two parts'. A fit to the few patients
        # left out would be biased, and often unbounded.
        outside = _FOLDS * coef - (_FOLDS - 1) * inside
        by_rank = np.zeros((2, len(z)))
        by_rank[:, : len(ranked)] = (np.sign(inside) * sd * np.array([inside, outside]))[:, ranked]
        return np.where(np.isnan(by_rank[1]), 0.0, by_rank)

    keys = [(repeat, fold) for repeat in range(_REPEATS) for fold in range(_FOLDS)]
    results = runner.run(stages.RESAMPLING, trial, keys)
    if results.failures:
        raise InputError(f"Resampling failed: {results.failures[0].message}")
    totals = np.pad(np.cumsum(sum(results.records.values()), axis=1), ((0, 0), (1, 0)))
    ranked = strongest(z, None)
    # Ranks are pooled where their z are alike, and so never across a gap that real genes leave.
    first, last = (
        np.searchsorted(-np.abs(z[ranked]), gap - np.abs(z[ranked])) for gap in (-_ALIKE, _ALIKE)
    )
    seen, borne_out = totals[:, last] - totals[:, first]
    share = np.full(len(z), np.nan)
    share[ranked] = np.clip(borne_out / np.maximum(seen, 1e-300), 0.0, 1.0)
    return share
