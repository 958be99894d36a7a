"""What an audit is asked to do, apart from its cohort and its recipe."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from sigaudit.audits.plan import EFFORTS, Effort
from sigaudit.audits.questions import QUESTIONS
from sigaudit.readers.options import Names


class AuditSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    questions: Names = tuple(QUESTIONS)
    effort: str = "standard"
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    useful_c: Annotated[float, Field(gt=0.5, lt=1)] = 0.60
    useful_gain: Annotated[float, Field(gt=0, lt=0.5)] = 0.02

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
