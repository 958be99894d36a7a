"""The ways to divide the patients in two, and every variant of the recipe rebuilt on each."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.fragility.candidates import score_candidates
from sigaudit.audits.plan import Plan
from sigaudit.audits.scoring import cutpoint_of
from sigaudit.audits.user_split import held_out_z
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Model, Signature, risk_of
from sigaudit.recipes.variants import Variant
from sigaudit.results.searches import SearchOutcome, SplitScore
from sigaudit.runner.runner import Key
from sigaudit.sampling.folds import hold_out, stratified_order
from sigaudit.stats.concordance import harrell_c
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.permutation import ALPHA

ORIGINAL, SWAPPED, FIRST_FRESH = 0, 1, 2
TEST_SHARE = 1 / 3  # where the user has no split


@dataclass(frozen=True)
class Rebuild:
    """A model on one side of a split, scored on the other."""

    c: float = 0.5
    se: float = np.nan
    z: float = 0.0
    built: bool = False  # False if it kept no gene, or failed
    genes: Ints | None = None
    high_risk: Flags | None = None
    candidates: SearchOutcome | None = None

    @property
    def significant(self) -> bool:
        return bool(self.c > 0.5 and self.z > 0 and two_sided_p(self.z) <= ALPHA)

    def summary(self) -> SplitScore:
        return SplitScore(
            c=self.c,
            z=self.z,
            p=float(two_sided_p(self.z)),
            significant=self.significant,
            built=self.built,
            genes=None if self.genes is None else len(self.genes),
        )


def chosen_genes(model: Model, cohort: Cohort) -> Ints | None:
    return cohort.patients.table.columns(model.genes) if isinstance(model, Signature) else None


def scored(model: Model, recipe: Recipe, training: Cohort, test: Cohort) -> Rebuild:
    genes, risk = chosen_genes(model, training), risk_of(model, test.patients)
    concordance, training_risk = harrell_c(risk, test.outcome), risk_of(model, training.patients)
    if np.ptp(training_risk) == 0:
        return Rebuild(genes=genes)
    return Rebuild(
        concordance.value if concordance.pairs else 0.5,
        concordance.se,
        held_out_z(risk, test.outcome.risk_sets(recipe.ties)),
        built=True,
        genes=genes,
        high_risk=risk > cutpoint_of(model, recipe, training_risk, training.outcome),
    )


class Splits:
    """`held` marks the test side of each split: the original, its swap, then the fresh ones.

    Without a split of the user's, one drawn at random stands as the original.
    """

    def __init__(self, plan: Plan, everyone: Cohort, variants: list[Variant]) -> None:
        self.plan, self.variants, self.is_own = plan, variants, everyone.is_test is not None
        self.cohort = everyone.without_covariates().without_split()
        size = len(everyone)
        tested = round(size * TEST_SHARE) if everyone.is_test is None else everyone.is_test.sum()

        def fresh(number: int) -> Flags:
            order = stratified_order(everyone.event, plan.runner.rng("splits", (number,)))
            return np.isin(np.arange(size), order[:tested])

        original = fresh(ORIGINAL) if everyone.is_test is None else everyone.is_test
        numbers = range(FIRST_FRESH, FIRST_FRESH + plan.effort.splits)
        self.held = [original, ~original, *map(fresh, numbers)]
        keys = [(v, s) for v in range(len(variants)) for s in range(len(self.held))]
        self.results = plan.runner.run(stages.SPLITS, self._trial(), keys)

    def rebuild(self, variant: int, split: int) -> Rebuild:
        return self.results.records.get((variant, split), Rebuild())

    def fresh(self, variant: int = 0) -> list[Rebuild]:
        return [self.rebuild(variant, split) for split in range(FIRST_FRESH, len(self.held))]

    def fresh_c(self, variant: int = 0) -> Floats:
        return np.array([rebuild.c for rebuild in self.fresh(variant)])

    def _trial(self) -> Callable[[Key, np.random.Generator], Rebuild]:
        cohort, held, variants = self.cohort, self.held, self.variants
        runner, permutations = self.plan.runner, self.plan.effort.permutations

        def trial(key: Key, rng: np.random.Generator) -> Rebuild:
            variant, split = key
            recipe, (training, test) = variants[variant].recipe, hold_out(cohort, held[split])
            # Every variant gets a split's own seed, and the original that of the final model.
            seed = runner.seed if split == ORIGINAL else runner.rng("rebuilds", (split,))
            model = recipe.rebuild(training, seed=seed)
            rebuild = scored(model, recipe, training, test)
            if split >= FIRST_FRESH:
                return replace(rebuild, genes=None, high_risk=None) if variant else rebuild
            shuffles = runner.rng("candidates", (split,))
            tried = score_candidates(model, training, test, recipe.ties, permutations, shuffles)
            return replace(rebuild, candidates=tried)

        return trial
