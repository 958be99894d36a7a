"""The result of `predict`."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, model_validator

from sigaudit.results.base import Numbers, Part, require_equal_lengths, storable
from sigaudit.results.by_model import Role
from sigaudit.results.cohort import PatientsSummary
from sigaudit.results.formulas import Formulas
from sigaudit.results.record import Record
from sigaudit.results.transfer import GeneCheck, TransferAsked

# Format 1 did not say which model a lone set of columns was from. That one is "signature".
PredictingModel: TypeAlias = Literal[Role, "signature"]
Column: TypeAlias = Annotated[tuple[str | None, ...] | Numbers, BeforeValidator(storable)]


class PredictAsked(TransferAsked):
    """What a prediction was asked to do."""

    at: tuple[float, ...]
    """The times that were asked for; empty if the prediction chose them."""
    time_unit: str | None
    """Their unit, if the user named it."""


class _Asked(Part):
    settings: PredictAsked
    """The times and the guards."""


class PredictRecord(GeneCheck, _Asked, Record):
    """Scores, risk groups and chances for new patients."""

    kind: Literal["predict"]
    """The kind of result."""
    cohort: PatientsSummary
    """The patients, and how they were read."""
    cautions: tuple[str, ...]
    """What a reader must not miss."""
    times: tuple[int | float, ...]
    """The times of the chances."""
    time_unit: str | None
    """Their unit, if it is known."""
    leading_model: PredictingModel
    """The model that uses all that is known of a patient."""
    prefixes: dict[PredictingModel, str]
    """What the names of each model's columns start with."""
    formulas: Formulas | None
    """Each model's formula; null in format 1."""
    patients: dict[str, Column]
    """The columns of `predictions.csv`, whose names depend on the models and the times."""

    @model_validator(mode="after")
    def _has_every_column(self) -> Self:
        if self.leading_model not in self.prefixes:
            raise ValueError(f"'prefixes' lacks the leading model, {self.leading_model!r}")
        endings = ["risk", "group", *(f"survival_{time:g}" for time in self.times)]
        scores = [prefix + ending for prefix in self.prefixes.values() for ending in endings]
        for name in ("patient", *scores, "missing_weight"):
            if name not in self.patients:
                raise ValueError(f"'patients.{name}' is missing")
        require_equal_lengths({name: len(column) for name, column in self.patients.items()})
        return self
