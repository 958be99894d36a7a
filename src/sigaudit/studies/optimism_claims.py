"""What the optimism paper says, and how each statement is put to the test."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from sigaudit.audits.plan import Summary
from sigaudit.kernels.arrays import Floats
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.studies.claims import claim, falls, rises, series

_FACTORS = {"n": "patients", "p": "genes", "p1": "real genes"}


def optimism_claims(cells: pd.DataFrame, shown: tuple[int, ...]) -> list[Summary]:
    selectors = list(cells["selector"].unique())
    descents = [name for name in selectors if name != "top-genes"]
    cells = cells.assign(
        gap=cells["delta_train_test_genes"] - cells["delta_train_test_clinical"],
        size=cells["delta_train_population_genes"].abs(),
    )

    def line(selector: str, factor: str) -> pd.DataFrame:
        rows = cells["selector"] == selector
        for name, value in zip(_FACTORS, shown, strict=True):
            rows &= (cells[name] == value) | (name == factor)
        return cells[rows]

    def along(
        text: str,
        factor: str,
        column: str,
        what: str,
        test: Callable[[Floats], object],
        among: list[str] = selectors,
        keep: slice = slice(None),
    ) -> Summary:
        places = ", ".join(f"{value:,}" for value in line(selectors[0], factor)[factor][keep])
        fewest, form = (
            1 + (test in (rises, falls) or "as patients are added" in text),
            "g" if column in ("selected", "true_positives") else ".2f",
        )
        found = {
            s: series(line(s, factor)[column].to_numpy()[keep], test, fewest, form) for s in among
        }
        if "clinical" in text and cells["rho2_population_clinical"].isna().all():
            found = dict.fromkeys(found, ("no covariates", None))
        return claim(
            text, f"At {places or 'no further'} {_FACTORS[factor]}, the median {what}.", found
        )

    printed = Assumptions(real_genes=10, covariates=(0.5, 0.4), shape=5, scale=2, follow_up=8)
    censored = {
        label: series(
            [assumed.population().censored_share], lambda v: abs(v[0] - 0.4) < 0.05, form=".0%"
        )
        for label, assumed in (("as printed", printed),)
    }
    optimism = "delta_train_test_genes"
    largest = {s: line(s, "n")[optimism].iloc[-1] for s in selectors}
    return [
        claim(
            "A Weibull of shape 5 and scale 2, with censoring uniform up to 8, censors about 40%.",
            "The censored share is within 5 points of that.",
            censored,
        ),
        along(
            "Cross-validated descent selects 20 to 40 genes.",
            *("n", "selected", "number selected is in that range"),
            lambda v: ((v >= 20) & (v <= 40)).all(),
            [name for name in descents if name == "tgd"],
        ),
        along(
            "It selects more genes as patients are added.",
            *("n", "selected", "number selected rises"),
            rises,
            [name for name in descents if name == "tgd"],
        ),
        along(
            "The genes' predictive power is overestimated.",
            *("n", optimism, "training less test ρ² of the genes is above 0"),
            lambda v: (v > 0).all(),
        ),
        along(
            "That of the clinical variables is the same in training and test sets, at any size.",
            *("n", "delta_train_test_clinical", "training less test ρ² is within 0.05 of 0"),
            lambda v: (np.abs(v) <= 0.05).all(),
        ),
        along(
            "Genes have more optimism than clinical variables.",
            *("n", "gap", "difference for the genes, less the clinical one, is above 0"),
            lambda v: (v > 0).all(),
        ),
        along(
            "The genes' optimism falls as patients are added.",
            *("n", optimism, "training less test ρ² falls at every step"),
            falls,
        ),
        claim(
            "Even in the largest study, descent has more optimism than the top genes.",
            "Its median training less test ρ² is above theirs.",
            {
                name: series([largest[name], largest.get("top-genes", np.nan)], falls, 2)
                for name in descents
            },
        ),
        along(
            "The clinical variables' predictive power is underestimated.",
            *("n", "delta_train_population_clinical", "relative error of training ρ² is below 0"),
            lambda v: (v < 0).all(),
        ),
        along(
            "It is underestimated more when there are more real genes to miss.",
            *("p1", "delta_train_population_clinical", "relative error of training ρ² falls"),
            falls,
        ),
        along(
            "The genes' training ρ² nears the population's as patients are added.",
            *("n", "size", "relative error shrinks at every step"),
            falls,
        ),
        along(
            "Beyond the smallest study, the genes' test ρ² falls short of the population's.",
            *("n", "delta_test_population_genes", "relative error is below 0"),
            lambda v: (v < 0).all(),
            keep=slice(1, None),
        ),
        along(
            "The smallest studies select no real gene.",
            *("n", "true_positives", "number of true positives is 0"),
            lambda v: (v == 0).all(),
            keep=slice(2),
        ),
        along(
            "Training ρ² of all selected genes stays of one order as patients are added ...",
            *("n", "rho2_train_genes", "values are within a factor of 3"),
            lambda v: v.max() <= 3 * v.min(),
        ),
        along(
            "... while the part due to true positives grows.",
            *("n", "rho2_train_true_positives", "training ρ² of the true positives rises"),
            rises,
        ),
        along(
            "In test sets, ρ² of all selected genes grows as that of the true positives does.",
            *("n", "rho2_test_genes", "test ρ² rises, once past the smallest study"),
            rises,
            keep=slice(1, None),
        ),
        along(
            "Optimism grows with the number of genes searched.",
            *("p", optimism, "training less test ρ² rises at every step"),
            rises,
        ),
        along(
            "Optimism grows as real genes get fewer.",
            *("p1", optimism, "training less test ρ² falls at every step"),
            falls,
        ),
    ]
