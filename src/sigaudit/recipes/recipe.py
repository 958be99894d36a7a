"""A recipe: every step from a cohort to a model, selection and tuning included."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    cast,
    overload,
)

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError
from sigaudit.recipes.origin import origin_of
from sigaudit.recipes.publishing import without_single_patients
from sigaudit.recipes.signature import Model, Signature
from sigaudit.recipes.training import Cutpoint, Training
from sigaudit.recipes.training_patients import training_patients_of
from sigaudit.recipes.within_groups import for_measured_expression
from sigaudit.stats.concordance import harrell_c
from sigaudit.storage import first_problem

Seed: TypeAlias = int | np.random.Generator
Count: TypeAlias = Annotated[int, Field(ge=1)]
Folds: TypeAlias = Annotated[int, Field(ge=3)]
Probability: TypeAlias = Annotated[float, Field(gt=0, le=1)]
Positive: TypeAlias = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Nearby: TypeAlias = Mapping[str, Sequence[object]]
ModelT_co = TypeVar("ModelT_co", covariant=True)


class _Builds(Protocol[ModelT_co]):
    def _build(self, training: Training, rng: np.random.Generator) -> ModelT_co: ...
    def _training(self, cohort: Cohort) -> Training: ...


class Recipe(BaseModel):
    """Plain settings, given by keyword. Fitting a cohort changes nothing in them.

    A recipe is also a scikit-learn estimator. `fit(X, y)`, with scikit-survival's `y`, keeps the
    model in `model_` for `predict` and `score`. Every column of `X` is then a gene.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: ClassVar[str]
    ties: Ties = "efron"
    cutpoint: Cutpoint = "median"
    _given: dict[str, Any] = PrivateAttr(default_factory=dict)
    _model: Model | None = PrivateAttr(None)
    _genes: int = PrivateAttr(0)

    if not TYPE_CHECKING:  # Type checkers go on seeing each recipe's own settings.

        def __init__(self, **settings):
            try:
                super().__init__(**settings)
            except ValidationError as error:
                known = ", ".join(type(self).model_fields)
                problem = first_problem(error, f"Bad setting for {self.name}")
                raise InputError(f"{problem} Its settings are {known}.") from None
            self._given = settings

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.name)

    @overload
    def fit(self: _Builds[ModelT_co], cohort: Cohort, *, seed: Seed = 0) -> ModelT_co: ...
    @overload
    def fit(self, cohort: ArrayLike, y: NDArray[np.void], *, seed: Seed = 0) -> Self: ...
    def fit(self, cohort: Any, y: Any = None, *, seed: Seed = 0) -> Any:
        """Build a model from a cohort's training side, and its patients with every covariate."""
        if isinstance(cohort, Cohort):
            cohort = cohort.training().complete_cases()
            model = self.rebuild(cohort, seed=seed)
            if not isinstance(model, Signature):
                return model
            return replace(
                without_single_patients(model, cohort.patients),
                origin=origin_of(cohort),
                training_patients=training_patients_of(cohort, model.genes),
            )
        outcome = _outcome_of(y)
        data = Cohort(_unlabelled(cohort), outcome.time, outcome.event)
        self._model, self._genes = self.fit(data, seed=seed), len(data.genes)
        return self

    def rebuild(self: _Builds[ModelT_co], cohort: Cohort, *, seed: Seed = 0) -> ModelT_co:
        """Fit without recording the training patients. For use inside trials."""
        training = self._training(cohort)
        model = self._build(training, np.random.default_rng(seed))
        return cast("ModelT_co", for_measured_expression(cast("Model", model), training))

    def fit_on(self, chosen: Signature, cohort: Cohort, *, seed: Seed = 0) -> Signature | None:
        """Fit the weights again, but keep a signature's genes. None if the recipe chooses none."""
        training = self._training(cohort)
        model = self._refit(chosen, training, np.random.default_rng(seed))
        return cast("Signature", for_measured_expression(model, training)) if model else None

    def changed(self, **settings: object) -> Self:
        return type(self)(**{**self._given, **settings})

    def neighbours(self) -> list[Self]:
        """Recipes that a researcher might as well have used, each one setting away."""
        found: list[Self] = []
        for setting, values in self._nearby().items():
            for value in values:
                neighbour = self.changed(**{setting: value})
                if neighbour != self and neighbour not in found:
                    found.append(neighbour)
        return found

    def settings(self) -> dict[str, Any]:
        return {"name": self.name, **self.model_dump(mode="json", exclude_none=True)}

    def label(self) -> str:
        """The name, with the settings that are not the defaults, as in top-genes:k=50."""
        usual = type(self)().settings()
        unusual = [f":{k}={v}" for k, v in self.settings().items() if usual.get(k) != v]
        return self.name + "".join(unusual).replace("True", "true").replace("False", "false")

    def describe(self) -> str:
        """The steps, as sentences for a methods section."""
        groups = {
            "median": "at the median score",
            "search": "at the cut-point with the largest log-rank statistic",
        }
        return f"{self._steps()} Risk groups were divided {groups[self.cutpoint]}."

    @property
    def needs_processes(self) -> bool:
        """Whether Python code does much of the work, which threads could not do side by side."""
        return False

    @property
    def matrix_copies(self) -> int:
        """How many copies of the whole matrix one rebuild holds at a time."""
        return 0

    def identity(self) -> object:
        """All that its results depend on, as far as that can be seen."""
        return self.settings()

    def _training(self, cohort: Cohort) -> Training:
        cohort = cohort.training().complete_cases()
        cohort.outcome.require_events(2, "a signature")
        return Training(cohort, self.ties, self.cutpoint)

    @abstractmethod
    def _build(self, training: Training, rng: np.random.Generator) -> Model: ...

    @abstractmethod
    def _steps(self) -> str: ...

    def _refit(
        self, chosen: Signature, training: Training, rng: np.random.Generator
    ) -> Signature | None:
        return None

    def _nearby(self) -> Nearby:
        return {}

    # The rest is scikit-learn's estimator interface.

    @property
    def model_(self) -> Model:
        if self._model is None:
            raise InputError("Call fit(X, y) first. fit(cohort) returns its model instead.")
        return self._model

    def predict(self, x: ArrayLike) -> Floats:
        model, patients = self.model_, Patients(_unlabelled(x))
        if len(patients.genes) != self._genes and not isinstance(x, pd.DataFrame):
            raise InputError(
                f"X has {len(patients.genes):,} columns, but had {self._genes:,} in fit."
            )
        return model.risk(patients)

    def score(self, x: ArrayLike, y: NDArray[np.void]) -> float:
        return harrell_c(self.predict(x), _outcome_of(y)).value

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self)

    def set_params(self, **settings: object) -> Self:
        changed = self.changed(**settings)
        vars(self).update(vars(changed))
        self._given, self._model = changed._given, None
        return self

    def __delattr__(self, name: str) -> None:
        # scikit-learn pins a private note on an estimator while it fits, then removes it.
        if name.startswith("_") and name in vars(self):
            del vars(self)[name]
        else:
            super().__delattr__(name)

    def __sklearn_clone__(self) -> Self:
        return self.changed()

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None

    def __sklearn_tags__(self) -> object:
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags(None, TargetTags(required=True), input_tags=InputTags(allow_nan=True))


class SignatureRecipe(Recipe):
    """A recipe that chooses genes, and returns a `Signature`."""

    def _refit(
        self, chosen: Signature, training: Training, rng: np.random.Generator
    ) -> Signature | None:
        columns = training.cohort.patients.table.columns(chosen.genes)
        return self._weigh(training, np.sort(columns[training.survey.usable[columns]]), rng)

    @abstractmethod
    def _build(self, training: Training, rng: np.random.Generator) -> Signature: ...

    def _weigh(self, training: Training, genes: Ints, rng: np.random.Generator) -> Signature:
        """The recipe's last step, on genes that are given."""
        return training.cox_signature(genes)


def _unlabelled(x: ArrayLike) -> ArrayLike:
    """scikit-learn goes by position, and a bootstrap sample repeats its row labels."""
    return x.reset_index(drop=True) if isinstance(x, pd.DataFrame) else x


def _outcome_of(y: object) -> Outcome:
    fields = np.asarray(y).dtype.names or ()
    if len(fields) != 2 or np.asarray(y)[fields[0]].dtype != bool:
        raise InputError(
            "fit() takes a Cohort, or X and a structured array y of (event as bool, time)."
        )
    return Outcome.checked(np.asarray(y)[fields[1]], np.asarray(y)[fields[0]])
