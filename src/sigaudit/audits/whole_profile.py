"""Evidence from all the genes at once, which needs no recipe: the global test and SAM."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import ndtr

from sigaudit.audits import stages
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.recipes.training import Training
from sigaudit.results.estimates import GlobalTest, GlobalTests
from sigaudit.runner.runner import Key, Results, Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.shuffles import permutation, shuffle_given
from sigaudit.stats.cox import maximise
from sigaudit.stats.genes import GeneSurvey
from sigaudit.stats.global_test import MOST_PATIENTS, global_z, inner_products, null_skewness
from sigaudit.stats.permutation import PermutationTest, sequential_test
from sigaudit.stats.sam import Sam, Scorer, analyse

# Up to this skewness, a normal p of 0.001 is truly under 0.002. Real genes are far beyond it.
_NEARLY_SYMMETRIC = 0.1
_SHUFFLES_A_TRIAL = 20
_SCORES_A_BATCH = 1_000_000
_BATCHES_IN_HAND = 32


def global_tests(cohort: Cohort, permutations: int, runner: Runner) -> GlobalTests | None:
    """Of the genes alone and, if there are covariates, given them. None for too many patients."""
    if len(cohort) > MOST_PATIENTS:
        return None
    training = Training(cohort)
    gram, clinical = inner_products(training.survey), training.clinical

    def test(stage: Stage, given: Floats) -> GlobalTest:
        return _global_test(stage, gram, given, cohort.outcome, permutations, runner)

    return GlobalTests(
        alone=test(stages.GLOBAL_TEST, clinical[:, :0]),
        adjusted=test(stages.ADJUSTED_GLOBAL_TEST, clinical) if clinical.shape[1] else None,
    )


def _global_test(
    stage: Stage, gram: Floats, clinical: Floats, outcome: Outcome, most: int, runner: Runner
) -> GlobalTest:
    z, p_normal = global_z(gram, clinical, outcome), None
    if clinical.shape[1] and z:
        # With many genes, the diagonal weighs each patient's own squared residual, and would take
        # any lack of fit in the clinical model for an effect of the genes.
        gram = gram - np.diag(np.diag(gram))
        z = global_z(gram, clinical, outcome)
    elif not clinical.shape[1] and null_skewness(gram, outcome) <= _NEARLY_SYMMETRIC:
        p_normal = ndtr(-z)
    log_hazard = clinical @ maximise(clinical, outcome.risk_sets("breslow")).coef

    def trial(key: Key, rng: np.random.Generator) -> list[float]:
        shuffles = range(min(_SHUFFLES_A_TRIAL, most - key[0]))
        return [global_z(gram, clinical, shuffle_given(outcome, log_hazard, rng)) for _ in shuffles]

    def test(results: Results[list[float]]) -> PermutationTest:
        return sequential_test(z, np.concatenate([[], *results.records.values()]), most)

    keys = [(first,) for first in range(0, most, _SHUFFLES_A_TRIAL)]
    permuted = test(runner.run(stage, trial, keys, enough=lambda so_far: test(so_far).settled))
    return GlobalTest(
        z=z,
        p=permuted.p,
        p_error=permuted.error,
        permutations=permuted.permutations,
        as_good=permuted.as_good,
        p_normal=p_normal,
    )


def sam(
    survey: GeneSurvey, outcome: Outcome, permutations: int, runner: Runner
) -> tuple[Scorer, Sam]:
    scorer = Scorer(survey, outcome)
    size = min(max(_SCORES_A_BATCH // len(scorer.genes), 8), 100)

    def batch(first: int, count: int) -> Floats:
        # Each shuffle has its own stream, so that the size of a batch changes none of them.
        numbers = range(first, min(first + count, permutations))
        shuffles = [
            permutation(outcome, runner.rng(stages.SAM.stream, (number,))) for number in numbers
        ]
        return scorer.sorted_scores(np.array(shuffles))

    def sweep(task: Callable[[Floats], tuple[Floats, ...]]) -> Iterator[tuple[Floats, ...]]:
        keys = [(first,) for first in range(0, permutations, size)]
        for start in range(0, len(keys), _BATCHES_IN_HAND):
            some = keys[start : start + _BATCHES_IN_HAND]
            results = runner.run(stages.SAM, lambda key, _: task(batch(key[0], size)), some)
            if results.failures:
                raise InputError(f"SAM failed: {results.failures[0].message}")
            yield from results.records.values()

    return scorer, analyse(scorer.observed, batch(0, 1)[0], sweep)
