"""A recipe: every step from a cohort to a model, selection and tuning included."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import (
    Annotated,
    Any,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    cast,
    overload,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Ties
from sigaudit.kernels.arrays import Ints
from sigaudit.recipes.origin import origin_of
from sigaudit.recipes.publishing import without_single_patients
from sigaudit.recipes.scikit_learn import EstimatorMethods, RecipeEstimator
from sigaudit.recipes.signature import Model, Signature
from sigaudit.recipes.training import Cutpoint, Training
from sigaudit.recipes.training_patients import training_patients_of
from sigaudit.recipes.within_groups import for_measured_expression

Seed: TypeAlias = int | np.random.Generator
Count: TypeAlias = Annotated[int, Field(ge=1)]
Folds: TypeAlias = Annotated[
    int,
    Field(
        ge=3,
        description="The number of cross-validation folds for tuning, at most one for each event.",
    ),
]
Probability: TypeAlias = Annotated[float, Field(gt=0, le=1)]
Nearby: TypeAlias = Mapping[str, Sequence[object]]
ModelT_co = TypeVar("ModelT_co", covariant=True)

# The usual numbers of tuning folds, which the neighbours of a recipe try.
USUAL_FOLDS = (5, 10)


class _Builds(Protocol[ModelT_co]):
    """Lets type checkers see that `fit` returns the kind of model that `_build` does."""

    def _build(self, training: Training, rng: np.random.Generator) -> ModelT_co: ...
    def _training(self, cohort: Cohort) -> Training: ...


class Recipe(EstimatorMethods):
    """Every step from a cohort to a model. A recipe holds settings, which never change.

    It can also stand in for a scikit-learn estimator: see `fit` and `RecipeEstimator`.

    Examples
    --------
    >>> recipe = sa.recipes.TopGenes(k=5)
    >>> isinstance(recipe, sa.recipes.Recipe), recipe.k
    (True, 5)
    """

    ties: Ties = Field(
        default="efron", description="The approximation that Cox models use for tied event times."
    )
    cutpoint: Cutpoint = Field(
        default="median",
        description=(
            "Where the risk groups divide: at the median score, or with 'search' at the largest "
            "log-rank statistic that leaves a tenth of the patients on each side."
        ),
    )

    @overload
    def fit(self: _Builds[ModelT_co], cohort: Cohort, *, seed: Seed = 0) -> ModelT_co: ...
    @overload
    def fit(self, cohort: ArrayLike, y: NDArray[np.void], *, seed: Seed = 0) -> Self: ...
    def fit(self, cohort: Any, y: Any = None, *, seed: Seed = 0) -> Any:
        """Build a model.

        Parameters
        ----------
        cohort : Cohort or array-like
            A cohort, of which only the training side of any split is used, and only the patients
            who have every covariate. Or scikit-learn's `X`, in which every column is a gene.
        y : structured array, optional
            With `X`, the outcome as scikit-survival holds it: the event as bool, then the time.
        seed : int or numpy.random.Generator, default 0
            The source of any random choice, such as the tuning folds.

        Returns
        -------
        Signature, other model or Recipe
            For a cohort, the model. That is a `Signature` unless another learner or your own code
            made it, and it always has `risk(patients)`. For `X` and `y`, the recipe itself, which
            keeps the model in `model_` for `predict` and `score`.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> sa.recipes.TopGenes(k=5).fit(cohort, seed=0)
        Signature(genes=5, covariates=[])
        >>> X, y = cohort.patients.expression, np.rec.fromarrays([cohort.event, cohort.time])
        >>> sa.recipes.TopGenes(k=5).fit(X, y).predict(X).shape
        (80,)
        """
        if not isinstance(cohort, Cohort):
            self._fitted = RecipeEstimator(self).fit(cohort, y, seed=seed)
            return self
        cohort = cohort.training().complete_cases()
        model = self.rebuild(cohort, seed=seed)
        if not isinstance(model, Signature):
            return model
        return replace(
            without_single_patients(model, cohort.patients),
            origin=origin_of(cohort),
            training_patients=training_patients_of(cohort, model.genes),
        )

    def rebuild(self: _Builds[ModelT_co], cohort: Cohort, *, seed: Seed = 0) -> ModelT_co:
        """Fit without recording the training patients. For use inside trials."""
        training = self._training(cohort)
        model = self._build(training, np.random.default_rng(seed))
        return cast("ModelT_co", for_measured_expression(cast("Model", model), training))

    def fit_on(self, chosen: Signature, cohort: Cohort, *, seed: Seed = 0) -> Signature | None:
        """Fit new weights to a signature's genes. None if this recipe does not choose genes."""
        training = self._training(cohort)
        model = self._refit(chosen, training, np.random.default_rng(seed))
        return cast("Signature", for_measured_expression(model, training)) if model else None

    def neighbours(self) -> list[Self]:
        """List the recipes that a researcher might as well have used.

        Returns
        -------
        list of Recipe
            Each differs from this recipe by one choice. An audit's fragility question tries them.

        Examples
        --------
        >>> [neighbour.k for neighbour in sa.recipes.TopGenes(k=20).neighbours()]
        [10, 15, 30, 40]
        """
        neighbours: list[Self] = []
        for setting, values in self._nearby().items():
            for value in values:
                neighbour = self.changed(**{setting: value})
                if neighbour != self and neighbour not in neighbours:
                    neighbours.append(neighbour)
        return neighbours

    def label(self) -> str:
        """The name, with the settings that are not the defaults, as in top-genes:k=50."""
        defaults = type(self)().settings()
        changes = "".join(
            f":{name}={value}"
            for name, value in self.settings().items()
            if defaults.get(name) != value
        )
        return self.name + changes.replace("True", "true").replace("False", "false")

    def describe(self) -> str:
        """The steps, as sentences for a methods section."""
        cutpoints = {
            "median": "at the median score",
            "search": "at the cut-point with the largest log-rank statistic",
        }
        return f"{self._steps()} Risk groups were divided {cutpoints[self.cutpoint]}."

    @property
    def needs_processes(self) -> bool:
        """Whether much of the work is Python code, which threads cannot run in parallel."""
        return False

    @property
    def matrix_copies(self) -> int:
        """How many copies of the whole matrix one rebuild holds at a time."""
        return 0

    def identity(self) -> object:
        """Everything that the results are known to depend on. A checkpoint is named after it."""
        return self.settings()

    def _training(self, cohort: Cohort) -> Training:
        cohort = cohort.training().complete_cases()
        cohort.outcome.require_events(2, "a signature")
        return Training(cohort, self.ties, self.cutpoint)

    @abstractmethod
    def _build(self, training: Training, rng: np.random.Generator) -> Model:
        """Run every step on the training patients."""

    @abstractmethod
    def _steps(self) -> str:
        """Describe those steps, in sentences for a methods section."""

    def _refit(
        self, chosen: Signature, training: Training, rng: np.random.Generator
    ) -> Signature | None:
        """Do the work of `fit_on`."""
        return None

    def _nearby(self) -> Nearby:
        """For each setting, the other values that `neighbours` tries."""
        return {}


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
        """Run only the recipe's last step, which gives weights to these genes."""
        return training.cox_signature(genes)
