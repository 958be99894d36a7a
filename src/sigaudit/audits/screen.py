"""A screen of every gene, with the evidence that the list as a whole is more than chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sigaudit.audits.gene_effects import gene_effects
from sigaudit.audits.whole_profile import global_tests, sam
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.messages import InputError
from sigaudit.options.screen import Correction
from sigaudit.results.estimates import UNWORDED, GlobalTests
from sigaudit.results.screen import SamDelta, SamSummary, ScreenCounts, ScreenedGenes, TopEffects
from sigaudit.runner.runner import Runner
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.permutation import ALPHA

_TOP = 20


@dataclass(frozen=True)
class Screened:
    counts: ScreenCounts
    global_test: GlobalTests | None
    sam: SamSummary
    genes: ScreenedGenes


def screen_genes(
    cohort: Cohort, ties: Ties, correction: Correction, permutations: int, runner: Runner
) -> Screened:
    table = gene_effects(cohort, ties, correction, runner)
    tested = int(table["z"].notna().sum())
    if tested == 0:
        raise InputError(
            "No gene can be tested: each is flat, mostly missing, or implied by the covariates."
        )
    survey = survey_genes(cohort.within_groups()[0].patients)
    scorer, by_sam = sam(survey, cohort.outcome, permutations, runner)
    for name, values in (
        ("score", by_sam.observed),
        ("expected", by_sam.expected),
        ("q", by_sam.q),
    ):
        column = np.full(len(table), np.nan)
        column[scorer.genes] = values
        table[f"sam_{name}"] = column
    table = table.iloc[np.lexsort((-table["z"].abs(), table["p"]))].reset_index()

    top = table[:_TOP].dropna(subset="coef")
    naive, corrected = (
        float(np.exp(np.abs(top[name] * top["sd"]).mean())) for name in ("coef", "coef_shrunk")
    )
    nominal, discoveries = (int((table[name] <= ALPHA).sum()) for name in ("p", "q"))
    counts = ScreenCounts(
        summary=UNWORDED,
        tested=tested,
        nominal=nominal,
        discoveries=discoveries,
        top=TopEffects(genes=len(top), hazard_ratio=naive, hazard_ratio_shrunk=corrected),
    )
    deltas = pd.DataFrame(by_sam.table).to_dict("records")
    sam_summary = SamSummary(
        fudge_factor=scorer.fudge,
        null_share=by_sam.null_share,
        permutations=permutations,
        discoveries=int(np.count_nonzero(by_sam.q <= ALPHA)),
        deltas=tuple(map(SamDelta.model_validate, deltas)),
    )
    whole_profile = global_tests(cohort, permutations, runner)
    return Screened(counts, whole_profile, sam_summary, ScreenedGenes.model_validate(dict(table)))
