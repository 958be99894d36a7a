"""Run the real audit on simulated cohorts whose truth is known.

python benchmarks/error_rates.py [COHORTS]
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import sigaudit as sa

PATIENTS = 200


def draw(design, rng, patients, genes):
    """About 55% have an event. The first 20 genes share a factor, which the design gives a role."""
    age, stage = rng.standard_normal(patients), rng.integers(0, 3, patients)
    factor = {
        "genes echo stage": 1.5 * (stage - 1),
        "genes echo a curved age effect": age**2 - 1,
    }.get(design, rng.standard_normal(patients))
    x = rng.standard_normal((patients, genes))
    x[:, :20] += (design != "noise") * factor[:, None]
    log_hazard = 0.4 * age + 0.5 * (stage - 1)
    log_hazard += {"a real module": 0.6, "genes echo a curved age effect": 0.3}.get(
        design, 0
    ) * factor
    death = rng.exponential(size=patients) / np.exp(log_hazard)
    follow_up = rng.exponential(1.3, patients)
    clinical = pd.DataFrame({"age": age, "stage": stage})
    return sa.Cohort(x, np.minimum(death, follow_up), death < follow_up, clinical)


def verdicts(design, seed):
    rng = np.random.default_rng(seed)
    cohort, new = draw(design, rng, PATIENTS, 500), draw(design, rng, 5000, 500)
    result = sa.audit(cohort, "top-genes", questions=["signal", "added_value"], seed=seed, jobs=1)
    numbers = result.to_dict()
    truth = {
        role: sa.concordance(getattr(result.signature, role).risk(new), new.time, new.event).value
        for role in ("genes", "clinical", "combined")
    }
    genes, added = numbers["concordance"]["genes"], numbers["added_value"]
    return {
        "signal holds": numbers["signal"]["verdict"] == "holds",
        "added value holds": added["verdict"] == "holds",
        "C covered": genes["low"] <= truth["genes"] <= genes["high"],
        "gain covered": added["low"] <= truth["combined"] - truth["clinical"] <= added["high"],
        "honest - true C": genes["honest"] - truth["genes"],
    }


def ladder_on_noise(recipe, seed):
    cohort = draw("noise", np.random.default_rng(seed), PATIENTS, 5000).without_covariates()
    result = sa.audit(cohort, recipe, questions=["optimism"], effort="quick", seed=seed, jobs=1)
    return {
        **result.to_dict()["optimism"]["ladder"]["genes"],
        "empty": not result.signature.genes.genes,
    }


def over_cohorts(task, argument, cohorts):
    return pd.DataFrame(Parallel(-1)(delayed(task)(argument, seed) for seed in range(cohorts)))


if __name__ == "__main__":
    cohorts = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    for design in ("noise", "genes echo stage", "genes echo a curved age effect", "a real module"):
        print(design, over_cohorts(verdicts, design, cohorts).mean().round(3).to_dict(), flush=True)
    for recipe in ("top-genes", "screen-lasso"):
        ladders = over_cohorts(ladder_on_noise, recipe, cohorts // 4)
        print(recipe, "on noise", ladders.mean().round(3).to_dict())
        print("  where it kept genes", ladders[~ladders["empty"]].mean().round(3).to_dict())
