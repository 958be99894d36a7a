"""The squared error of the top 20 genes' corrected effects, as a share of the naive error.

python benchmarks/winners_curse.py [COHORTS]
"""

import sys

import numpy as np
from joblib import Parallel, delayed

import sigaudit as sa
from sigaudit.sampling.assumptions import Assumptions

MODULES = {"correlation": 0.5}
DESIGNS = [
    ("The selection paper: 20 of 1,000 genes at 0.2", 100, {}),
    ("The same", 400, {}),
    ("The same", 1000, {}),
    ("The same, with both signs", 400, {"effect": (0.2, -0.2)}),
    ("Noise", 200, {"real_genes": 0}),
    (
        "Noise in modules of 100, r = 0.7",
        200,
        {"real_genes": 0, "correlation": 0.7, "module_size": 100},
    ),
    ("A real gene in each of 20 modules, r = 0.5", 200, MODULES),
    ("One whole module with a large effect", 200, {**MODULES, "module_size": 20, "together": True}),
    ("One gene at 1.0", 200, {"real_genes": 1, "effect": 1}),
    ("20 genes at 1.0", 1000, {"effect": 1}),
    ("20 genes from 0.2 to 2.1", 1000, {"effect": tuple(np.arange(2, 22) / 10)}),
    (
        "Noise in 5,000 genes, in modules of 500, r = 0.5",
        200,
        {**MODULES, "genes": 5000, "real_genes": 0, "module_size": 500},
    ),
    ("A real gene in each of 20 modules, both signs", 200, {**MODULES, "effect": (0.2, -0.2)}),
    ("A real gene in each of 20 modules", 600, MODULES),
    ("A gene at 0.5 in one of 20 modules", 200, {**MODULES, "real_genes": 1, "effect": 0.5}),
]


def errors(population, patients, seed):
    rng = np.random.default_rng(seed)
    cohort = population.draw(patients, rng).cohort()
    bayes, resampled = sa.screen(cohort), sa.screen(cohort, correction="resampling", jobs=1)
    top = np.argsort(-bayes.z.abs().to_numpy())[:20]
    estimates = np.array([bayes.coef, bayes.coef_shrunk, resampled.coef_shrunk])[:, top]
    again = sa.screen(population.only(top).draw(patients, rng).cohort()).z * np.sign(estimates[0])
    squared = ((estimates - population.marginal[top]) ** 2).mean(axis=1)
    return [*squared, bayes.replication.iloc[top].mean(), (again > 1.96).mean()]


if __name__ == "__main__":
    cohorts = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print("| Design | Patients | Empirical Bayes | Resampling | Replication: predicted | found |")
    for name, patients, assumptions in DESIGNS:
        population = Assumptions(**assumptions).population()
        rows = Parallel(-1)(delayed(errors)(population, patients, seed) for seed in range(cohorts))
        naive, bayes, resampled, predicted, found = np.mean(rows, axis=0)
        shares = f"{bayes / naive:.2f} | {resampled / naive:.2f}"
        print(f"| {name} | {patients:,} | {shares} | {predicted:.0%} | {found:.0%} |", flush=True)
