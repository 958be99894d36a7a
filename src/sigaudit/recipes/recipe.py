"""A recipe: every step from a cohort to a model, selection and tuning included."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.kernels.arrays import Ints
from sigaudit.messages import InputError
from sigaudit.recipes.signature import Model, Signature
from sigaudit.recipes.training import Cutpoint, Training
from sigaudit.storage import first_problem

Seed: TypeAlias = int | np.random.Generator
Count: TypeAlias = Annotated[int, Field(ge=1)]
Probability: TypeAlias = Annotated[float, Field(gt=0, le=1)]


class Recipe(BaseModel):
    """Plain settings, given by keyword. Fitting changes nothing in them."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: ClassVar[str]
    ties: Ties = "efron"

    if not TYPE_CHECKING:  # Type checkers go on seeing each recipe's own settings.

        def __init__(self, **settings):
            try:
                super().__init__(**settings)
            except ValidationError as error:
                known = ", ".join(type(self).model_fields)
                problem = first_problem(error, f"Bad setting for {self.name}")
                raise InputError(f"{problem} Its settings are {known}.") from None

    @abstractmethod
    def fit(self, cohort: Cohort, *, seed: Seed = 0) -> Model:
        """Build a model from these patients alone."""

    @abstractmethod
    def describe(self) -> str:
        """The steps, as sentences for a methods section."""

    def settings(self) -> dict[str, Any]:
        return {"name": self.name, **self.model_dump(exclude_none=True)}


class SignatureRecipe(Recipe):
    """A recipe that returns a `Signature`. Covariates enter it unpenalised and unselected."""

    cutpoint: Cutpoint = "median"

    def fit(self, cohort: Cohort, *, seed: Seed = 0) -> Signature:
        """Uses the training side of a split, and the patients who have every covariate."""
        return self._build(self._training(cohort), np.random.default_rng(seed))

    def fit_on(self, genes: Sequence[str], cohort: Cohort, *, seed: Seed = 0) -> Signature:
        """Fit the weights again, but take the choice of genes as given."""
        training = self._training(cohort)
        columns = cohort.patients.table.columns(genes)
        return self._weigh(training, columns[training.survey.usable[columns]], seed)

    def describe(self) -> str:
        groups = {
            "median": "at the median score",
            "search": "at the cut-point with the largest log-rank statistic",
        }
        return f"{self._steps()} Risk groups were divided {groups[self.cutpoint]}."

    def _training(self, cohort: Cohort) -> Training:
        cohort = cohort.training().complete_cases()
        cohort.outcome.require_events(2, "a signature")
        return Training(cohort, self.ties, self.cutpoint)

    @abstractmethod
    def _build(self, training: Training, rng: np.random.Generator) -> Signature: ...

    @abstractmethod
    def _steps(self) -> str: ...

    def _weigh(self, training: Training, genes: Ints, seed: Seed) -> Signature:
        return training.cox_signature(genes)
