"""Every model that a search tried, on the training side and again on the test side."""

import numpy as np
from scipy.special import chdtrc

from sigaudit.audits.plan import Summary
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.pairs import pair_likelihoods
from sigaudit.recipes.signature import Model, Signature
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
) -> Summary | None:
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

    on_training = {"pairs": tried.p, "singles": _single_p(means[0], training.outcome, ties)}
    # The clusters are frozen before the test outcomes are seen, so shuffles need no rebuild.
    outcomes = [shuffle(test.outcome, rng) for _ in range(permutations)]
    found: Summary = {
        "genes_screened_in": model.details.get("genes_screened_in"),
        "clusters": len(tried.clusters),
    }
    for kind, p_values in (("pairs", _pair_p), ("singles", _single_p)):
        p = p_values(means[1], test.outcome, ties)
        significant = np.count_nonzero(p < ALPHA)
        chance = np.array([np.count_nonzero(p_values(means[1], o, ties) < ALPHA) for o in outcomes])
        chosen = tried.chosen if kind == "singles" else [int(tried.p.argmin())] if len(p) else []
        found[kind] = {
            "count": len(p),
            "training_p": on_training[kind],
            "test_p": p,
            "chosen": [{"training_p": on_training[kind][k], "test_p": p[k]} for k in chosen],
            "significant": significant,
            "expected": ALPHA * len(p),
            "shuffled": dict(
                zip(("low", "median", "high"), np.quantile(chance, [0.05, 0.5, 0.95]), strict=True)
            ),
            "p": (1 + np.count_nonzero(chance >= significant)) / (1 + permutations),
        }
    return found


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
