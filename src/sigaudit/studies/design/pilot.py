"""A population like a pilot cohort (docs/methods.md, "Study design")."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri

from sigaudit.audits.scoring import prevalidate
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError
from sigaudit.recipes import TopGenes
from sigaudit.results.design import PilotMatch
from sigaudit.runner.runner import Key, Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.lifetimes import Lifetimes
from sigaudit.sampling.population import Covariates, Population
from sigaudit.stats.concordance import harrell_c, pooled_c
from sigaudit.stats.cox import maximise, standard_errors
from sigaudit.stats.genes import GeneScreen, GeneSurvey, survey_genes
from sigaudit.stats.shrinkage import plausible_effects
from sigaudit.studies.design.trials import NEW_PATIENTS
from sigaudit.studies.grids import run_all

_EVENTS_A_FACTOR, _MOST_FACTORS = 5, 30
_MOST_OWN_EFFECTS = 30
_MOST_STRENGTH = 2.0
_YARDSTICK, _FOLDS = TopGenes(k=20), 10
_LEAST_OWN_VARIANCE = 0.02


def population_like(pilot: Cohort, runner: Runner) -> tuple[Population, PilotMatch]:
    """Its genes' main correlations, its censoring, and its effects corrected for luck.

    A pilot shows which genes matter better than how much they add up to. That is set so that the
    top genes of a simulated pilot predict as well as this one's do in cross-validation.
    """
    with_strength = _family(pilot)
    folds = run_all(
        runner,
        Stage("cross-validating the pilot", stream="cross-validating the pilot"),
        lambda _, rng: prevalidate(_YARDSTICK, pilot, _FOLDS, rng).folds,
        [(repeat,) for repeat in range(5)],
    )
    honest = pooled_c(fold for repeat in folds.values() for fold in repeat)

    def simulated_c(population: Population) -> float:
        def trial(key: Key, rng: np.random.Generator) -> float:
            model = _YARDSTICK.rebuild(
                population.draw(len(pilot) - len(pilot) // _FOLDS, rng).cohort()
            )
            new = population.only(np.array(model.genes, np.int64)).draw(NEW_PATIENTS, rng)
            return harrell_c(model.risk(new.cohort(model.genes)), new.cohort().outcome).value

        keys = [(number,) for number in range(20)]
        return float(
            np.mean(
                list(
                    run_all(
                        runner,
                        Stage("matching the pilot", stream="matching the pilot"),
                        trial,
                        keys,
                    ).values()
                )
            )
        )

    low, high = 0.0, _MOST_STRENGTH
    for _ in range(6):
        population = with_strength(middle := (low + high) / 2)
        reached = simulated_c(population)
        low, high = (middle, high) if reached < honest else (low, middle)
    return population, PilotMatch(honest_c=honest, simulated_c=reached)


def usable_names(pilot: Cohort) -> tuple[str, ...]:
    """Those of the population's genes."""
    return tuple(pilot.genes[gene] for gene in np.flatnonzero(_survey(pilot).usable))


def _survey(pilot: Cohort) -> GeneSurvey:
    return survey_genes(pilot.within_groups()[0].patients)


def _family(pilot: Cohort) -> Callable[[float], Population]:
    """The population, with its effects multiplied by any strength."""
    pilot.outcome.require_events(20, "a pilot")
    survey = _survey(pilot)
    genes = np.flatnonzero(survey.usable)
    if len(genes) == 0:
        raise InputError("The pilot has no gene that varies.")
    most = min(pilot.outcome.events // _EVENTS_A_FACTOR, _MOST_FACTORS)
    scores, loadings = _factors(survey, genes, most)
    own = np.sqrt(1.0 - np.sum(loadings**2, axis=1))

    sets = pilot.outcome.risk_sets()
    fit = maximise(scores, sets)
    # Scaled to the variance that is left once the estimates' own noise is taken out.
    noise = np.nansum(standard_errors(fit) ** 2) / max(float(fit.coef @ fit.coef), 1e-300)
    factor_effect = fit.coef * np.sqrt(max(1.0 - noise, 0.0))
    coef, se = (
        part[genes] * survey.sd[genes] for part in GeneScreen(survey, sets, scores).one_step()
    )
    # Correlation that the factors miss spreads all the z. That is no effect of the genes' own.
    spread = (
        max(float(np.nanmedian(np.abs(coef / se))) / ndtri(0.75), 1.0)
        if np.isfinite(se).any()
        else 1.0
    )
    own_effect = plausible_effects(coef * own, spread * se * own)
    own_effect[np.argsort(-np.abs(own_effect))[_MOST_OWN_EFFECTS:]] = 0.0

    def with_strength(strength: float) -> Population:
        effects = strength * factor_effect, strength * own_effect, 0.0
        none, lifetimes = Covariates(np.empty(0), np.empty(0)), Lifetimes(1.0, 1.0, np.inf)
        population = Population(loadings, own, np.zeros(len(genes)), *effects, none, lifetimes)
        return population.censoring(1.0 - pilot.outcome.events / len(pilot))

    return with_strength


def _factors(survey: GeneSurvey, genes: Ints, most: int) -> tuple[Floats, Floats]:
    """The principal components that stand above noise: patients' scores and genes' loadings."""
    values = survey.values(genes)
    values -= values.mean(axis=0)
    values /= survey.sd[genes]
    freedom, ratio = len(values) - 1, len(genes) / (len(values) - 1)
    squares, directions = np.linalg.eigh(values @ values.T / freedom)
    squares, directions = squares[::-1][:most], directions[:, ::-1][:, :most]
    # Noise gives components up to the Marchenko–Pastur edge, or in a sample a little past it.
    above = squares > 1.05 * (1.0 + np.sqrt(ratio)) ** 2
    scores = directions[:, above] * np.sqrt(freedom)
    noise = ratio * (1.0 - squares[above].sum() / len(genes))
    loadings = values.T @ scores / freedom * np.sqrt(1.0 - noise / squares[above])
    shared = np.sum(loadings**2, axis=1, keepdims=True)
    return scores, loadings / np.sqrt(np.maximum(shared / (1.0 - _LEAST_OWN_VARIANCE), 1.0))
