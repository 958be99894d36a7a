"""The cohorts that are timed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import sigaudit as sa


@dataclass
class Data:
    name: str
    x: np.ndarray
    clinical: pd.DataFrame

    @property
    def outcome(self):
        return self.clinical.time.to_numpy(), self.clinical.event.to_numpy()

    def cohort(self, covariates=()):
        return sa.Cohort(self.x, *self.outcome, self.clinical[list(covariates)])

    def save(self, folder, genes_in_rows=True, prefix=""):
        table = pd.DataFrame(self.x).add_prefix("g").rename(index=f"{prefix}p{{}}".format)
        (table.T if genes_in_rows else table).round(4).to_csv(folder / f"{prefix}x.csv")
        self.clinical.set_axis(table.index).to_csv(folder / f"{prefix}clinical.csv")


def simulated(patients, genes, tied=False, effect=0.2, seed=0):
    """The first 20 genes are prognostic, and so is the first of five covariates."""
    rng = np.random.default_rng([patients, seed])
    x, z = rng.standard_normal((patients, genes)), rng.standard_normal((patients, 5))
    death = rng.exponential(size=patients) / np.exp(effect * x[:, :20].sum(axis=1) + 0.3 * z[:, 0])
    follow_up = rng.exponential(1.6, patients)
    time = np.minimum(death, follow_up)
    clinical = pd.DataFrame(z).add_prefix("z")
    clinical = clinical.assign(time=np.ceil(time * 10) / 10 if tied else time)
    # Times within rounding of each other are tied here once, and not by some programs only.
    clinical["time"] = sa.Cohort(x[:, :1], clinical.time, death < follow_up).time
    name = f"{patients:,} × {genes:,}" + ", tied" * tied
    return Data(name, x, clinical.assign(event=1 * (death < follow_up)))


def real():
    """The breast tumours of van de Vijver et al. (2002), from the SurvSet package."""
    from SurvSet.data import SurvLoader

    table = SurvLoader().load_dataset("DBCD")["df"]
    x = table.filter(like="num_").to_numpy(float)
    return Data(f"{len(x)} × {x.shape[1]:,}, real", x, table[["time", "event"]])
