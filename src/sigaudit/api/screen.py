"""Every gene's own association with the outcome."""

import pandas as pd

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.messages import InputError
from sigaudit.recipes.training import Training
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.genes import false_discovery_rates


def screen(cohort: Cohort, *, adjust: bool = False, ties: Ties = "efron") -> pd.DataFrame:
    """One exact Cox model for each gene, alone or with the cohort's clinical model.

    `coef` and `se` are per unit of expression; `z` is the score test, `p` its p-value and `q` the
    false discovery rate. An `unbounded` gene has a test but no coefficient. A gene that is flat or
    mostly missing has neither. With a split, only the training patients are used.
    """
    if adjust and not cohort.covariate_names:
        raise InputError("There are no covariates to adjust for.")
    cohort = cohort.training()
    cohort = cohort.complete_cases() if adjust else cohort.without_covariates()
    cohort.outcome.require_events(purpose="a screen")
    genes = Training(cohort, ties).screen(adjusted=adjust)
    z, fits = genes.z(), genes.fits()
    p = two_sided_p(z)
    columns = {"coef": fits.coef, "se": fits.se, "z": z, "p": p, "q": false_discovery_rates(p)}
    index = pd.Index(cohort.genes, name="gene")
    return pd.DataFrame({**columns, "unbounded": fits.unbounded}, index=index)
