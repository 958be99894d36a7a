"""All that it takes to work out a model's score and chances by hand."""

from sigaudit.results.base import Number, Numbers, Part
from sigaudit.results.cohort import Transform


class Term(Part):
    """One term of a score, which adds weight × (value − centre)."""

    term: str
    """The gene, or the column of a clinical variable."""
    weight: Number
    """Its log hazard ratio per unit."""
    centre: Number
    """Its mean in the training patients."""


class Coding(Part):
    """How a clinical variable enters a model."""

    covariate: str
    """The variable's name."""
    form: str
    """Its form in words, such as a straight line, a spline or its levels."""


class GroupFormula(Part):
    """What differs for the patients of one group."""

    group: str
    """The group's name."""
    constant: Number
    """What is taken off its patients' scores."""
    unmeasured: tuple[str, ...]
    """The genes that are left out of its patients' scores."""
    baseline_survival: Numbers
    """Its chance of being free of the event at each time, for a score of 0."""


class Formula(Part):
    """One model. A chance is `baseline_survival` to the power of exp(`shrinkage` × score)."""

    genes: int
    """The number of genes in the model."""
    terms: tuple[Term, ...]
    """The clinical terms and then, unless there are over 200, the genes."""
    lists_genes: bool
    """Whether `terms` has the genes."""
    codings: tuple[Coding, ...]
    """How each clinical variable enters."""
    transform: Transform
    """The transform of expression that the weights are for."""
    cutpoint: Number
    """A score above this is high risk."""
    unbounded: bool
    """Whether there were too few events to limit some weight."""
    shrinkage: Number
    """What the score is multiplied by for chances; null if the model was never recalibrated."""
    baseline_survival: Numbers
    """The chance of being free of the event at each time, for a score of 0; null if too late."""
    within_groups: bool
    """Whether genes are measured from their mean in the patient's group."""
    groups: tuple[GroupFormula, ...]
    """Each group's constant and baseline."""


class Formulas(Part):
    """The formula of each model that has weights."""

    times: tuple[int | float, ...]
    """The times of the baselines."""
    genes: Formula | None
    """Of the genes alone."""
    clinical: Formula | None
    """Of the clinical variables alone."""
    combined: Formula | None
    """Of the genes and the clinical variables together."""
