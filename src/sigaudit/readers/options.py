"""How to read a cohort. The command line, `read_cohort` and the study file all share these."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from sigaudit.cohort.provenance import Fill, Transform
from sigaudit.cohort.values import fold_text


def _as_list(value: object) -> object:
    if isinstance(value, str | int | float):
        return [part.strip() for part in str(value).split(",") if part.strip()]
    return () if value is None else value


def _as_rules(value: object) -> object:
    return (value,) if isinstance(value, str) else value or ()


# A list, or one text with commas between its items.
Names: TypeAlias = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class CohortOptions(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True
    )

    time: str | None = None
    event: str | None = None
    censored_time: str | None = None
    start: str | None = None
    dates: Literal["day-first", "month-first"] | None = None
    horizon: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    where: Annotated[tuple[str, ...], BeforeValidator(_as_rules)] = ()
    patient: str | None = None
    keep_normals: bool = False
    table: str | None = None
    clinical_table: str | None = None
    first_gene: str | None = None
    last_gene: str | None = None
    covariates: Names = ()
    split: str | None = None
    group: str | None = None
    id: str | None = None
    event_value: Names = ()
    test_value: str | None = None
    categorical: Names = ()
    unknown: Names = ()
    drop_negative_times: bool = False
    time_unit: str | None = None
    genes_in: Literal["rows", "columns"] | None = None
    transform: Transform | None = None
    fill: Fill | None = None
    decimal: Literal[".", ","] | None = None

    @property
    def outcome_columns(self) -> list[str]:
        return [name for name in (self.time, self.event, self.censored_time, self.start) if name]

    @property
    def columns(self) -> list[str]:
        """The clinical columns that the analysis uses."""
        return [*self.outcome_columns, *self.covariates, *filter(None, [self.split, self.group])]

    @model_validator(mode="after")
    def _columns_have_one_role(self) -> Self:
        covariates = [fold_text(name) for name in self.covariates]
        outcome = [fold_text(name) for name in self.outcome_columns]
        if (self.time is None) != (self.event is None) or (outcome and self.time is None):
            raise ValueError("name both the time and the event")
        if self.group and fold_text(self.group) in outcome:
            raise ValueError("the outcome cannot be the group")
        if len(set(outcome)) < len(outcome):
            raise ValueError("the time and the event need a column each")
        for name in self.covariates:
            if fold_text(name) in outcome:
                raise ValueError(f"{name!r} is the outcome, so as a covariate it would be a leak")
            if self.group and fold_text(name) == fold_text(self.group):
                raise ValueError(f"{name!r} is the group, and so cannot be a covariate too")
            if covariates.count(fold_text(name)) > 1:
                raise ValueError(f"the covariate {name!r} is named twice")
        for name in self.categorical:
            if fold_text(name) not in covariates:
                raise ValueError(f"{name!r} is called categorical, but is not a covariate")
        return self
