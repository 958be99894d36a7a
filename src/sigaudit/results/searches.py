"""A model scored on the other side of a split, and every candidate that its search tried."""

from sigaudit.results.base import Number, Numbers, Part


class SplitScore(Part):
    """A model built on one side of a split, and scored on the other."""

    c: Number
    """Its C; 0.5 if no model was built."""
    z: Number
    """The Wald statistic of its score."""
    p: Number
    """The two-sided p-value of that."""
    significant: bool
    """Whether p is 0.05 or less, in the right direction."""
    built: bool
    """False if the rebuild kept no gene, or failed."""
    genes: int | None
    """The number of its genes, where that is known."""


class ChosenCandidate(Part):
    """A candidate that the search chose."""

    training_p: Number
    """Its p-value on the training side."""
    test_p: Number
    """Its p-value when fitted again on the test side."""


class ShuffledCount(Part):
    """The number of significant candidates when the test outcomes are shuffled."""

    low: Number
    """The 5th percentile."""
    median: Number
    """The median."""
    high: Number
    """The 95th percentile."""


class Candidates(Part):
    """All the candidates of one kind: pairs of clusters, or single ones."""

    count: int
    """How many were tried."""
    training_p: Numbers | None
    """Each one's p-value on the training side. An audit keeps them for the given recipe only."""
    test_p: Numbers | None
    """Each one's p-value on the test side, kept likewise."""
    chosen: tuple[ChosenCandidate, ...]
    """Those that the search chose."""
    significant: int
    """How many have a test p under 0.05."""
    expected: float
    """How many chance would give: 5% of them."""
    shuffled: ShuffledCount
    """How many shuffled outcomes gave."""
    p: float
    """The permutation p-value of the significant count."""


class SearchOutcome(Part):
    """What one search for supergenes tried."""

    genes_screened_in: int | None
    """The genes that passed the filter."""
    clusters: int
    """The clusters that they formed."""
    pairs: Candidates
    """The pairs of clusters."""
    singles: Candidates
    """The single clusters."""

    def by_kind(self) -> dict[str, Candidates]:
        return {"pairs": self.pairs, "singles": self.singles}


class _Variant(Part):
    label: str
    """The variant of the recipe."""
    swapped: bool
    """Whether the training and test patients were swapped."""


class Search(SearchOutcome, _Variant):
    """The search of one variant of the recipe, on one split."""
