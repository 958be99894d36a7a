"""Recipes as scikit-learn estimators (docs/own-code.md).

An estimator changes, and a recipe does not. So `clone` gives scikit-learn a `RecipeEstimator`, and
a recipe that is fitted without being cloned keeps one for `predict`. scikit-learn is imported only
where it is the caller, or where the user's own estimator needs it.
"""

from collections import defaultdict
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, Generic, NoReturn, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.recipes.scikit_learn_data import (
    check_features,
    expression_of,
    feature_names,
    outcome_of,
)
from sigaudit.recipes.settings import RecipeSettings
from sigaudit.recipes.signature import Model
from sigaudit.stats.concordance import harrell_c

RecipeT = TypeVar("RecipeT", bound=RecipeSettings)


class RecipeEstimator(Generic[RecipeT]):
    """A recipe as a scikit-learn estimator, whose parameters are the recipe's settings.

    Every column of `X` is a gene, and `y` is scikit-survival's structured array. As in
    scikit-learn, the values given to `set_params` are checked by `fit`.

    Parameters
    ----------
    recipe : Recipe
        The settings to start from. The recipe itself is left as it is.

    Attributes
    ----------
    model_ : Signature or other model
        What the recipe built.
    n_features_in_ : int
        The number of columns in `fit`.
    feature_names_in_ : ndarray of str
        Their names, if `X` was a DataFrame whose columns are named with text.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> y = np.rec.fromarrays([cohort.event, cohort.time])
    >>> estimator = sa.recipes.RecipeEstimator(sa.recipes.TopGenes()).set_params(k=3)
    >>> len(estimator.fit(cohort.patients.expression, y).model_.genes)
    3
    >>> estimator.recipe.label()
    'top-genes:k=3'
    """

    # The mark that tells `direction_of` that a higher prediction means a higher hazard.
    _predict_risk_score = True

    def __init__(self, recipe: RecipeT) -> None:
        self._recipe_class = type(recipe)
        self._parameters = recipe._arguments()

    def __repr__(self) -> str:
        fields = self._recipe_class.model_fields
        unusual = [
            f"{name}={value!r}"
            for name, value in self._parameters.items()
            if repr(value) != repr(fields[name].default)
        ]
        return f"RecipeEstimator({self._recipe_class.__name__}({', '.join(unusual)}))"

    def __getattr__(self, name: str) -> Any:
        """Parameters can be read as attributes, as those of any estimator can."""
        try:
            return vars(self)["_parameters"][name]
        except KeyError:
            raise AttributeError(f"'RecipeEstimator' object has no attribute {name!r}") from None

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self).get("_parameters", ()):
            self.set_params(**{name: value})
        else:
            super().__setattr__(name, value)

    @property
    def recipe(self) -> RecipeT:
        """The recipe that has the present parameters as its settings."""
        return self._recipe_class(**self._parameters)

    def fit(self, x: ArrayLike, y: NDArray[np.void], *, seed: Any = 0) -> Self:
        """Build the recipe's model, and keep it in `model_`."""
        recipe: Any = self.recipe
        outcome = outcome_of(y)
        cohort = Cohort(expression_of(x), outcome.time, outcome.event)
        self.model_: Model = recipe.fit(cohort, seed=seed)
        self._genes, self.n_features_in_ = cohort.genes, len(cohort.genes)
        vars(self).pop("feature_names_in_", None)
        if (names := feature_names(x)) is not None:
            self.feature_names_in_ = names
        return self

    def predict(self, x: ArrayLike) -> Floats:
        """A score for each row. Higher means higher hazard."""
        if not self.__sklearn_is_fitted__():
            _raise_not_fitted()
        patients = Patients(expression_of(x))
        check_features(self, feature_names(x), len(patients.genes))
        # The model finds its genes by name, while scikit-learn goes by position.
        return self.model_.risk(patients.with_table(replace(patients.table, genes=self._genes)))

    def score(self, x: ArrayLike, y: NDArray[np.void]) -> float:
        """Harrell's C."""
        return harrell_c(self.predict(x), outcome_of(y)).value

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also nested ones, such as `learner__alpha` and `recipes__0__k`."""
        parameters = dict(self._parameters)
        if deep:
            for name, value in self._parameters.items():
                parameters |= _nested_parameters(name, value)
        return parameters

    def set_params(self, **parameters: object) -> Self:
        """Change parameters, nested ones included. If one is unknown, none is changed."""
        self._parameters = _with_changes(self._parameters, parameters, self._recipe_class.name)
        return self

    def __sklearn_clone__(self) -> Self:
        from sklearn.base import clone

        unfitted = object.__new__(type(self))
        unfitted._recipe_class = self._recipe_class
        unfitted._parameters = clone(self._parameters, safe=False)
        return unfitted

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def __sklearn_tags__(self) -> object:
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags(None, TargetTags(required=True), input_tags=InputTags(allow_nan=True))


class EstimatorMethods(RecipeSettings):
    """Lets a recipe stand where an estimator is expected, by passing each call on to one."""

    # What the last `fit(X, y)` left. It is no setting, so equality and copies take no notice of it.
    _fitted: RecipeEstimator[Any] | None = None

    @property
    def _estimator(self) -> RecipeEstimator[Any]:
        return RecipeEstimator(self) if self._fitted is None else self._fitted

    @property
    def model_(self) -> Model:
        """The model of the last `fit(X, y)`."""
        return self._estimator.model_

    @property
    def n_features_in_(self) -> int:
        """The number of columns in the last `fit(X, y)`."""
        return self._estimator.n_features_in_

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The names of the columns in the last `fit(X, y)`, if they had any."""
        return self._estimator.feature_names_in_

    def predict(self, x: ArrayLike) -> Floats:
        """After `fit(X, y)`, a score for each row. Higher means higher hazard."""
        return self._estimator.predict(x)

    def score(self, x: ArrayLike, y: NDArray[np.void]) -> float:
        """After `fit(X, y)`, Harrell's C."""
        return self._estimator.score(x, y)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, as scikit-learn names them."""
        return self._estimator.get_params(deep)

    def set_params(self, **parameters: object) -> Self:
        """Refuse any change. scikit-learn's searches make theirs on a clone, which allows them."""
        # A changed copy would not do, since a pipeline ignores what its steps return from here.
        if parameters:
            raise InputError(
                "A recipe's settings cannot be changed in place. Use recipe.changed(...) for a new "
                "recipe, or call set_params on sklearn.base.clone of the recipe or its pipeline."
            )
        return self

    def __delattr__(self, name: str) -> None:
        # A pipeline puts a private attribute on its step while it fits, and then removes it.
        if name.startswith("_") and name in vars(self):
            del vars(self)[name]
        else:
            super().__delattr__(name)

    def __sklearn_clone__(self) -> RecipeEstimator[Self]:
        return RecipeEstimator(self).__sklearn_clone__()

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    def __sklearn_tags__(self) -> object:
        return self._estimator.__sklearn_tags__()


def is_estimator(candidate: object) -> bool:
    has_methods = all(hasattr(candidate, name) for name in ("fit", "predict", "get_params"))
    return has_methods and not isinstance(candidate, type)


def _raise_not_fitted() -> NoReturn:
    message = "Call fit(X, y) first. fit(cohort) returns its model instead."
    if find_spec("sklearn") is None:
        raise InputError(message)
    from sklearn.exceptions import NotFittedError

    raise NotFittedError(message)


def _nested_parameters(name: str, value: Any) -> dict[str, Any]:
    """Those of an estimator, or of each estimator in a list, where its position is its name."""
    if is_estimator(value):
        return {f"{name}__{inner}": setting for inner, setting in value.get_params().items()}
    nested = {}
    if isinstance(value, list | tuple):
        for position, member in enumerate(value):
            if is_estimator(member):
                nested[f"{name}__{position}"] = member
                nested |= _nested_parameters(f"{name}__{position}", member)
    return nested


def _with_changes(values: dict[str, Any], changes: dict[str, Any], owner: str) -> dict[str, Any]:
    """A changed copy. Nested changes come last, so that they reach a new learner."""
    changed = dict(values)
    nested: dict[str, dict[str, Any]] = defaultdict(dict)
    for path, value in changes.items():
        name, separator, inner = path.partition("__")
        if name not in values:
            raise InputError(f"{owner} has no parameter {name!r}. It has {', '.join(values)}.")
        if separator:
            nested[name][inner] = value
        else:
            changed[name] = value
    for name, inner_changes in nested.items():
        changed[name] = _with_nested_changes(changed[name], inner_changes, name)
    return changed


def _with_nested_changes(value: Any, changes: dict[str, Any], name: str) -> Any:
    if isinstance(value, list | tuple):
        by_position = {str(position): member for position, member in enumerate(value)}
        return tuple(_with_changes(by_position, changes, name).values())
    if not is_estimator(value):
        raise InputError(f"{name} is {value!r}, which has no parameters to set.")
    from sklearn.base import clone

    return clone(value).set_params(**changes)  # The original may belong to a recipe.
