"""How each statement of the selection paper is put to the test. The report has their words."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from sigaudit.kernels.arrays import Floats
from sigaudit.results.claim_grounds import CheckedClaim
from sigaudit.results.selection import SelectionCell
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.studies.claims import falls, rises, series, stated_censoring

# Without a real gene, these claims about the real genes' coefficient have no subject.
_ABOUT_THE_COEFFICIENT = ("estimates centre", "false positives look strong", "validation reaches")


def selection_claims(
    rows: Sequence[SelectionCell], real_coef: float | None, fdr_levels: Sequence[float]
) -> list[CheckedClaim]:
    coef = np.nan if real_coef is None else real_coef
    cells = pd.DataFrame([row.model_dump(exclude={"selector"}) for row in rows]).astype(float)
    cells["drop"] = cells["mean_selected_estimate"] - cells["mean_selected_validation"]
    cells["inflation"] = cells["mean_true_positive_estimate"] - cells["mean_true_positive_truth"]
    cells["not_real"] = 1 - cells["true_positives"] / cells["selected"]
    alike = cells[cells["n"] == cells["n_validation"]]
    top = {"top genes": alike[alike["level"].isna()]}
    by_fdr = {f"FDR {level:g}": alike[alike["level"] == level] for level in fdr_levels}
    sizes = tuple(int(patients) for patients in top["top genes"]["n"])

    def along(
        name: str,
        column: str,
        test: Callable[[Floats], object],
        among: dict[str, pd.DataFrame] = top,
    ) -> CheckedClaim:
        fewest = 2 if test in (rises, falls) else 1
        cases = {
            case: series(part[column].to_numpy(), test, fewest) for case, part in among.items()
        }
        return CheckedClaim(name, cases, sizes)

    def is_near(values: Floats) -> bool:
        return bool((np.abs(values - coef) <= coef / 10).all())

    crossed = cells[cells["level"].isna() & (cells["n"] != cells["n_validation"])]
    kept = (crossed["mean_selected_validation"] / crossed["mean_selected_estimate"]).to_numpy()
    claims = [
        stated_censoring(Assumptions(shape=5, scale=2, follow_up=8)),
        along("estimates centre", "mean_real_estimate", is_near),
        along("null estimates narrow", "null_sd", falls),
        along("inflation falls", "inflation", falls),
        along(
            "false positives look strong",
            "mean_false_positive_estimate",
            lambda v: (v[:2] > coef).all(),
        ),
        along("smallest mostly false", "not_real", lambda v: v[0] > 0.5),
        along("power grows", "power", rises),
        along("largest almost true", "not_real", lambda v: v[-1] < 0.1),
        along("drop shrinks", "drop", falls),
        along("validation reaches", "mean_selected_validation", lambda v: is_near(v[-1:])),
        CheckedClaim(
            "discovery must be large", {"top genes": series(kept, lambda v: v[0] < 0.5 < v[1], 2)}
        ),
        along("FDR leaves inflation", "drop", lambda v: (v > 0).all(), by_fdr),
        along("FDR list grows", "selected", rises, by_fdr),
    ]
    if real_coef is None:
        return [claim for claim in claims if claim.name not in _ABOUT_THE_COEFFICIENT]
    return claims
