"""Try several recipes and keep the winner, as researchers do."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, InstanceOf, field_serializer, field_validator

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.recipes.parsing import recipe_from
from sigaudit.recipes.recipe import Folds, Recipe
from sigaudit.recipes.signature import Model, Signature, as_patients, risk_of
from sigaudit.recipes.single_recipes import SINGLE_RECIPES
from sigaudit.recipes.training import Training
from sigaudit.sampling.folds import hold_out
from sigaudit.stats.concordance import harrell_c, pooled_c


@dataclass(frozen=True, eq=False)
class Won:
    """A winning model that is not a signature, and so has no `details` to name the winner in."""

    model: Model
    winner: str

    def risk(self, patients: Patients | Cohort) -> Floats:
        return self.model.risk(as_patients(patients))


class BestOf(Recipe):
    """Try several recipes, and keep the one with the best C on the training patients.

    Audit this if you tried several recipes and reported one.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> recipe = sa.recipes.BestOf(recipes=["top-genes:k=1", "top-genes:k=10"], by="apparent")
    >>> recipe.fit(cohort).details["winner"]
    'top-genes:k=10'
    """

    name: ClassVar[str] = "best-of"
    recipes: tuple[InstanceOf[Recipe], ...] = Field(
        default=("screen-lasso", "top-genes"),
        validate_default=True,
        min_length=2,
        description="The contenders: two or more recipes, or names such as 'top-genes:k=50'.",
    )
    by: Literal["cross-validation", "apparent"] = Field(
        default="cross-validation",
        description="Whether they are judged by their cross-validated C or by their apparent C.",
    )
    folds: Folds = 5

    @field_validator("recipes", mode="before")
    @classmethod
    def _as_recipes(cls, recipes: Any) -> list[Recipe]:
        if isinstance(recipes, str):
            recipes = recipes.split(",")
        if not isinstance(recipes, list | tuple):
            raise ValueError("give a list of recipes")
        # A contender may be a contest itself.
        known: dict[str, type[Recipe]] = {**SINGLE_RECIPES, BestOf.name: BestOf}
        return [recipe_from(recipe, known) for recipe in recipes]

    @field_serializer("recipes")
    def _settings_of_each(self, recipes: tuple[Recipe, ...]) -> list[dict[str, Any]]:
        return [recipe.settings() for recipe in recipes]

    @property
    def needs_processes(self) -> bool:
        return any(recipe.needs_processes for recipe in self.recipes)

    def label(self) -> str:
        with_default_contenders = self.changed(recipes=BestOf().recipes)
        contenders = ", ".join(recipe.label() for recipe in self.recipes)
        label = Recipe.label(with_default_contenders)
        return label.replace(self.name, f"{self.name}({contenders})", 1)

    @property
    def _contenders(self) -> list[Recipe]:
        """The recipes, given this one's `ties` and `cutpoint` where those are not the defaults."""
        shared = self.model_dump(include={"ties", "cutpoint"}, exclude_defaults=True)
        if not shared:
            return list(self.recipes)
        return [recipe.changed(**shared) for recipe in self.recipes]

    def winner(self, cohort: Cohort, rng: np.random.Generator) -> int:
        """The position in `recipes` of the best one. A tie goes to the earlier."""
        return self._winner(self._training(cohort), rng)

    def _winner(self, training: Training, rng: np.random.Generator) -> int:
        cohort = training.measured
        splits = [(cohort, cohort)]
        if self.by == "cross-validation":
            fold = training.inner_folds(self.folds, rng)
            splits = [hold_out(cohort, fold == label) for label in np.unique(fold)]
        concordances = [
            pooled_c(
                harrell_c(risk_of(recipe.rebuild(train, seed=rng), test.patients), test.outcome)
                for train, test in splits
            )
            for recipe in self._contenders
        ]
        return int(np.argmax(concordances))

    def _refit(
        self, chosen: Signature, training: Training, rng: np.random.Generator
    ) -> Signature | None:
        winner = next(r for r in self._contenders if r.label() == chosen.details["winner"])
        return winner._refit(chosen, winner._training(training.measured), rng)

    @property
    def matrix_copies(self) -> int:
        return max(recipe.matrix_copies for recipe in self._contenders)

    def identity(self) -> object:
        return self.settings(), [recipe.identity() for recipe in self._contenders]

    def neighbours(self) -> list[Self]:
        fewer = [(*self.recipes[:k], *self.recipes[k + 1 :]) for k in range(len(self.recipes))]
        other_criterion = "apparent" if self.by == "cross-validation" else "cross-validation"
        return [
            self.changed(by=other_criterion),
            *(self.changed(recipes=r) for r in fewer if len(r) > 1),
        ]

    def _build(self, training: Training, rng: np.random.Generator) -> Model:
        winner = self._contenders[self._winner(training, rng)]
        model = winner._build(winner._training(training.measured), rng)
        if isinstance(model, Signature):
            return replace(model, details={**model.details, "winner": winner.label()})
        return Won(model, winner.label())

    def _steps(self) -> str:
        criterion = "apparent" if self.by == "apparent" else f"{self.folds}-fold cross-validated"
        steps = " ".join(f"({k}) {recipe._steps()}" for k, recipe in enumerate(self.recipes, 1))
        choice = f"Of {len(self.recipes)} procedures, the one with the best {criterion} C was kept."
        return f"{choice} {steps}"
