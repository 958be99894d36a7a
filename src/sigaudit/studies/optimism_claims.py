"""How each statement of the optimism paper is put to the test. The report has their words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sigaudit.kernels.arrays import Floats
from sigaudit.results.claim_grounds import CaseEvidence, CheckedClaim
from sigaudit.results.optimism import GridPoint
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.studies.claims import falls, rises, series, stated_censoring

_OPTIMISM = "delta_train_test_genes"


@dataclass(frozen=True)
class _Along:
    """A test of one column's medians as one factor of the grid varies."""

    name: str
    factor: str
    column: str
    test: Callable[[Floats], object]
    fewest: int = 1  # A trend needs two levels.
    first: int = 0  # The levels from `first` up to `stop` are tested.
    stop: int | None = None
    only: str | None = None  # the one selector that the claim is about
    needs_covariates: bool = False


def _positive(values: Floats) -> bool:
    return bool((values > 0).all())


def _negative(values: Floats) -> bool:
    return bool((values < 0).all())


_BEFORE_DESCENT = (
    _Along("descent's count", "n", "selected", lambda v: ((v >= 20) & (v <= 40)).all(), only="tgd"),
    _Along("descent's count rises", "n", "selected", rises, fewest=2, only="tgd"),
    _Along("genes overrated", "n", _OPTIMISM, _positive),
    _Along(
        "no clinical optimism",
        "n",
        "delta_train_test_clinical",
        lambda v: (np.abs(v) <= 0.05).all(),
        needs_covariates=True,
    ),
    _Along("genes more optimistic", "n", "excess_optimism", _positive, needs_covariates=True),
    _Along("optimism falls", "n", _OPTIMISM, falls, fewest=2),
)
_AFTER_DESCENT = (
    _Along(
        "clinical underrated",
        "n",
        "delta_train_population_clinical",
        _negative,
        needs_covariates=True,
    ),
    _Along("more so with real genes", "p1", "delta_train_population_clinical", falls, fewest=2),
    _Along("training nears truth", "n", "absolute_error", falls, fewest=2),
    _Along("test below truth", "n", "delta_test_population_genes", _negative, first=1),
    _Along("no true positives", "n", "true_positives", lambda v: (v == 0).all(), stop=2),
    _Along("training steady", "n", "rho2_train_genes", lambda v: v.max() <= 3 * v.min(), fewest=2),
    _Along("true part grows", "n", "rho2_train_true_positives", rises, fewest=2),
    _Along("test grows", "n", "rho2_test_genes", rises, fewest=2, first=1),
    _Along("optimism with genes", "p", _OPTIMISM, rises, fewest=2),
    _Along("optimism with real genes", "p1", _OPTIMISM, falls, fewest=2),
)


def optimism_claims(cells: pd.DataFrame, shown: GridPoint) -> list[CheckedClaim]:
    selectors = list(cells["selector"].unique())
    has_covariates = cells["rho2_population_clinical"].notna().any()
    cells = cells.assign(
        excess_optimism=cells[_OPTIMISM] - cells["delta_train_test_clinical"],
        absolute_error=cells["delta_train_population_genes"].abs(),
    )

    def line(selector: str, factor: str) -> pd.DataFrame:
        """The cells that differ from the one shown in this factor only."""
        rows = cells["selector"] == selector
        for name, value in shown:
            rows &= (cells[name] == value) | (name == factor)
        return cells[rows]

    def check(claim: _Along) -> CheckedClaim:
        tested = slice(claim.first, claim.stop)
        levels = tuple(line(selectors[0], claim.factor)[claim.factor].tolist()[tested])
        among = [name for name in selectors if claim.only in (None, name)]
        if claim.needs_covariates and not has_covariates:
            untested = dict.fromkeys(among, CaseEvidence(None))
            return CheckedClaim(claim.name, untested, levels, lacks_covariates=True)
        values = {name: line(name, claim.factor)[claim.column].to_numpy() for name in among}
        cases = {name: series(values[name][tested], claim.test, claim.fewest) for name in among}
        return CheckedClaim(claim.name, cases, levels)

    in_largest = {name: line(name, "n")[_OPTIMISM].iloc[-1] for name in selectors}
    of_top_genes = in_largest.pop("top-genes", np.nan)
    descents = {name: series([value, of_top_genes], falls, 2) for name, value in in_largest.items()}
    printed = Assumptions(real_genes=10, covariates=(0.5, 0.4), shape=5, scale=2, follow_up=8)
    return [
        stated_censoring(printed),
        *map(check, _BEFORE_DESCENT),
        CheckedClaim("descent more optimistic", descents),
        *map(check, _AFTER_DESCENT),
    ]
