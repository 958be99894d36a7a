"""An audit's answer on fragility. Every C here is held out, and of the genes alone."""

from typing import Literal, TypeAlias

from sigaudit.results.base import Number, Part
from sigaudit.results.searches import Search, SplitScore

FragilityVerdict: TypeAlias = Literal["robust", "fragile", "no finding"]


class Checks(Part):
    """Which conditions of a robust finding were met. One that does not apply is null."""

    size: bool
    """The fresh splits keep half of the effect."""
    direction: bool
    """Enough fresh splits point the right way."""
    own_split: bool | None
    """The user's own test set does not contradict the finding."""
    swap: bool | None
    """The effect keeps its direction with training and test patients swapped."""
    settings: bool | None
    """Three quarters of the other settings keep half of the effect."""


class Finding(Part):
    """The significant result whose fragility is tested."""

    source: Literal["test set", "signal"]
    """Where it comes from."""
    c: Number
    """Its C."""
    power: Number
    """The share of test sides that would be significant if that C were true."""


class SplitScores(Part):
    """The recipe as given, rebuilt on each split."""

    training: int
    """The patients on each training side."""
    test: int
    """The patients on each test side."""
    own: bool
    """Whether the original split is the user's. If not, it is one more random split."""
    original: SplitScore
    """The original split."""
    swapped: SplitScore
    """The original split with its sides swapped."""
    fresh: tuple[SplitScore, ...]
    """Each fresh split."""
    median: Number
    """The median C of the fresh splits."""
    right_way: int
    """The fresh splits with a C above 0.5."""
    significant: int
    """The fresh splits that are significant."""
    no_model: int
    """The fresh splits on which no model was built."""
    rank: int | None
    """The rank of the user's split among them, where 1 is best."""


class Specification(Part):
    """One setting of the recipe, over the same fresh splits."""

    label: str
    """The setting in words."""
    choices: dict[str, str]
    """Each option that differs from the recipe as given, with its value."""
    median: Number
    """The median C."""
    low: Number
    """The 10th percentile of C."""
    high: Number
    """The 90th percentile of C."""
    significant: int
    """The splits that are significant."""
    no_model: int
    """The splits on which no model was built."""
    original_c: Number
    """C on the original split."""
    swapped_c: Number
    """C with its sides swapped."""


class ChoiceEffect(Part):
    """How much one option matters."""

    choice: str
    """The option."""
    range: Number
    """The range of median C that it alone makes, averaged over the other options."""


class GeneFrequency(Part):
    """How often one gene was chosen."""

    gene: str
    """Its name."""
    in_signature: bool
    """Whether the final signature has it."""
    chosen: float
    """The share of rebuilds that chose it."""
    chosen_or_stand_in: float
    """The share that chose it, or a gene that correlates closely with it."""


class Stability(Part):
    """Whether rebuilds choose the same genes."""

    rebuilds: int
    """The gene lists that are compared."""
    stand_in_correlation: float
    """The least absolute correlation of a stand-in."""
    nogueira: Number
    """Nogueira's index: 1 if the lists are all the same, and about 0 if they are random."""
    nogueira_shuffled: Number
    """The index with shuffled outcomes."""
    genes: tuple[GeneFrequency, ...]
    """Every gene that was ever chosen, the most frequent first."""


class GroupChanges(Part):
    """Whether rebuilds put held-out patients in the same risk group."""

    share: Number
    """How often two rebuilds disagree on a patient."""
    by_chance: Number
    """How often random groups would."""
    patients: int
    """The patients who were held out at least twice."""
    never_changed: int
    """Those who were always in the same group."""


class LearningPoint(Part):
    """The recipe rebuilt on training sets of one size."""

    patients: int
    """The size."""
    half: bool
    """Whether that is half of the cohort."""
    rebuilds: int
    """The models that were built."""
    c: Number
    """Their mean C in the other patients."""
    low: Number
    """The 10th percentile of C."""
    high: Number
    """The 90th percentile of C."""
    overlap: Number
    """The share of genes common to lists from separate patients; null beyond half the cohort."""
    overlap_with_stand_ins: Number
    """The same, counting stand-ins."""
    overlap_by_chance: Number
    """The same for random lists."""


class Fragility(Part):
    """Whether the finding would survive a small change."""

    verdict: FragilityVerdict
    """Whether the finding is robust or fragile, or there is none to test."""
    summary: str
    """The verdict in words."""
    withheld: bool
    """Whether no verdict could be given. `verdict` is then "no finding"."""
    checks: Checks | None
    """Which conditions were met; null with no finding."""
    right_way_needed: int | None
    """The fresh splits that must point the right way."""
    finding: Finding | None
    """The result that is tested."""
    splits: SplitScores
    """The recipe on other splits."""
    settings: tuple[Specification, ...]
    """The recipe as given, and then each other setting."""
    choices: tuple[ChoiceEffect, ...]
    """How far each option moves C, the largest first."""
    candidates: tuple[Search, ...]
    """For supergenes, each setting's search on the original split and on its swap."""
    stability: Stability | None
    """Whether the same genes are chosen; null if the recipe does not select genes."""
    group_changes: GroupChanges | None
    """Whether patients stay in their risk group; null if too few rebuilds gave groups."""
    learning_curve: tuple[LearningPoint, ...]
    """C and the overlap of gene lists, by the size of the training set."""
