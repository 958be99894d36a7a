"""The models that an audit built on all its training patients."""

from sigaudit.results.base import Number, Part
from sigaudit.results.formulas import Coding, Term


class ClinicalEffect(Part):
    """One comparison within a clinical variable."""

    covariate: str
    """The variable."""
    contrast: str
    """The levels or quartiles that are compared."""
    note: str | None
    """Why there is no hazard ratio, if there is none."""
    hazard_ratio: Number
    """The hazard ratio in the clinical model."""
    low: Number
    """The lower limit of its 95% interval."""
    high: Number
    """The upper limit of its 95% interval."""
    with_genes: Number
    """The hazard ratio in the combined model."""


class ClinicalModel(Part):
    """The model that added value is judged against."""

    parameters: int
    """The number of its parameters."""
    events_per_parameter: Number
    """The training events for each of them."""
    terms: tuple[Coding, ...]
    """How each variable enters."""
    effects: tuple[ClinicalEffect, ...]
    """Its hazard ratios."""


class SignatureGene(Part):
    """One gene of a signature."""

    gene: str
    """Its name."""
    weight: Number
    """Its log hazard ratio in the model, per unit of expression."""
    centre: Number
    """Its mean in the training patients."""
    sd: Number
    """Its standard deviation in them."""
    hazard_ratio_per_sd: Number
    """Its hazard ratio in the model, per standard deviation; null if unbounded."""
    unbounded: bool
    """Whether there were too few events to limit its weight."""
    importance: Number = None
    """Its importance score, for a recipe that gives one."""
    marginal_hazard_ratio: Number = None
    """Its hazard ratio on its own, per standard deviation."""
    marginal_hazard_ratio_shrunk: Number = None
    """The same, corrected for selection."""
    replication: Number = None
    """Its chance of p ≤ 0.05, in the same direction, in a new study of this size."""


class FinalSignature(Part):
    """A final model that has weights."""

    covariates: tuple[Term, ...] | None
    """Its clinical terms; null in results of version 0.1."""
    shrinkage: Number
    """What its score is multiplied by for chances; null in format 1."""
    baseline_survival: Number
    """The chance of being free of the event at `accuracy.at`, for a score of 0."""
    genes: tuple[SignatureGene, ...]
    """Its genes, the strongest first."""
    cutpoint: Number
    """A score above this is high risk."""
    unbounded: bool
    """Whether there were too few events to limit some weight."""
    details: dict[str, int | float | str | None]
    """What the recipe chose or counted on the way, such as the penalty."""


class FinalSignatures(Part):
    """The final models that have genes. One without weights is null."""

    genes: FinalSignature | None
    """Of the genes alone."""
    combined: FinalSignature | None
    """Of the genes and the clinical variables together."""
