"""The options of every command that simulates a population."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Group, Parameter

_GENES = Parameter(group=Group("The simulated population", sort_key=5), allow_leading_hyphen=True)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class PopulationArguments:
    """`--genes` and `--covariates` are not here: beside a real cohort they mean something else."""

    real_genes: Annotated[str | None, _GENES] = None
    "How many genes affect the hazard."
    effect: Annotated[str | None, _GENES] = None
    "Their log hazard ratio per standard deviation. Several, with commas, are used in turn."
    correlation: Annotated[float | None, _GENES] = None
    "Between the genes of a module. By default, 0."
    module_size: Annotated[int | None, _GENES] = None
    "Genes in a module."
    censored: Annotated[float | None, _GENES] = None
    "The share of patients who are censored, such as 0.4."
    set: Annotated[tuple[str, ...], _GENES, Parameter(show_default=False)] = ()
    "Any other setting as KEY=VALUE, such as time_step=1. May be repeated."
