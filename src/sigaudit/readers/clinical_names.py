"""Names and values that mark a column as clinical, and so as no gene."""

import re

import numpy as np

from sigaudit.cohort.provenance import Note
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, examples, mention

_ENDPOINTS = "os|dfs|pfs|rfs|dss|dfi|pfi|dmfs|drfs|lrfs|mfs|bcss|tdm"
_MEASURES = "time|event|status|days|months?|years"
# Whole words only, so that OS9, TIMELESS and AGER stay genes. So does EFS, which is one.
CLINICAL = re.compile(
    rf"(?<![a-z0-9-])({_ENDPOINTS}|{_MEASURES}|ttp|fustat|surv(ival)?|dea(d|th)|censor(ed)?|"
    r"follow(up)?|relapse|recurrence|metastasis|progression|day|year|date|age|sex|gender|stage|grade|"
    r"size|nodes?|risk|group|batch|site|split|id|patient|sample|treatment)(?![a-z0-9-])|"
    rf"({_MEASURES}|score)$",
    re.I,
)
_OUTCOME = re.compile(
    rf"({_ENDPOINTS}|efs|fu|surv|survival|relapse|death|vital)?[ ._-]?({_MEASURES})", re.I
)
_PROBED, _IN_STEP = 40, 10


def refuse_endpoints(matrix: Floats, genes: list[str], time: Floats, log: list[Note]) -> None:
    """Another endpoint shows by its name, or by being the time itself in many patients."""
    suspects = [gene for gene in genes if len(gene) < 20 and CLINICAL.search(gene)]
    leaks = [gene for gene in suspects if _OUTCOME.fullmatch(gene)]
    # Times that are well apart, so that only a copy, in whatever unit, keeps one ratio to them.
    positive = np.flatnonzero(time > 0)
    apart = positive[np.unique(np.rint(np.log(time[positive]) / 0.04), return_index=True)[1]]
    if len(apart) >= 2 * _IN_STEP:
        rows = apart[-_PROBED:]
        ratios = np.sort(matrix[rows] / time[rows, None], axis=0)
        low, high = ratios[: 1 - _IN_STEP], ratios[_IN_STEP - 1 :]
        leaks += [genes[k] for k in np.flatnonzero(((low > 0) & (high < 1.01 * low)).any(axis=0))]
    if leaks:
        raise InputError(
            f"Among the genes, {examples(dict.fromkeys(leaks))} looks like an outcome, which as a "
            "predictor is a leak. Remove it, or say where the genes are with "
            f"{mention('first_gene')} and {mention('last_gene')}."
        )
    if suspects:
        log.append(Note("genes", f"Took {examples(suspects)} as genes, though they look clinical."))
