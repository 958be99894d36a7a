"""Permutation tests of a whole recipe, genes alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sigaudit.audits.plan import Plan
from sigaudit.audits.scoring import Prevalidation, prevalidate
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.results.answers import Permuted
from sigaudit.runner.runner import Key, Results
from sigaudit.runner.stage import Stage
from sigaudit.stats.permutation import PermutationTest, sequential_test

OBSERVED: Key = (0,)
_PROMISING_Z = 1.0


@dataclass(frozen=True)
class Draw:
    """The real outcomes or a shuffle of them, cross-validated."""

    statistics: tuple[float, ...]
    outcome: Outcome
    high_risk: Flags


@dataclass(frozen=True)
class Permutations:
    results: Results[Draw]
    most: int

    @cached_property
    def observed(self) -> Draw | None:
        return self.results.records.get(OBSERVED)

    def shuffled(self, statistic: int = 0) -> Floats:
        """In key order, with NaN for a trial that failed."""
        draws = (self.results.records.get((number,)) for number in range(1, len(self.results)))
        return np.array([draw.statistics[statistic] if draw else np.nan for draw in draws])

    def test(self, statistic: int = 0) -> PermutationTest | None:
        if self.observed is None:
            return None
        observed = self.observed.statistics[statistic]
        return sequential_test(observed, self.shuffled(statistic), self.most)

    def settled(self) -> bool:
        count = len(self.observed.statistics) if self.observed else 0
        return all(test and test.settled for test in map(self.test, range(count)))

    def summary(self, statistic: int = 0) -> Permuted:
        test = self.test(statistic)
        if test is None or self.observed is None:
            return Permuted(p=None, p_error=None, permutations=0, observed=None, shuffled=())
        return Permuted(
            p=test.p,
            p_error=test.error,
            permutations=test.permutations,
            as_good=test.as_good,
            observed=self.observed.statistics[statistic],
            shuffled=tuple(self.shuffled(statistic)[: test.permutations].tolist()),
        )


def permute(
    plan: Plan,
    stage: Stage,
    shuffle: Callable[[Outcome, np.random.Generator], Outcome],
    measure: Callable[[Prevalidation, Outcome], tuple[float, ...]],
) -> Permutations:
    """Shuffle, then draw folds. The real outcomes go through the very same steps, unshuffled.

    `measure` gives a rough z, and then the statistics. One cross-validation leaves much to the luck
    of its folds, so more are averaged for as long as z is promising. That rule is the same for real
    and shuffled outcomes, which keeps the test exact, and most shuffles need only one.
    """
    cohort, recipe, effort = plan.cohort.without_covariates(), plan.recipe, plan.effort

    def trial(key: Key, rng: np.random.Generator) -> Draw:
        outcome = cohort.outcome if key == OBSERVED else shuffle(cohort.outcome, rng)
        measured = []
        for _ in range(effort.permutation_repeats):
            run = prevalidate(recipe, cohort.with_outcome(outcome), effort.permutation_folds, rng)
            measured.append(measure(run, outcome))
            z, *statistics = np.mean(measured, axis=0).tolist()
            if not z > _PROMISING_Z:
                break
        return Draw(tuple(statistics), outcome, run.high_risk)

    results = plan.runner.run(
        stage,
        trial,
        [(number,) for number in range(effort.permutations + 1)],
        enough=lambda so_far: Permutations(so_far, effort.permutations).settled(),
    )
    return Permutations(results, effort.permutations)
