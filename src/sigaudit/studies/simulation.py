"""One simulated cohort, with everything that is true of it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError
from sigaudit.results.population import Truth
from sigaudit.sampling.assumptions import Assumptions, require_moderate, require_room
from sigaudit.sampling.lifetimes import Mixture
from sigaudit.sampling.population import Population, Sample, covariate_names
from sigaudit.stats.concordance import harrell_c
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.rho2 import whole_rho2

_LARGE = 200_000
_ABOUT_GENES = ("genes", "correlation", "pair_correlation", "module_size", "modules", "together")


@dataclass(frozen=True)
class Tables:
    expression: pd.DataFrame  # patients × genes
    clinical: pd.DataFrame
    genes: pd.DataFrame
    log_hazard: "pd.Series[float]"
    truth: Truth


def population_truth(population: Population) -> Truth:
    """The values that a study of unlimited size would find. C is from a very large sample."""
    rng, covariates = np.random.default_rng(0), population.covariates
    clinical = covariates.draw(_LARGE, rng)
    genes = population.spread * rng.standard_normal(_LARGE)
    genes += population.link_effect * covariates.first_standardised(clinical)
    others = clinical @ covariates.coef
    outcome = Outcome(*population.lifetimes.draw(genes + others, rng))
    exact = genes if population.link_effect else population.scores()
    return Truth(
        censored=population.censored_share,
        follow_up=population.lifetimes.follow_up,
        c_genes=harrell_c(genes, outcome).value,
        # Genes that are linked to the first covariate can stand in for it too.
        c_ceiling=harrell_c(
            genes + population.link.any() * (clinical[:, :1] @ covariates.coef[:1]), outcome
        ).value,
        rho2_genes=whole_rho2(exact),
        rho2_clinical=whole_rho2(others) if len(covariates.coef) else None,
    )


def from_assumptions(assumptions: Assumptions, patients: int, rng: np.random.Generator) -> Tables:
    require_room(patients, assumptions.genes)
    population = assumptions.population()
    sample = population.draw(patients, rng)
    ids, names = _numbered("patient", patients), _numbered("gene", assumptions.genes)
    genes = {"coef": assumptions.coefficients(), "marginal_coef": population.marginal}
    sample = sample._replace(expression=sample.expression.round(4))
    return _tables(sample, ids, pd.DataFrame(genes, names), population_truth(population))


def on_matrix(
    assumptions: Assumptions, measured: Patients, patients: int | None, rng: np.random.Generator
) -> Tables:
    """Real expression with simulated outcomes. The population is all the matrix's patients."""
    survey, size = survey_genes(measured), len(measured)
    if (patients or size) > size:
        raise InputError(f"The matrix has {size:,} patients, so {patients:,} cannot be drawn.")
    usable = np.flatnonzero(survey.usable)
    if assumptions.real_genes > len(usable):
        raise InputError(
            f"Only {len(usable):,} genes vary, so {assumptions.real_genes:,} cannot be real."
        )
    per_sd = np.zeros(len(measured.genes))
    real = rng.permutation(usable)[: assumptions.real_genes]
    per_sd[real] = np.resize(assumptions.effect, len(real))

    def standard(genes: Ints) -> Floats:
        values = survey.values(genes)
        return np.asarray((values - values.mean(axis=0)) / survey.sd[genes])

    covariates, score = assumptions.clinical(), standard(real) @ per_sd[real]
    require_moderate(float(score.std()))
    clinical = covariates.draw(size, rng)
    log_hazard = score + clinical @ covariates.coef
    mixture, lifetimes = Mixture(log_hazard, np.full(size, 1 / size)), assumptions.lifetimes()
    if (share := assumptions.wanted_censoring) is not None:
        lifetimes = lifetimes.censoring(share, mixture)
    marginal = np.full(len(per_sd), np.nan)
    for genes in np.array_split(usable, len(usable) // 1000 + 1):
        marginal[genes] = lifetimes.marginal_coefficients(
            mixture, standard(genes), np.zeros(len(genes))
        )

    rows = np.sort(rng.permutation(size)[:patients])
    matrix = measured.table.matrix[measured.rows[rows]]
    sample = Sample(
        matrix, clinical[rows], *lifetimes.draw(log_hazard[rows], rng), log_hazard[rows]
    )
    many = rng.integers(size, size=_LARGE)
    outcome = Outcome(*lifetimes.draw(log_hazard[many], rng))
    truth = Truth(
        censored=lifetimes.censored_share(mixture),
        follow_up=lifetimes.follow_up,
        c_genes=harrell_c(score[many], outcome).value,
        rho2_genes=whole_rho2(score),
        rho2_clinical=whole_rho2(log_hazard - score) if clinical.size else None,
    )
    table = pd.DataFrame({"coef": per_sd, "marginal_coef": marginal}, list(measured.genes))
    return _tables(sample, [measured.ids[row] for row in rows], table, truth)


def refuse_settings_of_genes(settings: Collection[str]) -> None:
    """A real matrix has its own genes and correlations."""
    for name in (*_ABOUT_GENES, "clinical_correlation", "clinical_genes"):
        if name in settings:
            raise InputError(f"With your own expression matrix, {name} cannot be set.")


def _numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number:0{len(str(count))}d}" for number in range(1, count + 1)]


def _tables(sample: Sample, ids: list[str], genes: pd.DataFrame, truth: Truth) -> Tables:
    index = pd.Index(ids, name="patient")
    names = covariate_names(sample.clinical.shape[1])
    clinical = pd.DataFrame(sample.clinical.astype(int), index, names)
    clinical.insert(0, "event", sample.event.astype(int))
    clinical.insert(0, "time", [float(f"{time:.10g}") for time in sample.time])
    expression = pd.DataFrame(sample.expression, index, genes.index, copy=False)
    log_hazard = pd.Series(sample.log_hazard, index, name="log_hazard")
    return Tables(expression, clinical, genes.rename_axis("gene"), log_hazard, truth)
