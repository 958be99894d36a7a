"""Do rebuilds pick the same genes, and put patients in the same risk groups?"""

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.fragility.splits import FIRST_FRESH, Splits, chosen_genes
from sigaudit.kernels.arrays import Ints
from sigaudit.recipes.signature import Model, Signature
from sigaudit.results.fragility import GeneFrequency, GroupChanges, Stability
from sigaudit.runner.runner import Key
from sigaudit.sampling.shuffles import shuffle
from sigaudit.stats.genes import GeneSurvey
from sigaudit.stats.stability import STAND_IN, nogueira, represented

_SPLITS_A_SHUFFLE = 5


def selects_genes(final: Model, survey: GeneSurvey) -> bool:
    """Not if the model has no genes to show, or keeps all those that it can use."""
    if not isinstance(final, Signature):
        return False
    skipped = sum(int(final.details.get(why, 0)) for why in ("genes_flat", "genes_mostly_missing"))
    return len(final.genes) + skipped < len(survey.usable)


def gene_stability(splits: Splits, final: Model, survey: GeneSurvey) -> Stability:
    names = splits.cohort.genes
    lists = [rebuild.genes for rebuild in splits.fresh() if rebuild.genes is not None]
    signature = chosen_genes(final, splits.cohort)
    assert signature is not None
    times = np.bincount(np.concatenate((signature[:0], *lists)), minlength=len(names))
    genes = np.union1d(signature, np.flatnonzero(times))
    covered = represented(survey, genes, lists).sum(axis=0)
    in_signature, rebuilds = np.isin(genes, signature), max(len(lists), 1)
    frequencies = tuple(
        GeneFrequency(
            gene=names[genes[k]],
            in_signature=in_signature[k],
            chosen=times[genes[k]] / rebuilds,
            chosen_or_stand_in=covered[k] / rebuilds,
        )
        for k in np.lexsort((-covered, -times[genes]))
    )
    return Stability(
        rebuilds=len(lists),
        stand_in_correlation=STAND_IN,
        nogueira=nogueira(lists, len(names)),
        nogueira_shuffled=_nogueira_by_chance(splits),
        genes=frequencies,
    )


def _nogueira_by_chance(splits: Splits) -> float | None:
    """Splits share most of their patients, so even on noise they agree in part."""
    plan, cohort, held = splits.plan, splits.cohort, splits.held
    recipe, runner = plan.recipe, plan.runner

    def trial(key: Key, rng: np.random.Generator) -> Ints | None:
        outcome = shuffle(cohort.outcome, runner.rng("stability shuffles", key[:1]))
        training = cohort.with_outcome(outcome).take(~held[FIRST_FRESH + key[1]])
        return chosen_genes(recipe.rebuild(training, seed=rng), cohort)

    keys = [divmod(number, _SPLITS_A_SHUFFLE) for number in range(plan.effort.splits)]
    records = runner.run(stages.STABILITY_BY_CHANCE, trial, keys).records
    indices = np.array(
        [
            nogueira(
                [genes for key, genes in records.items() if key[0] == number and genes is not None],
                len(cohort.genes),
            )
            for number in range(keys[-1][0] + 1)
        ]
    )
    return None if np.isnan(indices).all() else float(np.nanmean(indices))


def group_changes(splits: Splits) -> GroupChanges | None:
    """How often two rebuilds that both left a patient out put them in different risk groups."""
    tested, high = np.zeros((2, len(splits.cohort)))
    for held, rebuild in zip(splits.held[FIRST_FRESH:], splits.fresh(), strict=True):
        if rebuild.high_risk is not None:
            tested[held] += 1
            high[held] += rebuild.high_risk
    high, tested = high[tested > 1], tested[tested > 1]
    if len(tested) == 0:
        return None
    disagreement = 2 * high * (tested - high) / (tested * (tested - 1))
    share = high.sum() / tested.sum()
    return GroupChanges(
        share=disagreement.mean(),
        by_chance=2 * share * (1 - share),
        patients=len(tested),
        never_changed=int(np.count_nonzero(disagreement == 0)),
    )
