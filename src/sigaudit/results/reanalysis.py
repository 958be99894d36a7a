"""The result of `reproduce fragility`."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Tag

from sigaudit.results.base import Number, Numbers, Part, full_if_it_has
from sigaudit.results.claims import Claim
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.population import Assumed
from sigaudit.results.record import Record, RunSettings
from sigaudit.results.searches import Search, SplitScore

# The places in a case's `searches`.
AS_GIVEN, SWAPPED, LARGER, LARGER_SWAPPED, MAXIMAL_SWAPPED = range(5)


class _SimulatedCohorts(Assumed):
    patients: int
    """The patients in each simulated cohort."""


class SimulatedReanalysisAsked(RunSettings, _SimulatedCohorts):
    """What the re-analysis was asked to do, when it simulates its cohorts."""


ReanalysisSettings: TypeAlias = Annotated[
    Annotated[SimulatedReanalysisAsked, Tag("full")] | Annotated[RunSettings, Tag("brief")],
    full_if_it_has("genes", "effect"),
]


class ScoredSearch(Search):
    """One search for supergenes, and how its model did."""

    frozen: SplitScore
    """The chosen model on the test side, with its weights frozen."""


class Resplit(Part):
    """One new random split."""

    frozen: SplitScore
    """The original model, which has seen some of these test patients."""
    rebuilt: SplitScore
    """A model rebuilt on this training side."""


class SamPlot(Part):
    """SAM on all the patients. The middle of the plot is thinned."""

    discoveries: int
    """The genes called at q ≤ 0.05."""
    least_q: Number
    """The least q-value of any gene."""
    expected: Numbers
    """Each plotted gene's expected score."""
    observed: Numbers
    """Its observed score."""
    q: Numbers
    """Its q-value."""


class Case(Part):
    """The re-analysis of one cohort."""

    name: str
    """The cohort's short name, which its figures carry."""
    patients: int
    """Its patients."""
    events: int
    """Their events."""
    genes: int
    """Its genes."""
    test_patients: int
    """The patients on the test side."""
    recipe: str
    """The label of the recipe."""
    searches: tuple[ScoredSearch, ...]
    """As given, then swapped; larger clusters, then swapped; maximal clusters, swapped."""
    resplits: tuple[Resplit, ...]
    """New random splits, with the model frozen and rebuilt."""
    superpc: SplitScore
    """Supervised principal components on the original split."""
    sam: SamPlot
    """What SAM found."""
    title: str
    """The cohort in words."""


class ReanalysisRecord(Record):
    """What the re-analysis of supergenes found."""

    kind: Literal["reanalysis"]
    """The kind of result."""
    settings: ReanalysisSettings
    """The effort, the seed and, without a cohort of the user's, the assumptions."""
    cohort: CohortSummary | None
    """The user's cohort, if one was given."""
    skipped: str | None
    """Why the real cohort was skipped, if it was."""
    claims: tuple[Claim, ...]
    """The paper's claims."""
    cases: tuple[Case, ...]
    """Each cohort that was analysed."""
