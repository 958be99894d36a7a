"""A simulated population (docs/simulation.md)."""

from typing import Annotated, Self, TypeAlias

from pydantic import Field, model_validator

from sigaudit.options.base import Form, Options, Section, option
from sigaudit.storage import Listed

Effect: TypeAlias = Annotated[float, Field(ge=-10, le=10)]
Chance: TypeAlias = Annotated[float, Field(gt=0, lt=1)]
Correlation: TypeAlias = Annotated[float, Field(gt=-1, lt=1)]
Length: TypeAlias = Annotated[float, Field(ge=1e-6, le=1e9)]


class PopulationOptions(Options):
    genes: Annotated[int, Field(ge=1, le=1_000_000), Section.POPULATION] = option(
        1000, "How many genes are measured."
    )
    real_genes: Annotated[int, Field(ge=0), Section.POPULATION, Form.TEXT] = option(
        20, "How many of them affect the hazard."
    )
    effect: Annotated[
        tuple[Effect, ...], Listed, Field(min_length=1), Section.POPULATION, Form.SIGNED
    ] = option((0.2,), "Their log hazard ratio per standard deviation. Several are used in turn.")
    module_size: Annotated[int, Field(ge=1), Section.POPULATION] = option(50, "Genes in a module.")
    modules: Annotated[Annotated[int, Field(ge=1)] | None, Section.POPULATION] = option(
        None, "How many modules there are. By default, every gene is in one."
    )
    correlation: Annotated[float, Field(ge=0, lt=1), Section.POPULATION] = option(
        0.0, "The correlation between the genes of a module."
    )
    pair_correlation: Annotated[Correlation, Section.POPULATION] = option(
        0.0, "The correlation between the factors of modules 1 and 2, 3 and 4, and so on."
    )
    together: Annotated[bool, Section.POPULATION] = option(
        False, "Real genes fill whole modules, and are not one to a module."
    )
    covariates: Annotated[tuple[Chance, ...], Listed, Field(max_length=8), Section.POPULATION] = (
        option((), "For each binary covariate, the chance of a 1, as in 0.5,0.4.")
    )
    covariate_effect: Annotated[
        tuple[Effect, ...], Listed, Field(min_length=1), Section.POPULATION
    ] = option((0.8,), "The covariates' log hazard ratios. Several are used in turn.")
    clinical_correlation: Annotated[Correlation, Section.POPULATION] = option(
        0.0, "The correlation of some genes with the first covariate."
    )
    clinical_genes: Annotated[int, Field(ge=1), Section.POPULATION] = option(
        20, "How many genes have that correlation."
    )
    shape: Annotated[float, Field(ge=0.1, le=20), Section.POPULATION] = option(
        2.0, "The shape of the Weibull baseline."
    )
    scale: Annotated[Length, Section.POPULATION] = option(5.0, "The scale of the Weibull baseline.")
    censored: Annotated[Annotated[float, Field(ge=0, le=0.99)] | None, Section.POPULATION] = option(
        None, "The share of patients who are censored. By default, 0.4."
    )
    follow_up: Annotated[Length | None, Section.POPULATION] = option(
        None, "The longest follow-up, in place of a censored share."
    )
    time_step: Annotated[Length | None, Section.POPULATION] = option(
        None, "Times are rounded up to multiples of this, which ties them."
    )

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.real_genes > self.genes:
            raise ValueError(
                f"there cannot be {self.real_genes:,} real genes among {self.genes:,} genes"
            )
        if self.censored is not None and self.follow_up is not None:
            raise ValueError("give censored or follow_up, not both")
        if self.clinical_correlation and not self.covariates:
            raise ValueError("clinical_correlation needs covariates, such as 0.5")
        if self.pair_correlation and not self.correlation:
            raise ValueError("pair_correlation joins modules, so it needs a correlation above 0")
        if self.real_genes and 0 in self.effect:
            raise ValueError("a real gene's effect cannot be 0; for noise, set real_genes to 0")
        return self
