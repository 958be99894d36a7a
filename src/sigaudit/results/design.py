"""The result of `design`."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Tag

from sigaudit.results.base import Number, Part, full_if_it_has
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.estimates import Summarised
from sigaudit.results.population import Assumed, Truth
from sigaudit.results.record import Record, RunSettings


class _Aims(Part):
    patients: tuple[int, ...]
    """The sizes that were asked for."""
    target: dict[str, float]
    """The value that each named measure should reach."""
    assurance: float
    """The share of studies that should reach it."""
    total: int | None
    """The patients to divide between discovery and validation."""
    fdr: float
    """The false discovery rate at which genes are called."""
    top: int
    """The length of the list of top genes."""
    smallest_effect: float
    """With a pilot, the least marginal coefficient of a real gene."""
    sets: int
    """The studies simulated at each size."""
    recipe: str
    """The label of the recipe."""


class DesignAsked(RunSettings, _Aims):
    """What a study plan was asked to do."""


class AssumedDesignAsked(DesignAsked, Assumed):
    """The same without a pilot, when assumptions describe the population."""


DesignSettings: TypeAlias = Annotated[
    Annotated[AssumedDesignAsked, Tag("full")] | Annotated[DesignAsked, Tag("brief")],
    full_if_it_has("genes", "effect"),
]


class Target(Summarised):
    """The size that reaches the target."""

    patients: int
    """The patients to plan for."""
    events: int
    """The events to expect among them."""
    reached: float
    """The share of simulated studies of that size that reached it."""
    studies: int
    """The number of those studies."""
    medians: dict[str, Number]
    """Their median of each measure in the target."""


class Division(Part):
    """One way to divide the patients. The values are means over simulated studies."""

    discovery: int
    """The patients for discovery."""
    validation: int
    """The patients for validation."""
    c: Number
    """The signature's true C."""
    confirmed: Number
    """The chance that the validation is significant, by formula."""
    confirmed_simulated: Number
    """The same by simulation."""
    c_margin: Number
    """The half-width of the validation's 95% interval for C."""


class BestDivision(Division, Summarised):
    """The division that is advised."""

    divisions: tuple[Division, ...]
    """Every division that was tried."""


class StudySize(Part):
    """What a study of one size would find. The values are means over simulated studies."""

    patients: int
    """The size."""
    events: Number
    """The events."""
    discoveries: Number
    """The real genes found at the FDR, in the right direction."""
    false_discoveries: Number
    """The false genes found at the FDR."""
    fdr: Number
    """The share of those found that are false."""
    power: Number
    """The share of the real genes that are found."""
    top_false: Number
    """The share of the top genes that are false."""
    top_estimate: Number
    """The top genes' absolute estimate."""
    top_truth: Number
    """Their true marginal coefficient, in the direction of the estimate."""
    inflation: Number
    """The ratio of those two; null with no true effect, or with tied times."""
    apparent_c: Number
    """The signature's C on its own patients."""
    c: Number
    """Its true C."""
    optimism: Number
    """The apparent C less the true one."""
    overlap: Number
    """The share of the top genes that a second study has too."""
    discoveries_low: Number
    """The 10th percentile of `discoveries`."""
    discoveries_high: Number
    """The 90th percentile of `discoveries`."""
    top_false_low: Number
    """The 10th percentile of `top_false`."""
    top_false_high: Number
    """The 90th percentile of `top_false`."""
    overlap_low: Number
    """The 10th percentile of `overlap`."""
    overlap_high: Number
    """The 90th percentile of `overlap`."""
    c_low: Number
    """The 10th percentile of `c`."""
    c_high: Number
    """The 90th percentile of `c`."""
    apparent_c_low: Number
    """The 10th percentile of `apparent_c`."""
    apparent_c_high: Number
    """The 90th percentile of `apparent_c`."""
    discoveries_formula: Number
    """`discoveries` by the closed form."""
    false_discoveries_formula: Number
    """`false_discoveries` by the closed form."""
    power_formula: Number
    """`power` by the closed form."""
    top_false_formula: Number
    """`top_false` by the closed form."""
    inflation_formula: Number
    """`inflation` by the closed form."""
    overlap_formula: Number
    """`overlap` by the closed form."""


class PilotMatch(Part):
    """How closely the population matches the pilot, by the C of the top 20 genes."""

    honest_c: Number
    """Their honest C in the pilot."""
    simulated_c: Number
    """Their true C in simulated pilots."""


class OneGene(Part):
    """The events that a typical real gene needs."""

    coef: float
    """The median absolute marginal coefficient of the real genes."""
    named: int
    """The events if it is named beforehand."""
    searched: int
    """The events if it is one among all the genes, by Bonferroni."""


class DesignPopulation(Truth):
    """The population that the planned study draws on."""

    genes: int
    """The number of genes."""
    real_genes: int
    """Those that count as real."""
    pilot: PilotMatch | None
    """With a pilot, how closely it is matched."""
    correlated_genes: int
    """The genes that go with the outcome, and count as neither true nor false."""
    factors: int
    """The factors that correlate the genes."""
    one_gene: OneGene | None
    """What one real gene needs; null if there is none."""


class DesignRecord(Record):
    """A study plan."""

    kind: Literal["design"]
    """The kind of result."""
    settings: DesignSettings
    """The aims and, without a pilot, the assumptions."""
    target: Target | None
    """The size for the target, if one was given."""
    division: BestDivision | None
    """How to divide the total, if one was given."""
    sizes: tuple[StudySize, ...]
    """What each size would find."""
    population: DesignPopulation
    """The truth about the population."""
    cohort: CohortSummary | None
    """The pilot, if there is one."""
