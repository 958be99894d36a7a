"""What an audit is asked to do, apart from its cohort and its recipe."""

from typing import Annotated, Self, TypeAlias

from pydantic import Field, field_validator, model_validator

from sigaudit.audits.plan import EFFORTS, Effort
from sigaudit.audits.questions import QUESTIONS
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.readers.options import Names
from sigaudit.storage import Listed, Settings

Seed: TypeAlias = Annotated[int, Field(ge=0, lt=2**63)]
Time: TypeAlias = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Values: TypeAlias = Annotated[tuple[bool | int | float | str, ...], Listed, Field(min_length=1)]


class AuditSettings(Settings):
    questions: Names = tuple(QUESTIONS)
    effort: str = "standard"
    seed: Seed = 0
    useful_c: Annotated[float, Field(gt=0.5, lt=1)] = 0.60
    useful_gain: Annotated[float, Field(gt=0, lt=0.5)] = 0.02
    at: Time | None = None
    signature: GeneSet | None = None
    grid: dict[str, _Values] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _grid_is_used(self) -> Self:
        if self.grid and "fragility" not in self.questions:
            raise ValueError("a grid is for the fragility question, which is not among those asked")
        return self

    @field_validator("questions")
    @classmethod
    def _known_questions(cls, questions: tuple[str, ...]) -> tuple[str, ...]:
        asked = {question.casefold().replace("-", "_") for question in questions}
        if not asked or asked - set(QUESTIONS):
            unknown = ", ".join(sorted(asked - set(QUESTIONS))) or "nothing"
            raise ValueError(f"cannot ask {unknown}; choose from {', '.join(QUESTIONS)}")
        return tuple(question for question in QUESTIONS if question in asked)

    @field_validator("effort")
    @classmethod
    def _known_effort(cls, effort: str) -> str:
        if effort not in EFFORTS:
            raise ValueError(f"choose from {', '.join(EFFORTS)}")
        return effort

    @property
    def sizes(self) -> Effort:
        return EFFORTS[self.effort]
