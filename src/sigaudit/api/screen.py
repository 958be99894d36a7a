"""Every gene's own association with the outcome."""

from typing import Any

import pandas as pd

from sigaudit.api.plans import analysed
from sigaudit.api.record import cohort_summary, header
from sigaudit.api.result_kinds import ScreenResult
from sigaudit.api.running import running
from sigaudit.audits.gene_effects import gene_effects
from sigaudit.audits.screen import screen_genes
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError
from sigaudit.options.keywords import takes
from sigaudit.options.run import RunOptions
from sigaudit.options.screen import GeneTestOptions, ScreenOptions
from sigaudit.report.screen.sentences import worded_counts
from sigaudit.results.screen import ScreenAsked, ScreenRecord


@takes(GeneTestOptions, RunOptions)
def screen(cohort: Cohort, *, adjust: bool = False, **options: Any) -> pd.DataFrame:
    """One exact Cox model for each gene, alone or with the cohort's clinical model.

    Parameters
    ----------
    cohort
        The patients. With a split, only the training patients are used.
    adjust
        Test each gene given the covariates.

    Returns
    -------
    DataFrame
        A row for each gene. `coef`, `se` and `coef_shrunk` are per unit of expression, and the
        hazard ratios per standard deviation. The shrunk values are corrected for selection. `z` is
        the score test, `p` its p-value and `q` the false discovery rate. An `unbounded` gene has a
        test but no coefficient. A gene that is flat or mostly missing has neither.

    Examples
    --------
    >>> simulated = sa.simulate(200, genes=30, real_genes=1, effect=1)
    >>> sa.screen(simulated.cohort).p.idxmin() == simulated.genes.coef.idxmax()
    True
    """
    run = RunOptions.taken_from(options)
    settings = GeneTestOptions.checked(options, "Bad screen setting")
    if adjust and not cohort.covariate_names:
        raise InputError("There are no covariates to adjust for.")
    training = analysed(cohort if adjust else cohort.without_covariates()).training()
    training.outcome.require_events(purpose="a screen")
    with running(run, settings.seed, depends_on=["genes", settings, training]) as runner:
        return gene_effects(training, settings.ties, settings.correction, runner)


@takes(ScreenOptions, RunOptions)
def screen_report(cohort: Cohort, **options: Any) -> ScreenResult:
    """`screen`, adjusted for any covariates, with SAM, the global test and a report.

    Parameters
    ----------
    cohort
        The patients. With a split, only the training patients are used.

    Returns
    -------
    ScreenResult
        `genes` is its table, strongest first.

    Examples
    --------
    >>> result = sa.screen_report(sa.simulate(80, genes=30).cohort, permutations=19)
    >>> result.genes.p.is_monotonic_increasing
    True
    """
    run = RunOptions.taken_from(options)
    settings, cohort = ScreenOptions.checked(options, "Bad screen setting"), analysed(cohort)
    training = cohort.training()
    training.outcome.require_events(2, "a screen")
    ties, correction = settings.ties, settings.correction
    with running(run, settings.seed, depends_on=["screen", settings, cohort]) as runner:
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
