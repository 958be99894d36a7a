"""How to read a cohort."""

from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, ConfigDict, model_validator

from sigaudit.messages import fold_text
from sigaudit.options.base import Form, Names, Options, Positive, Section, option

Transform: TypeAlias = Literal["none", "log2", "log2-cpm"]
Fill: TypeAlias = Literal["mean", "floor"]
Decimal: TypeAlias = Literal[".", ","]
_Rules: TypeAlias = Annotated[
    tuple[str, ...], BeforeValidator(lambda rules: (rules,) if isinstance(rules, str) else rules)
]


class CohortOptions(Options):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    time: Annotated[str | None, Section.COHORT] = option(
        None, "Clinical column with the time to the event or to the last follow-up."
    )
    event: Annotated[str | None, Section.COHORT] = option(
        None, "Clinical column with the status: 0/1, 1/2, or words such as dead and alive."
    )
    covariates: Annotated[Names, Section.COHORT] = option((), "Established clinical variables.")
    censored_time: Annotated[str | None, Section.COHORT] = option(
        None,
        "Clinical column with the last follow-up, if the time is only for patients with the event.",
    )
    start: Annotated[str | None, Section.COHORT] = option(
        None, "Clinical column with the starting date, if the time is a date."
    )
    horizon: Annotated[Positive | None, Section.COHORT] = option(
        None, "Censor everyone at this time."
    )
    where: Annotated[_Rules, Section.COHORT, Form.REPEATED] = option(
        (), "Keep only some patients, as in stage=II,III or 'age>=50'."
    )
    split: Annotated[str | None, Section.COHORT] = option(
        None, "Clinical column that says train or test. Test patients are scored once, at the end."
    )
    group: Annotated[str | None, Section.COHORT] = option(
        None, "Clinical column with the site or cohort. Patients are only compared within one."
    )
    time_unit: Annotated[str | None, Section.COHORT] = option(
        None,
        "The unit of time, such as months. Labels the figures, and is stored with the signature.",
    )
    id: Annotated[str | None, Section.AMBIGUITY] = option(
        None, "Clinical column with the patient ids."
    )
    patient: Annotated[str | None, Section.AMBIGUITY] = option(
        None, "Clinical column that says which samples are of one patient."
    )
    keep_normals: Annotated[bool, Section.AMBIGUITY] = option(
        False, "Keep samples that a clinical column calls normal."
    )
    table: Annotated[str | None, Section.AMBIGUITY] = option(
        None, "The sheet, R object, layer or profile that holds the expression."
    )
    clinical_table: Annotated[str | None, Section.AMBIGUITY] = option(
        None, "The sheet or R object that holds the clinical table."
    )
    first_gene: Annotated[str | None, Section.AMBIGUITY] = option(
        None, "In one table that holds everything, where the genes begin."
    )
    last_gene: Annotated[str | None, Section.AMBIGUITY] = option(
        None, "In one table that holds everything, where the genes end."
    )
    dates: Annotated[Literal["day-first", "month-first"] | None, Section.AMBIGUITY] = option(
        None, "How to read 03/04/2010."
    )
    genes_in: Annotated[Literal["rows", "columns"] | None, Section.AMBIGUITY] = option(
        None, "Where the expression file has its genes."
    )
    event_value: Annotated[Names, Section.AMBIGUITY] = option(
        (), "The status values that mean the event. All others are censored."
    )
    test_value: Annotated[str | None, Section.AMBIGUITY] = option(
        None, "The value of the split that marks test patients."
    )
    categorical: Annotated[Names, Section.AMBIGUITY] = option(
        (), "Covariates whose numbers are only labels."
    )
    unknown: Annotated[Names, Section.AMBIGUITY, Form.SIGNED] = option(
        (), "More values that mean unknown, such as 999."
    )
    drop_negative_times: Annotated[bool, Section.AMBIGUITY] = option(
        False, "Leave out patients with a negative time."
    )
    transform: Annotated[Transform | None, Section.AMBIGUITY] = option(
        None, "How to bring expression to the log scale."
    )
    fill: Annotated[Fill | None, Section.AMBIGUITY] = option(
        None, "What stands in for missing expression. Use floor if missing means not detected."
    )
    decimal: Annotated[Decimal | None, Section.AMBIGUITY] = option(
        None, "The decimal mark, a point or a comma."
    )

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


class GeneFileOptions(Options):
    """A study file has these among its inputs, with their checksums."""

    probes: Annotated[Path | None, Section.COHORT, Form.FILE] = option(
        None, "Table that gives each probe's gene symbol."
    )
    genes: Annotated[Path | None, Section.COHORT, Form.FILE] = option(
        None, "File that lists the only genes to search."
    )
