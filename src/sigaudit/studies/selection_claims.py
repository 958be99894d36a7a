"""What the selection paper says, and how each statement is put to the test."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from sigaudit.audits.plan import Summary
from sigaudit.kernels.arrays import Floats
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.studies.claims import claim, falls, rises, series


def selection_claims(rows: list[Summary], truth: Summary, levels: Sequence[float]) -> list[Summary]:
    cells = pd.DataFrame(rows).astype({"level": float, "power": float})
    cells["drop"] = cells["mean_selected_estimate"] - cells["mean_selected_validation"]
    coef, marginal = (np.nan if truth[k] is None else truth[k] for k in ("coef", "marginal_coef"))
    cells["inflation"] = cells["mean_true_positive_estimate"] - cells["mean_true_positive_truth"]
    cells["not_real"] = 1 - cells["true_positives"] / cells["selected"]
    alike = cells[cells["n"] == cells["n_validation"]]
    top = {"top genes": alike[alike["level"].isna()]}
    by_fdr = {f"FDR {level:g}": alike[alike["level"] == level] for level in levels}
    sizes = ", ".join(f"{n:,}" for n in top["top genes"]["n"])

    def along(
        text: str,
        column: str,
        what: str,
        test: Callable[[Floats], object],
        among: dict[str, pd.DataFrame] = top,
    ) -> Summary:
        fewest = 1 + (test in (rises, falls))
        found = {
            name: series(part[column].to_numpy(), test, fewest) for name, part in among.items()
        }
        return claim(text, f"At {sizes} patients, {what}.", found)

    printed = Assumptions(shape=5, scale=2, follow_up=8).population().censored_share
    crossed = cells[cells["level"].isna() & (cells["n"] != cells["n_validation"])]
    claims = [
        claim(
            "A Weibull of shape 5 and scale 2, with censoring uniform up to 8, censors about 40%.",
            "The censored share is within 5 points of that.",
            {"as printed": series([printed], lambda v: abs(v[0] - 0.4) < 0.05, form=".0%")},
        ),
        along(
            f"The real genes' estimates centre on the simulated coefficient, {coef:.2f}.",
            *(
                "mean_real_estimate",
                f"their mean is within a tenth of it (the marginal one is {marginal:.2f})",
            ),
            lambda v: (np.abs(v - coef) <= coef / 10).all(),
        ),
        along(
            "The null genes' estimates narrow as patients are added.",
            *("null_sd", "their standard deviation falls", falls),
        ),
        along(
            "True positives are overestimated, less so as patients are added.",
            *("inflation", "their mean estimate less the marginal coefficient falls", falls),
        ),
        along(
            "In the two smallest studies, false positives look stronger than the real effect.",
            *(
                "mean_false_positive_estimate",
                f"the first two mean absolute estimates pass {coef:.2f}",
            ),
            lambda v: (v[:2] > coef).all(),
        ),
        along(
            "In the smallest study most selected genes are false.",
            *("not_real", "the first share that is not real is above a half"),
            lambda v: v[0] > 0.5,
        ),
        along(
            "Power grows as patients are added.",
            "power",
            "the share of real genes found rises",
            rises,
        ),
        along(
            "In the largest study the list is almost wholly true.",
            *("not_real", "the last share that is not real is below a tenth"),
            lambda v: v[-1] < 0.1,
        ),
        along(
            "Estimates fall on validation, less so as patients are added.",
            *("drop", "the mean fall, in the direction first seen, shrinks", falls),
        ),
        along(
            f"In the largest study the validation estimates reach {coef:.2f}.",
            *("mean_selected_validation", "the last mean is within a tenth of it"),
            lambda v: abs(v[-1] - coef) <= coef / 10,
        ),
        claim(
            "A large validation does not repair a small discovery; a large discovery is confirmed "
            "by a small validation.",
            "Small then large keeps under half of the mean estimate; large then small, over half.",
            {
                "top genes": series(
                    (
                        crossed["mean_selected_validation"] / crossed["mean_selected_estimate"]
                    ).to_numpy(),
                    lambda v: v[0] < 0.5 < v[1],
                    2,
                    ".0%",
                )
            },
        ),
        along(
            "Controlling the FDR does not remove the overestimation.",
            *("drop", "the mean fall on validation is above 0"),
            lambda v: (v > 0).all(),
            by_fdr,
        ),
        along(
            "Under FDR control small studies select few genes, and larger ones more.",
            *("selected", "the mean number selected rises", rises, by_fdr),
        ),
    ]
    # Without a real gene, the claims about their coefficient have no subject.
    return [
        one
        for one in claims
        if "nan" not in (one["claim"] + one["test"]).replace(".", " ").replace(")", " ").split()
    ]
