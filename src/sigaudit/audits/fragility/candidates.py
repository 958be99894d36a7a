"""Every model that a search tried, on the training side and again on the test side."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import chdtrc

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.pairs import pair_likelihoods
from sigaudit.recipes.signature import Model, Signature
from sigaudit.results.searches import Candidates, ChosenCandidate, SearchOutcome, ShuffledCount
from sigaudit.sampling.shuffles import shuffle
from sigaudit.stats.cox import evaluate, maximise
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.permutation import ALPHA


def score_candidates(
    model: Model,
    training: Cohort,
    test: Cohort,
    ties: Ties,
    permutations: int,
    rng: np.random.Generator,
) -> SearchOutcome | None:
    """Likelihood ratio tests, with each candidate's coefficients fitted anew on the test side."""
    if not isinstance(model, Signature) or (tried := model.candidates) is None:
        return None
    # Only the clusters' genes, as the signature sees them: centred within groups, and filled.
    names = list(dict.fromkeys(gene for cluster in tried.clusters for gene in cluster))
    training, group_means = training.with_genes(names).within_groups()
    survey, everything = survey_genes(training.patients), np.arange(len(names))
    test_values = test.patients.values(test.patients.table.columns(names))
    if group_means is not None:
        group_means.subtract_from(test_values, test.patients.groups_or_one)
    sides = survey.values(everything), np.where(np.isnan(test_values), survey.fill, test_values)
    means = [np.empty((len(side), len(tried.clusters))) for side in sides]
    for place, genes in enumerate(map(training.patients.table.columns, tried.clusters)):
        for side, values in zip(sides, means, strict=True):
            values[:, place] = side.take(genes, axis=1).mean(axis=1)

    # The clusters are frozen before the test outcomes are seen, so shuffles need no rebuild.
    shuffles = [shuffle(test.outcome, rng) for _ in range(permutations)]

    def on_the_test_side(
        p_values: Callable[[Floats, Outcome, Ties], Floats],
        training_p: Floats,
        chosen: Sequence[int],
    ) -> Candidates:
        test_p = p_values(means[1], test.outcome, ties)
        by_chance = [np.count_nonzero(p_values(means[1], one, ties) < ALPHA) for one in shuffles]
        return _candidates(training_p, test_p, chosen, np.array(by_chance))

    best_pair = [int(tried.p.argmin())] if len(tried.p) else []
    screened_in = model.details.get("genes_screened_in")
    return SearchOutcome(
        genes_screened_in=None if screened_in is None else int(screened_in),
        clusters=len(tried.clusters),
        pairs=on_the_test_side(_pair_p, tried.p, best_pair),
        singles=on_the_test_side(
            _single_p, _single_p(means[0], training.outcome, ties), tried.chosen
        ),
    )


def _candidates(
    training_p: Floats, test_p: Floats, chosen: Sequence[int], by_chance: Ints
) -> Candidates:
    """`by_chance` has each shuffle's number of significant candidates."""
    significant = int(np.count_nonzero(test_p < ALPHA))
    low, median, high = np.quantile(by_chance, [0.05, 0.5, 0.95])
    return Candidates(
        count=len(test_p),
        training_p=tuple(training_p.tolist()),
        test_p=tuple(test_p.tolist()),
        chosen=tuple(ChosenCandidate(training_p=training_p[k], test_p=test_p[k]) for k in chosen),
        significant=significant,
        expected=ALPHA * len(test_p),
        shuffled=ShuffledCount(low=low, median=median, high=high),
        p=(1 + int(np.count_nonzero(by_chance >= significant))) / (1 + len(by_chance)),
    )


def _pair_p(means: Floats, outcome: Outcome, ties: Ties) -> Floats:
    sets = outcome.risk_sets(ties)
    null = evaluate(np.zeros(len(outcome)), sets)[0]
    return _tail(2, pair_likelihoods(np.empty((len(outcome), 0)), means, sets) - null)


def _single_p(means: Floats, outcome: Outcome, ties: Ties) -> Floats:
    sets = outcome.risk_sets(ties)
    logliks = np.array([maximise(column[:, None], sets).loglik for column in means.T])
    return _tail(1, logliks - evaluate(np.zeros(len(outcome)), sets)[0])


def _tail(freedom: int, gain: Floats) -> Floats:
    return np.asarray(chdtrc(freedom, 2.0 * np.maximum(gain, 0.0)))
