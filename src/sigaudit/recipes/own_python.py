"""The user's own recipe in Python: a function, or a scikit-learn-style estimator."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import RebuildError
from sigaudit.options.base import Positive
from sigaudit.recipes.learners import Learnt, fitted_copy, new_seed, own_code
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Model, Signature, as_patients
from sigaudit.recipes.training import NO_GENES, Training


class OwnRecipe(Recipe):
    """Runs the user's code. A study file records its title, and can never start it."""

    title: str = Field(
        default="own code", description="What reports and study files call the code."
    )
    sha256: str | None = Field(
        default=None,
        description="The checksum of the code's file, by which a rerun notices a change.",
    )
    timeout: Positive = Field(
        default=600.0,
        description="The seconds allowed for each call of the code, or each run of the program.",
    )

    def label(self) -> str:
        return self.title

    def _steps(self) -> str:
        return f"The model was built by the authors' own code ({self.title})."


class Function(OwnRecipe):
    """The user's own function, as a recipe. `as_recipe` makes one."""

    name: ClassVar[str] = "function"
    build: Callable[..., Any] = Field(
        exclude=True,
        description=(
            "Takes the training cohort, and returns a function of patients or an object with "
            "`risk(patients)`. If it has a parameter `seed`, it is given one."
        ),
    )

    @property
    def needs_processes(self) -> bool:
        return True

    def _build(self, training: Training, rng: np.random.Generator) -> Model:
        seed = new_seed(rng)
        with own_code(self.title, seed, self.timeout):
            options = {"seed": seed} if "seed" in inspect.signature(self.build).parameters else {}
            model = self.build(training.cohort.take(training.shuffled_order(rng)), **options)
        if isinstance(model, Signature):
            return model
        score = getattr(model, "risk", model)
        if not callable(score):
            raise RebuildError(
                f"{self.title} must return a function of patients, or an object with "
                f"risk(patients). It returned {type(model).__name__}."
            )
        return _Scorer(score, self.title, seed, self.timeout)


@dataclass(frozen=True, eq=False)
class _Scorer:
    score: Callable[[Patients], Any]
    title: str
    seed: int
    timeout: float

    def risk(self, patients: Patients | Cohort) -> Floats:
        patients = as_patients(patients)
        with own_code(self.title, self.seed, self.timeout):
            scores = self.score(patients)
            if isinstance(scores, pd.Series) and set(scores.index) == set(patients.ids):
                scores = scores[patients.ids]
            return np.asarray(scores, np.float64).ravel()


class Estimator(OwnRecipe):
    """The user's own survival estimator, as a recipe. `as_recipe` makes one.

    A copy is fitted to a table of the coded covariates and then the usable genes. Missing
    expression is filled from the training patients, and `y` is as in scikit-survival.
    """

    name: ClassVar[str] = "estimator"
    estimator: Any = Field(
        exclude=True, description="A survival estimator or pipeline in the style of scikit-learn."
    )

    @property
    def needs_processes(self) -> bool:
        return True

    def _build(self, training: Training, rng: np.random.Generator) -> Model:
        genes, coding = training.usable_genes(), training.coding
        if len(genes) == 0:
            return training.cox_signature(NO_GENES)
        read_genes = training.gene_reader(genes)
        columns = [*coding.column_names(), *(training.cohort.genes[gene] for gene in genes)]

        def features(patients: Patients) -> pd.DataFrame:
            values = np.hstack((coding.design(patients), read_genes(patients)))
            return pd.DataFrame(values, columns=columns)

        cohort = training.cohort.take(training.shuffled_order(rng))
        fitted = fitted_copy(
            self.estimator, features(cohort.patients), cohort.outcome, new_seed(rng), self.timeout
        )
        return Learnt(fitted, features)
