"""Simulated cohorts with a known truth."""

import numpy as np
import pandas as pd

import sigaudit as sa


def tables(seed=0, patients=120, genes=60, effect=0.0, missing=0.0):
    """Expression and a clinical table. The first five genes share a factor with this effect."""
    rng = np.random.default_rng(seed)
    ids = pd.Index([f"P{row:04d}" for row in range(patients)], name="id")
    factor = rng.standard_normal(patients)
    values = rng.standard_normal((patients, genes))
    values[:, :5] = 0.5 * values[:, :5] + factor[:, None]
    values[rng.random(values.shape) < missing] = np.nan
    age = rng.normal(60, 10, patients).round(1)
    stage = rng.integers(0, 3, patients)
    death = rng.exponential(20, patients) / np.exp(
        effect * factor + 0.03 * (age - 60) + 0.5 * stage
    )
    follow_up = rng.exponential(25, patients)
    clinical = {
        "time": np.minimum(death, follow_up).round(1),
        "event": (death <= follow_up).astype(int),
        "age": age,
        "stage": np.array(["I", "II", "III"])[stage],
        "set": np.where(np.arange(patients) % 3, "train", "test"),
    }
    names = [f"G{column}" for column in range(genes)]
    return pd.DataFrame(values.round(4), ids, names), pd.DataFrame(clinical, ids)


def as_cohort(expression, clinical, covariates=(), split=False):
    return sa.Cohort(
        expression=expression,
        time=clinical.time,
        event=clinical.event,
        clinical=clinical[list(covariates)] if covariates else None,
        split=clinical["set"] if split else None,
    )


def simulated(covariates=(), split=False, **design):
    return as_cohort(*tables(**design), covariates, split)


def write(folder, expression, clinical):
    """Two clean files, with genes in rows."""
    paths = folder / "expression.csv", folder / "clinical.csv"
    expression.T.rename_axis("gene").to_csv(paths[0])
    clinical.to_csv(paths[1])
    return paths


def random_survival(seed, columns=3):
    """A small data set whose size, ties and censoring vary with the seed."""
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(25, 70))
    time = rng.integers(0, rng.choice([3, 10, 1000]), rows).astype(float)
    event = rng.random(rows) < rng.uniform(0.5, 1.0)
    return rng.standard_normal((rows, columns)), time, event, rng
