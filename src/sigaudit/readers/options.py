"""How to read a cohort. The command line, `read_cohort` and the study file all share these."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from sigaudit.cohort.provenance import Fill, Transform
from sigaudit.cohort.values import fold_text


def _as_list(value: object) -> object:
    if isinstance(value, str | int | float):
        return [part.strip() for part in str(value).split(",") if part.strip()]
    return () if value is None else value


# A list, or one text with commas between its items.
Names: TypeAlias = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class CohortOptions(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True
    )

    time: str
    event: str
    covariates: Names = ()
    split: str | None = None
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

    @model_validator(mode="after")
    def _columns_have_one_role(self) -> Self:
        covariates = [fold_text(name) for name in self.covariates]
        if fold_text(self.time) == fold_text(self.event):
            raise ValueError("the time and the event need a column each")
        for name in self.covariates:
            if fold_text(name) in (fold_text(self.time), fold_text(self.event)):
                raise ValueError(f"{name!r} is the outcome, so as a covariate it would be a leak")
            if covariates.count(fold_text(name)) > 1:
                raise ValueError(f"the covariate {name!r} is named twice")
        for name in self.categorical:
            if fold_text(name) not in covariates:
                raise ValueError(f"{name!r} is called categorical, but is not a covariate")
        return self
