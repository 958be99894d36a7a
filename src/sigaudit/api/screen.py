"""Every gene's own association with the outcome."""

from collections.abc import Callable
from typing import Annotated

import pandas as pd
from pydantic import Field

from sigaudit.api.plans import analysed
from sigaudit.api.record import cohort_summary, header
from sigaudit.api.result_kinds import ScreenResult
from sigaudit.api.settings import Seed
from sigaudit.audits.gene_effects import Correction, gene_effects
from sigaudit.audits.screen import screen_genes
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.messages import InputError
from sigaudit.report.screen.sentences import worded_counts
from sigaudit.results.screen import ScreenAsked, ScreenRecord
from sigaudit.runner.runner import Progress, Runner, single_threaded
from sigaudit.storage import Settings, validated


class ScreenSettings(Settings):
    correction: Correction
    ties: Ties
    seed: Seed
    permutations: Annotated[int, Field(ge=19, le=100_000)] = 999


def screen(
    cohort: Cohort,
    *,
    adjust: bool = False,
    ties: Ties = "efron",
    correction: Correction = "bayes",
    seed: int = 0,
    jobs: int | None = None,
) -> pd.DataFrame:
    """One exact Cox model for each gene, alone or with the cohort's clinical model.

    `coef`, `se` and `coef_shrunk` are per unit of expression, and the hazard ratios per standard
    deviation. The shrunk values are corrected for selection, by empirical Bayes or by "resampling"
    patients. `z` is the score test, `p` its p-value and `q` the false discovery rate. An
    `unbounded` gene has a test but no coefficient. A gene that is flat or mostly missing has
    neither. With a split, only the training patients are used.
    """
    given = {"correction": correction, "ties": ties, "seed": seed}
    validated(ScreenSettings, given, "Bad screen setting")
    if adjust and not cohort.covariate_names:
        raise InputError("There are no covariates to adjust for.")
    training = analysed(cohort if adjust else cohort.without_covariates()).training()
    training.outcome.require_events(purpose="a screen")
    return gene_effects(training, ties, correction, Runner(seed, jobs))


def screen_report(
    cohort: Cohort,
    *,
    ties: Ties = "efron",
    correction: Correction = "bayes",
    permutations: int = 999,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> ScreenResult:
    """`screen`, adjusted for any covariates, with SAM, the global test and a report."""
    given = {"correction": correction, "ties": ties, "seed": seed, "permutations": permutations}
    settings = validated(ScreenSettings, given, "Bad screen setting")
    cohort, runner = analysed(cohort), Runner(settings.seed, jobs, progress)
    training = cohort.training()
    training.outcome.require_events(2, "a screen")
    with single_threaded():
        screened = screen_genes(training, ties, correction, settings.permutations, runner)
    record = ScreenRecord(
        **header(runner),
        kind="screen",
        settings=ScreenAsked(**settings.model_dump()),
        cohort=cohort_summary(cohort),
        screen=worded_counts(screened.counts),
        global_test=screened.global_test,
        sam=screened.sam,
        genes=screened.genes,
    )
    return ScreenResult(record)
