"""What the guards found when a signature was carried over to new patients."""

from sigaudit.results.base import Number, Part


class Shift(Part):
    """How far the new patients' expression lies from the training patients'."""

    location: Number
    """The typical distance between the genes' means, in training standard deviations."""
    scale: Number
    """The median ratio of their standard deviations; null for too few patients."""
    shifted: bool
    """Whether either is large enough to report."""


class Filled(Part):
    """What had to be filled in, over all the models."""

    genes: tuple[str, ...]
    """The genes that the patients lack."""
    values: int | None
    """The missing values of the other genes; null in format 1."""


class GeneCheck(Part):
    """The first model's genes in the new data."""

    genes: int
    """The number of genes in that model."""
    missing: tuple[str, ...]
    """Those that the new data lack."""
    missing_weight: Number
    """Their share of the weight."""
    shift: Shift | None
    """The shift in expression; null for a published signature, which has no training means."""
    new_group: bool
    """Whether the signature was built within groups, and these patients are a new one."""
    filled: Filled
    """What was filled in."""


class TransferAsked(Part):
    """How a signature was to be carried over."""

    standardise: bool
    """Whether each gene was given its training mean and spread."""
    max_missing: float
    """The largest share of the weight that may be missing."""
    signature_time_unit: str | None
    """The signature's unit of time, if the user named it."""
