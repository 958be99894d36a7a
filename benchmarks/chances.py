"""The Brier score in new patients of the chances that an audited signature gives.

python benchmarks/chances.py [SPLITS]
"""

import sys

import numpy as np
from joblib import Parallel, delayed

import sigaudit as sa

from real_cohorts import STUDIES, real_cohort

TRAINING_SHARE = 0.6


def one_split(study, recipe, seed):
    """The Brier scores of no model, the weights as fitted, and the audited signature."""
    if study in STUDIES:
        cohort, at = real_cohort(study), 5.0
    else:
        cohort = sa.simulate(200, genes=2000, real_genes=0, seed=seed).cohort
        at = float(np.median(cohort.time))
    order = np.random.default_rng(seed).permutation(len(cohort))
    training, new = map(cohort.take, np.split(order, [int(TRAINING_SHARE * len(order))]))
    audit = sa.audit(training, recipe, questions="optimism", at=at, seed=seed, jobs=1)
    curve = sa.kaplan_meier(training.time, training.event)
    chances = [
        np.full(len(new), curve.survival[curve.time <= at][-1]),
        *(
            model.survival(new, min(at, model.baseline_times[-1]))[:, 0]
            for model in (sa.recipes.as_recipe(recipe).fit(training), audit.signature.genes)
        ),
    ]
    return [sa.brier(chance, new.time, new.event, at=at).value for chance in chances]


if __name__ == "__main__":
    splits = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    print("| Cohort | Recipe | No model | As fitted | Audited | Less no model | Worst split |")
    for study in (*STUDIES, "Noise"):
        for recipe in ("top-genes", "screen-lasso"):
            runs = (delayed(one_split)(study, recipe, seed) for seed in range(splits))
            scores = np.array(Parallel(-1)(runs))
            excess = scores[:, 2] - scores[:, 0]
            means = " | ".join(f"{mean:.3f}" for mean in scores.mean(axis=0))
            gap = f"{excess.mean():+.4f} ± {excess.std(ddof=1) / np.sqrt(splits):.4f}"
            print(f"| {study} | `{recipe}` | {means} | {gap} | {excess.max():+.3f} |", flush=True)
