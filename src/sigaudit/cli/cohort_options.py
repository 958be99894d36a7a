"""The options of every command that reads a cohort."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from sigaudit.messages import InputError

_COLUMNS = Parameter(group=Group("The cohort", sort_key=1))
_SETTLE = Parameter(group=Group("When a file could mean two things", sort_key=4))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class CohortArguments:
    time: Annotated[str | None, _COLUMNS] = None
    "Clinical column with the time to the event or to the last follow-up."
    event: Annotated[str | None, _COLUMNS] = None
    "Clinical column with the status: 0/1, 1/2, or words such as dead and alive."
    covariates: Annotated[str | None, _COLUMNS] = None
    "Established clinical variables, with commas between them."
    censored_time: Annotated[str | None, _COLUMNS] = None
    "Clinical column with the last follow-up, if --time is only for patients with the event."
    start: Annotated[str | None, _COLUMNS] = None
    "Clinical column with the starting date, if --time is a date."
    horizon: Annotated[float | None, _COLUMNS] = None
    "Censor everyone at this time."
    where: Annotated[tuple[str, ...], _COLUMNS, Parameter(show_default=False)] = ()
    "Keep only some patients, as in stage=II,III or 'age>=50'. May be repeated."
    probes: Annotated[Path | None, _COLUMNS] = None
    "Table that gives each probe's gene symbol."
    split: Annotated[str | None, _COLUMNS] = None
    "Clinical column that says train or test. Test patients are scored once, at the end."
    group: Annotated[str | None, _COLUMNS] = None
    "Clinical column with the site or cohort. Patients are only compared within one."
    genes: Annotated[Path | None, _COLUMNS] = None
    "File that lists the only genes to search."
    time_unit: Annotated[str | None, _COLUMNS] = None
    "Such as months. Labels the figures, and is stored with the signature."

    id: Annotated[str | None, _SETTLE] = None
    "Clinical column with the patient ids."
    patient: Annotated[str | None, _SETTLE] = None
    "Clinical column that says which samples are of one patient."
    keep_normals: Annotated[bool, _SETTLE, Parameter(show_default=False)] = False
    "Keep samples that a clinical column calls normal."
    table: Annotated[str | None, _SETTLE] = None
    "The sheet, R object, layer or profile that holds the expression."
    clinical_table: Annotated[str | None, _SETTLE] = None
    "The sheet or R object that holds the clinical table."
    first_gene: Annotated[str | None, _SETTLE] = None
    "In one table that holds everything, where the genes begin."
    last_gene: Annotated[str | None, _SETTLE] = None
    "And where they end."
    dates: Annotated[Literal["day-first", "month-first"] | None, _SETTLE] = None
    "How to read 03/04/2010."
    genes_in: Annotated[Literal["rows", "columns"] | None, _SETTLE] = None
    "Where the expression file has its genes."
    event_value: Annotated[str | None, _SETTLE] = None
    "The status values that mean the event. All others are censored."
    test_value: Annotated[str | None, _SETTLE] = None
    "The value of the split that marks test patients."
    categorical: Annotated[str | None, _SETTLE] = None
    "Covariates whose numbers are only labels."
    unknown: Annotated[str | None, _SETTLE, Parameter(allow_leading_hyphen=True)] = None
    "More values that mean unknown, such as 999."
    drop_negative_times: Annotated[bool, _SETTLE, Parameter(show_default=False)] = False
    "Leave out patients with a negative time."
    transform: Annotated[Literal["none", "log2", "log2-cpm"] | None, _SETTLE] = None
    "How to bring expression to the log scale."
    fill: Annotated[Literal["mean", "floor"] | None, _SETTLE] = None
    "What stands in for missing expression. Use floor if missing means not detected."
    decimal: Annotated[str | None, _SETTLE] = None
    "The decimal mark, a point or a comma."


def given(arguments: object) -> dict[str, Any]:
    """The fields of a group of options that the user set."""
    values = {} if arguments is None else vars(arguments)
    return {name: v for name, v in values.items() if v is not False and v is not None and v != ()}


def reading_options(arguments: CohortArguments | None) -> dict[str, Any]:
    options = given(arguments)
    if missing := [f"--{name}" for name in ("time", "event") if name not in options]:
        raise InputError(
            f"Name the outcome's clinical columns with {' and '.join(missing)}. To see "
            f"which they might be, run sigaudit inspect."
        )
    return options


def input_files(expression: Path, clinical: Path | None, reading: dict[str, Any]) -> list[Path]:
    given = (expression, clinical, *reading.values())
    return [value for value in given if isinstance(value, Path)]
