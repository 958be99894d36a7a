"""How often is the fragility verdict "robust", on lucky noise and on a real effect?

python benchmarks/fragility.py [COHORTS]
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import sigaudit as sa
from sigaudit.sampling.assumptions import Assumptions

PATIENTS = 250  # 40% are censored, which leaves 150 events.
NOISE, MODULES = {"real_genes": 0}, {"real_genes": 0, "correlation": 0.5}
# Effects are sized so that the C of the final model, in new patients, is near 0.70 ...
FEW = {"real_genes": 4, "effect": 0.54}
MODULE = {"effect": 0.062, "correlation": 0.5, "module_size": 20, "together": True}
# ... or so that the true log hazard's is, which the final model then falls short of.
FEW_TRUTH, MODULE_TRUTH = {**FEW, "effect": 0.4}, {**MODULE, "effect": 0.055}
DESIGNS = {
    "noise, lucky split": (NOISE, "lucky"),
    "correlated noise, lucky split": (MODULES, "lucky"),
    "a real module, no split": (MODULE, None),
    "a real module, random halves": ({**MODULE, "effect": 0.075}, "random"),
    "four real genes, no split": (FEW, None),
    "four real genes, random halves": ({**FEW, "effect": 0.75}, "random"),
    "a weaker module, no split": (MODULE_TRUTH, None),
    "four weaker genes, no split": (FEW_TRUTH, None),
}


def c_of(model, cohort):
    return sa.concordance(model.risk(cohort), cohort.time, cohort.event).value


def one_cohort(design, recipe, seed):
    (assumptions, split), rng = DESIGNS[design], np.random.default_rng(seed)
    population = Assumptions(**assumptions).population()
    sample, new = population.draw(PATIENTS, rng), population.draw(3000, rng)
    cohort = sample.cohort()
    if split:
        halves = [rng.permutation(PATIENTS) % 2 == 0 for _ in range(50 if split == "lucky" else 1)]
        held = max(halves, key=lambda h: c_of(recipe.fit(cohort.take(~h)), cohort.take(h)))
        sides = np.where(held, "test", "train")
        cohort = sa.Cohort(sample.expression, sample.time, sample.event, split=sides)
    found = sa.audit(cohort, recipe, questions=["fragility"], seed=seed, jobs=1).to_dict()
    return {
        **{name: found["fragility"]["verdict"] == name for name in ("robust", "fragile")},
        "final model's C": c_of(recipe.fit(cohort), new.cohort()),
        "true log hazard's C": sa.concordance(new.log_hazard, new.time, new.event).value,
    }


if __name__ == "__main__":
    cohorts = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for recipe, count in (
        (sa.recipes.TopGenes(), cohorts),
        (sa.recipes.ScreenLasso(), cohorts // 20),
    ):
        for design in DESIGNS:
            rows = Parallel(-1)(delayed(one_cohort)(design, recipe, seed) for seed in range(count))
            means = pd.DataFrame(rows).mean().round(3).to_dict()
            print(recipe.name, count, design, means, flush=True)
