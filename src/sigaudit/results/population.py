"""A simulated population: what was assumed of it, and what is true of it."""

from sigaudit.results.base import Number, Part


class AssumedEffects(Part):
    """The assumptions, apart from the numbers of genes, which one study varies."""

    effect: tuple[float, ...]
    """The real genes' log hazard ratios per standard deviation, used in turn."""
    module_size: int
    """The genes in a module."""
    modules: int | None
    """The number of modules; null if they cover all the genes."""
    correlation: float
    """The correlation within a module."""
    pair_correlation: float
    """The correlation between the factors of paired modules."""
    together: bool
    """Whether the real genes fill whole modules."""
    covariates: tuple[float, ...]
    """For each binary covariate, the chance of a 1."""
    covariate_effect: tuple[float, ...]
    """The covariates' log hazard ratios, used in turn."""
    clinical_correlation: float
    """The correlation between the first covariate and some genes."""
    clinical_genes: int
    """The number of those genes."""
    shape: float
    """The shape of the Weibull baseline."""
    scale: float
    """Its scale."""
    censored: Number
    """The censored share, if that was set."""
    follow_up: Number
    """The bound of uniform censoring, if that was set."""
    time_step: Number
    """What times are rounded up to, if anything."""


class _GeneCounts(Part):
    genes: int
    """The number of genes."""
    real_genes: int
    """Those in the true model."""


class Assumed(AssumedEffects, _GeneCounts):
    """The assumptions that describe a simulated population."""


class Truth(Part):
    """The values that a study of unlimited size would find."""

    censored: Number
    """The share of patients who are censored."""
    follow_up: Number
    """The bound of uniform censoring; null if there is none."""
    c_genes: Number
    """The C of the genes' true log hazard."""
    c_ceiling: Number = None
    """The C that no signature can beat. It is not known for a user's own matrix."""
    rho2_genes: Number
    """The rho² of the genes' true log hazard."""
    rho2_clinical: Number
    """That of the covariates; null if there are none."""
