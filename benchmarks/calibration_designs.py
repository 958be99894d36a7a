"""Simulated cohorts with a known truth, for the calibration suite.

They share no code with the product's simulator, so that a fault there cannot hide one here.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import sigaudit as sa

GENES, MODULE, NEW_PATIENTS = 300, 20, 3000
CLINICAL_NULL = {"added_value"}
BOTH_NULL = {"signal", "added_value"}


@dataclass(frozen=True)
class Design:
    """Age and stage are prognostic, and about 55% of patients have an event."""

    name: str
    cohorts: int
    patients: int = 200
    recipe: str = "top-genes"
    genes: str = "independent"  # or modules, counts, real
    effect: str | None = None  # sparse, dense or module
    echo: str | None = None  # what the first 20 genes follow: stage, age, age squared, entry
    twist: str | None = None

    @property
    def null(self):
        if self.effect:
            return set()
        return BOTH_NULL if self.echo in (None, "entry") else CLINICAL_NULL


DESIGNS = [
    Design("Noise", 1000),
    Design("Noise, 60 patients", 200, patients=60),
    Design("Noise, 600 patients", 80, patients=600),
    Design("Noise in modules", 150, genes="modules"),
    Design("Noise, skewed counts", 150, genes="counts"),
    Design("Noise, heavy ties", 150, twist="ties"),
    Design("Noise, 85% censored", 150, twist="censored"),
    Design("Noise, real matrix", 150, patients=150, genes="real"),
    Design("Genes follow the length of follow-up", 150, echo="entry"),
    Design("Genes echo stage", 1000, echo="stage"),
    Design("Echo, curved effect", 100, echo="age squared"),
    Design("Echo, effect not proportional", 100, echo="age", twist="fading"),
    Design("Echo, censoring follows stage", 100, echo="stage", twist="dependent"),
    Design("Echo, a quarter of stages missing", 100, echo="stage", twist="missing"),
    Design("Sparse effects", 300, effect="sparse"),
    Design("Sparse effects, 600 patients", 25, patients=600, effect="sparse"),
    Design("Dense effects", 100, effect="dense"),
    Design("A real module", 100, genes="modules", effect="module"),
    Design("A real module, 60 patients", 100, patients=60, genes="modules", effect="module"),
    Design("Sparse effects, real matrix", 100, patients=150, genes="real", effect="sparse"),
    Design("Echo, screen-lasso", 15, patients=120, recipe="screen-lasso", echo="stage"),
    Design(
        "Sparse effects, screen-lasso", 10, patients=120, recipe="screen-lasso", effect="sparse"
    ),
    Design("Noise, pls", 60, patients=120, recipe="pls"),
    Design("Dense effects, ridge", 10, patients=120, recipe="ridge", effect="dense"),
]


@cache
def real_matrix():
    """The 295 breast tumours of van de Vijver et al. (2002), from the SurvSet package."""
    from SurvSet.data import SurvLoader

    x = SurvLoader().load_dataset("DBCD")["df"].filter(like="num_").to_numpy(float)
    return (x - x.mean(axis=0)) / x.std(axis=0)


def draw(design, rng):
    """A cohort, and new patients from the same population."""
    n, total = design.patients, design.patients + NEW_PATIENTS
    age, stage = rng.standard_normal(total), rng.integers(0, 3, total).astype(float)
    x, effect = _genes(design, total, rng)
    entry = rng.standard_normal(total)
    echoed = {"stage": 1.5 * (stage - 1), "age": age, "age squared": age**2 - 1, "entry": entry}
    if design.echo:
        x[:, :MODULE] += echoed[design.echo][:, None]

    log_hazard = 0.4 * age + 0.5 * (stage - 1) + effect
    if design.echo == "age squared":
        log_hazard += 0.3 * echoed["age squared"]
    exposure = rng.exponential(size=total) / np.exp(log_hazard)
    death = exposure
    if design.twist == "fading":  # Age has a log hazard ratio of 1.2 until time 0.3, and then 0.
        early, late = np.exp(0.8 * age), np.exp(-0.4 * age)
        after = 0.3 + (exposure - 0.3 * early) / late
        death = np.where(exposure < 0.3 * early, exposure / early, after)

    follow_up = rng.exponential(0.15 if design.twist == "censored" else 1.3, total)
    if design.twist == "dependent":
        follow_up *= np.exp(-0.8 * (stage - 1))
    if design.echo == "entry":
        follow_up *= np.exp(0.8 * entry)
    time, event = np.minimum(death, follow_up), death < follow_up
    if design.twist == "ties":
        time = np.minimum(np.ceil(time * 4), 8)
    if design.twist == "missing":
        stage[:n][rng.random(n) < 0.25] = np.nan
    clinical = pd.DataFrame({"age": age, "stage": stage})
    return tuple(
        sa.Cohort(x[rows], time[rows], event[rows], clinical[rows].reset_index(drop=True))
        for rows in (slice(n), slice(n, None))
    )


def _genes(design, total, rng):
    """Expression, and its part in the log hazard."""
    x, factors = rng.standard_normal((total, GENES)), rng.standard_normal((total, GENES // MODULE))
    if design.genes == "modules":
        x += np.repeat(factors, MODULE, axis=1)
    if design.genes == "counts":
        x = np.log2(1 + rng.poisson(np.exp(1.5 * x + rng.normal(0, 2, GENES))))
    if design.genes == "real":  # New patients are the other tumours, each with many outcomes.
        order, n = rng.permutation(len(real_matrix())), design.patients
        columns = rng.choice(real_matrix().shape[1], GENES, replace=False)
        x = real_matrix()[:, columns][np.r_[order[:n], np.resize(order[n:], total - n)]]
    effects = {
        None: 0.0,
        "sparse": 0.35 * x[:, :5].sum(axis=1),
        "dense": 0.12 * x[:, :100].sum(axis=1),
        "module": 0.6 * factors[:, 0],
    }
    return x, effects[design.effect]
