"""The result of `screen`."""

from typing import Literal

from sigaudit.results.base import Number, Numbers, Part, Table
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.estimates import GlobalTests, Summarised
from sigaudit.results.record import Record


class ScreenAsked(Part):
    """What a screen was asked to do."""

    correction: str
    """How effects were corrected for selection: bayes or resampling."""
    ties: str
    """How tied times were handled: efron or breslow."""
    seed: int
    """The seed of all random numbers."""
    permutations: int
    """The shuffles for SAM, and the most for the global test."""


class TopEffects(Part):
    """The mean effect of the strongest genes."""

    genes: int
    """How many of the top 20 have a hazard ratio."""
    hazard_ratio: Number
    """The mean factor by which a standard deviation changes the hazard."""
    hazard_ratio_shrunk: Number
    """The same, corrected for selection."""


class ScreenCounts(Summarised):
    """How many genes stand out."""

    tested: int
    """The genes that could be tested."""
    nominal: int
    """Those with p ≤ 0.05."""
    discoveries: int
    """Those with q ≤ 0.05."""
    top: TopEffects
    """How inflated the strongest are."""


class SamDelta(Part):
    """One row of SAM's delta table."""

    delta: Number
    """The least gap between a called gene's score and its expected one."""
    called: int
    """The genes that are called."""
    low: Number
    """The cut-off for negative scores; null if none is called."""
    high: Number
    """The cut-off for positive scores; null if none is called."""
    false_median: Number
    """The median number of false calls over the shuffles."""
    false_p90: Number
    """Its 90th percentile."""
    false_mean: Number
    """Its mean."""
    fdr_median: Number
    """The false discovery rate from the median, which is SAM's usual one."""
    fdr_p90: Number
    """The rate from the 90th percentile."""
    fdr: Number
    """The rate from the mean, which gives the q-values."""


class SamSummary(Part):
    """Significance analysis of microarrays. It is never adjusted for covariates."""

    fudge_factor: Number
    """What is added to each gene's standard error."""
    null_share: Number
    """The estimated share of genes with no effect."""
    permutations: int
    """The shuffles that were used."""
    discoveries: int
    """The genes called at q ≤ 0.05."""
    deltas: tuple[SamDelta, ...]
    """The delta table."""


class ScreenedGenes(Table):
    """Every gene, the strongest first. One that cannot be tested has nulls."""

    gene: tuple[str, ...]
    """Its name."""
    coef: Numbers
    """Its log hazard ratio per unit of expression."""
    se: Numbers
    """The standard error of that."""
    z: Numbers
    """Its score test."""
    p: Numbers
    """The test's p-value, raised for a gene that is mostly one value."""
    q: Numbers
    """Benjamini and Hochberg's false discovery rate."""
    unbounded: tuple[bool, ...]
    """Whether it orders the events perfectly, and so has a test but no hazard ratio."""
    coef_shrunk: Numbers
    """`coef`, corrected for selection."""
    sd: Numbers
    """Its standard deviation."""
    hazard_ratio: Numbers
    """Its hazard ratio per standard deviation."""
    low: Numbers
    """The lower limit of the ordinary 95% interval."""
    high: Numbers
    """The upper limit of that interval."""
    hazard_ratio_shrunk: Numbers
    """`hazard_ratio`, corrected for selection."""
    replication: Numbers
    """Its chance of p ≤ 0.05, in the same direction, in a new study of this size."""
    sam_score: Numbers
    """Its SAM score."""
    sam_expected: Numbers
    """The score that chance gives at its rank."""
    sam_q: Numbers
    """Its q-value by SAM."""


class ScreenRecord(Record):
    """What a screen of every gene found."""

    kind: Literal["screen"]
    """The kind of result."""
    settings: ScreenAsked
    """The correction, the shuffles and the seed."""
    cohort: CohortSummary
    """The patients, and how they were read."""
    screen: ScreenCounts
    """How many genes stand out."""
    global_test: GlobalTests | None
    """The global test; null above 3,000 patients."""
    sam: SamSummary
    """What SAM found."""
    genes: ScreenedGenes
    """Every gene's own effect."""
