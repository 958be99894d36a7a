"""How often a signature that means nothing is said to beat random genes.

python benchmarks/random_genes.py [SIGNATURES]
"""

import sys

import numpy as np
from joblib import Parallel, delayed

import sigaudit as sa
from sigaudit.audits.validation import random_genes
from sigaudit.readers.gene_sets import GeneSet

from real_cohorts import real_cohort

SIZES = (5, 50, 250, 500)
FORMS = ("weights", "positive weights", "signs", "list", "fitted")
# The test is exact for any number of random signatures. Fewer make this much quicker.
RANDOM_SIGNATURES = 100


def null_signature(form, size, cohort, rng):
    genes = tuple(rng.choice(cohort.genes, size, replace=False))
    if form == "list":
        return GeneSet(genes=genes)
    if form == "signs":
        return GeneSet(genes=genes, weights=tuple(rng.choice([-1.0, 1.0], size)), signs_only=True)
    if form == "fitted":  # As a paper would: the genes that look best, here on shuffled outcomes.
        effects = sa.screen(shuffled(cohort, rng), jobs=1).nsmallest(size, "p").coef.dropna()
        return GeneSet(genes=tuple(effects.index), weights=tuple(effects))
    weights = rng.standard_normal(size)
    return GeneSet(genes=genes, weights=tuple(weights if form == "weights" else np.abs(weights)))


def shuffled(cohort, rng):
    return cohort.with_outcome(cohort.outcome.take(rng.permutation(len(cohort))))


def p_value(matrix, form, size, seed):
    random_genes.RANDOM_SIGNATURES = RANDOM_SIGNATURES
    rng = np.random.default_rng([seed, size])
    if matrix == "Independent genes":
        cohort = sa.Cohort(
            rng.normal(size=(150, 2000)), rng.exponential(size=150), rng.random(150) < 0.6
        )
    else:
        cohort = real_cohort("Lenz 2008, lymphoma (CHOP)")
    signature = null_signature(form, size, cohort, rng)
    if matrix == "Real genes, shuffled outcomes":
        cohort = shuffled(cohort, rng)
    result = sa.validate(signature, cohort, seed=seed, jobs=1).to_dict()
    return result["cohorts"][0]["random"]["plain"]["p"]


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    print("| Data | Form | " + " | ".join(f"{size} genes" for size in SIZES) + " | All |")
    for matrix in ("Independent genes", "Real genes, shuffled outcomes", "Real genes and outcomes"):
        for form in FORMS:
            runs = (delayed(p_value)(matrix, form, n, seed) for n in SIZES for seed in range(count))
            fired = np.reshape(Parallel(-1)(runs), (len(SIZES), count)) <= 0.05
            cells = " | ".join(f"{share:.0%}" for share in fired.mean(axis=1))
            print(f"| {matrix} | {form} | {cells} | {fired.mean():.1%} |", flush=True)
