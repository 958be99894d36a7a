"""A screen of every gene, with the evidence that the list as a whole is more than chance."""

import numpy as np

from sigaudit.audits.gene_effects import gene_effects
from sigaudit.audits.plan import Summary
from sigaudit.audits.whole_profile import global_tests, sam
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.messages import InputError, counted
from sigaudit.options.screen import Correction
from sigaudit.runner.runner import Runner
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.permutation import ALPHA

_TOP = 20


def screen_genes(
    cohort: Cohort, ties: Ties, correction: Correction, permutations: int, runner: Runner
) -> Summary:
    table = gene_effects(cohort, ties, correction, runner)
    tested = int(table["z"].notna().sum())
    if tested == 0:
        raise InputError(
            "No gene can be tested: each is flat, mostly missing, or implied by the covariates."
        )
    survey = survey_genes(cohort.within_groups()[0].patients)
    scorer, found = sam(survey, cohort.outcome, permutations, runner)
    for name, values in (("score", found.observed), ("expected", found.expected), ("q", found.q)):
        column = np.full(len(table), np.nan)
        column[scorer.genes] = values
        table[f"sam_{name}"] = column
    table = table.iloc[np.lexsort((-table["z"].abs(), table["p"]))].reset_index()

    top = table[:_TOP].dropna(subset="coef")
    naive, corrected = (
        float(np.exp(np.abs(top[name] * top["sd"]).mean())) for name in ("coef", "coef_shrunk")
    )
    nominal, discoveries = (int((table[name] <= ALPHA).sum()) for name in ("p", "q"))
    deltas = found.table | {"called": found.table["called"].astype(int)}
    return {
        "screen": {
            "summary": (
                f"Of {counted(tested, 'gene')} tested, {nominal:,} reached p ≤ 0.05, where chance "
                f"gives about {ALPHA * tested:,.0f}. At a false discovery rate of 5%, the list has "
                f"{counted(discoveries, 'gene')}."
            ),
            "tested": tested,
            "nominal": nominal,
            "discoveries": discoveries,
            "top": {"genes": len(top), "hazard_ratio": naive, "hazard_ratio_shrunk": corrected},
        },
        "global_test": global_tests(cohort, permutations, runner),
        "sam": {
            "fudge_factor": scorer.fudge,
            "null_share": found.null_share,
            "permutations": permutations,
            "discoveries": np.count_nonzero(found.q <= ALPHA),
            "deltas": [
                dict(zip(deltas, row, strict=True)) for row in zip(*deltas.values(), strict=True)
            ],
        },
        "genes": {name: column.to_numpy() for name, column in table.items()},
    }
