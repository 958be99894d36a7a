"""What an audit or a comparison is asked to do, apart from its cohort and its recipes."""

from typing import Annotated, Any, Self, TypeAlias

from pydantic import Field, field_validator, model_validator

from sigaudit.options.base import EffortName, Form, Names, Options, Positive, Seed, option
from sigaudit.storage import Listed

QUESTION_NAMES = ("optimism", "signal", "added_value", "fragility")
USEFUL_C, USEFUL_GAIN = 0.60, 0.02
_Values: TypeAlias = Annotated[tuple[bool | int | float | str, ...], Listed, Field(min_length=1)]


class _Questions(Options):
    questions: Names = option(QUESTION_NAMES, "The questions to ask.")

    @field_validator("questions")
    @classmethod
    def _known_questions(cls, questions: tuple[str, ...]) -> tuple[str, ...]:
        asked = {question.casefold().replace("-", "_") for question in questions}
        if not asked or asked - set(QUESTION_NAMES):
            unknown = ", ".join(sorted(asked - set(QUESTION_NAMES))) or "nothing"
            raise ValueError(f"cannot ask {unknown}; choose from {', '.join(QUESTION_NAMES)}")
        return tuple(question for question in QUESTION_NAMES if question in asked)


class EffortOptions(Options):
    effort: EffortName = option("standard", "How many rebuilds, or simulated studies.")
    seed: Seed = option(0, "Fixes every fold, shuffle and random draw.")


class AuditOptions(EffortOptions, _Questions):
    useful_c: Annotated[float, Field(gt=0.5, lt=1)] = option(
        USEFUL_C,
        "The lowest C that would matter in practice. It divides 'fails' from 'inconclusive'.",
    )
    useful_gain: Annotated[float, Field(gt=0, lt=0.5)] = option(
        USEFUL_GAIN, "The smallest gain in C that would matter in practice."
    )
    at: Positive | None = option(
        None,
        "The time for AUC, Brier score and calibration. By default, a round one after most events.",
    )
    signature: Annotated[Any, Form.FILE] = option(
        None,
        "A signature that you built on this cohort, in any form that validate takes, to set "
        "beside the recipe's honest performance.",
    )
    gene_set: str | None = option(
        None, "Which set, model or column of that signature, if it has several.", stored=False
    )
    grid: Annotated[dict[str, _Values], Form.REPEATED] = option(
        {},
        "Values of the recipe's settings for fragility to try, such as k=10,20,50. Every "
        "combination is tried. By default, the recipe's neighbouring settings.",
    )

    @model_validator(mode="after")
    def _grid_is_used(self) -> Self:
        if self.grid and "fragility" not in self.questions:
            raise ValueError("a grid is for the fragility question, which is not among those asked")
        return self
