"""A simulated cohort with a modest true signal, shaped like a small breast cancer study."""

import numpy as np
import pandas as pd


def simulated_tables(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Expression (patients × genes) and a clinical table. One module of 40 genes is prognostic."""
    patients, genes, module = 160, 3000, 40
    activity = rng.standard_normal(patients)
    expression = rng.standard_normal((patients, genes))
    expression[:, :module] += activity[:, None]
    age = np.rint(rng.normal(58, 11, patients))
    node_status = rng.integers(0, 3, patients)
    er_status = (rng.random(patients) < 0.7).astype(np.int64)
    log_hazard = 0.8 * activity + 0.02 * (age - 58) + 0.4 * node_status - 0.6 * er_status
    death = 120 * rng.exponential(size=patients) * np.exp(-log_hazard)
    follow_up = rng.uniform(24, 120, patients)

    ids = pd.Index([f"sim{row + 1:03d}" for row in range(patients)], name="patient")
    clinical = {
        "time": np.minimum(death, follow_up).round(1),
        "event": (death <= follow_up).astype(np.int64),
        "age": age,
        "node_status": node_status,
        "er_status": er_status,
    }
    names = [f"gene{column + 1:04d}" for column in range(genes)]
    return pd.DataFrame(expression.round(4), ids, names), pd.DataFrame(clinical, ids)
