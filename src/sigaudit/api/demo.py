"""The demonstration cohort, as the two files that a user would bring."""

from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
import pandas as pd

from sigaudit.sampling.simulate import simulated_tables

COVARIATES = ("age", "node_status", "er_status")


@dataclass(frozen=True)
class Demo:
    description: str
    files: dict[str, str]


def demo_cohort() -> Demo:
    """SurvSet's gse4335 if SurvSet is installed, else a simulated cohort."""
    if find_spec("SurvSet") is None:
        expression, clinical = simulated_tables(np.random.default_rng(0))
        description = (
            "a SIMULATED cohort, because SurvSet is not installed. Install sigaudit with its "
            "'demo' extra to audit a real one."
        )
    else:
        expression, clinical = _gse4335()
        description = "the real breast cancer cohort GSE4335, as the SurvSet package gives it."
    files = {
        "expression.csv": expression.T.rename_axis("gene").to_csv(lineterminator="\n"),
        "clinical.csv": clinical.to_csv(lineterminator="\n"),
    }
    return Demo(description, files)


def _gse4335() -> tuple[pd.DataFrame, pd.DataFrame]:
    from SurvSet.data import SurvLoader

    table = SurvLoader().load_dataset("gse4335")["df"].set_index("pid").rename_axis("patient")
    genes = [name for name in table if name.startswith("num_HS_")]
    expression = table[genes].rename(columns=lambda name: name.removeprefix("num_HS_"))
    clinical = table[["time", "event", "num_age", "fac_node_status", "fac_er_status"]]
    return expression, clinical.set_axis(["time", "event", *COVARIATES], axis=1)
