"""Recipes keep scikit-learn's conventions, while their own settings stay frozen."""

import pickle
import subprocess
import sys
from unittest import SkipTest

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from sksurv.linear_model import CoxPHSurvivalAnalysis, IPCRidge
from sksurv.util import Surv

import sigaudit as sa
from sigaudit.recipes import PLS, RECIPES, BestOf, Ridge, TopGenes, as_recipe, scikit_learn

from cohorts import as_cohort, tables

X, CLINICAL = tables(effect=1.5, genes=12)
Y = Surv.from_arrays(CLINICAL.event, CLINICAL.time + 1)
pytestmark = pytest.mark.filterwarnings("ignore:.*does not inherit from")

# These checks want another wording or type of error. The test makes sure that there is an error.
REFUSED_IN_OUR_WORDS = {
    "check_do_not_raise_errors_in_init_or_set_params",  # A recipe checks its settings at once.
    "check_dtype_object",
    "check_estimators_empty_data_messages",
    "check_fit2d_1sample",
    "check_fit2d_predict1d",
}


@pytest.fixture
def survival_target(monkeypatch):
    """The checks pass a plain `y`, for which a survival outcome of that length stands in."""
    outcome_of = scikit_learn.outcome_of

    def stand_in(y):
        if y is not None:
            time = 1 + np.random.default_rng(0).permutation(len(np.asarray(y)))
            y = Surv.from_arrays(np.ones(len(time), bool), time)
        return outcome_of(y)

    monkeypatch.setattr(scikit_learn, "outcome_of", stand_in)


@pytest.mark.usefixtures("survival_target")
def test_the_checks_of_scikit_learn():
    results = estimator_checks.check_estimator(TopGenes(), on_fail=None, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 25
    for result in results:
        error = result["exception"]
        if result["check_name"] in REFUSED_IN_OUR_WORDS:
            assert isinstance(error.__cause__ or error, sa.InputError)
        else:
            assert error is None or isinstance(error, SkipTest), result["check_name"]


@pytest.mark.usefixtures("survival_target")
@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_set_params,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_estimators_overwrite_params,
        estimator_checks.check_estimators_pickle,
        estimator_checks.check_dataframe_column_names_consistency,
    ],
)
def test_the_checks_that_depend_on_the_recipe(name, check):
    few_steps = {"most_steps": 3} if name in ("tgd", "coxboost") else {}
    check(name, RECIPES[name](**few_steps))


def test_a_recipe_predicts_after_it_is_fitted_and_is_the_same_recipe_still():
    recipe = TopGenes(k=3)
    assert not hasattr(recipe, "n_features_in_")
    with pytest.raises(NotFittedError, match=r"fit\(X, y\) first"):
        recipe.predict(X)
    assert recipe.fit(X, Y) is recipe
    assert_array_equal(recipe.predict(X), recipe.model_.risk(X))
    assert recipe.score(X, Y) > 0.65
    assert (recipe.n_features_in_, list(recipe.feature_names_in_)) == (12, list(X))
    assert_array_equal(pickle.loads(pickle.dumps(recipe)).predict(X), recipe.predict(X))
    assert recipe in {TopGenes(k=3)}
    assert not any(hasattr(copy, "model_") for copy in (recipe.changed(), clone(recipe)))


def test_columns_without_names_are_taken_by_position():
    recipe = TopGenes(k=3).fit(X, Y)
    with pytest.warns(UserWarning, match="by position"):
        assert_array_equal(recipe.predict(X.to_numpy()), recipe.predict(X))
    estimator = clone(recipe).fit(X, Y).fit(X.to_numpy(), Y)
    assert not hasattr(estimator, "feature_names_in_")


def test_a_pipeline_fits_its_recipe_but_only_its_clone_can_change_it():
    pipeline = make_pipeline(StandardScaler(), TopGenes(k=3))
    assert pipeline.fit(X, Y).score(X, Y) > 0.65
    with pytest.raises(sa.InputError, match="clone"):
        pipeline.set_params(topgenes__k=5)
    search = GridSearchCV(pipeline, {"topgenes__k": [5]}, cv=2).fit(X, Y)
    assert len(search.best_estimator_[-1].model_.genes) == 5
    assert as_recipe(search.best_estimator_[-1]) == TopGenes(k=5)
    assert pipeline[-1] == TopGenes(k=3)


def test_parameters_are_attributes_and_their_values_are_checked_by_fit():
    estimator = clone(TopGenes())
    estimator.k = 0
    assert (estimator.k, repr(estimator)) == (0, "RecipeEstimator(TopGenes(k=0))")
    with pytest.raises(sa.InputError, match="'k'"):
        estimator.fit(X, Y)
    with pytest.raises(sa.InputError, match="no parameter 'colour'"):
        estimator.set_params(k=3, colour="red")
    assert estimator.k == 0


def test_a_search_reaches_the_learner_and_leaves_the_original_alone():
    recipe = PLS(learner=CoxPHSurvivalAnalysis(alpha=1), components=1, folds=3)
    search = GridSearchCV(recipe, {"learner__alpha": [7]}, cv=2).fit(X, Y)
    assert search.best_estimator_.model_.estimator.alpha == 7
    sa.recipes.RecipeEstimator(recipe).set_params(learner__alpha=9)
    assert recipe.get_params()["learner__alpha"] == 1
    replaced = clone(PLS()).set_params(learner__alpha=2, learner=IPCRidge())
    assert replaced.recipe.learner.alpha == 2
    with pytest.raises(sa.InputError, match="no parameters"):
        clone(PLS()).set_params(learner__alpha=2)


def test_contenders_are_named_by_position():
    estimator = clone(BestOf()).set_params(recipes__0=Ridge(), recipes__1__k=4)
    assert estimator.get_params()["recipes__1__k"] == 4
    assert estimator.recipe == BestOf(recipes=["ridge", "top-genes:k=4"])
    with pytest.raises(sa.InputError, match="no parameter '2'"):
        estimator.set_params(recipes__2__k=4)


def test_a_recipe_inside_an_audited_search_predicts_a_risk_whatever_its_learner_does():
    cohort = as_cohort(X, CLINICAL.assign(time=Y["time"]))
    search = GridSearchCV(PLS(learner=IPCRidge(), folds=3), {"components": [1]}, cv=2)
    risk = as_recipe(search).fit(cohort).risk(cohort)
    assert sa.concordance(risk, cohort.time, cohort.event).value > 0.65


def test_scikit_learn_is_not_needed():
    code = """
import sys
sys.modules["sklearn"] = None
import numpy as np, pytest, sigaudit as sa
cohort, recipe = sa.simulate(80, genes=30).cohort, sa.recipes.TopGenes(k=3)
x, y = cohort.patients.expression, np.rec.fromarrays([cohort.event, cohort.time])
with pytest.raises(sa.InputError, match="first"):
    recipe.predict(x)
assert recipe.fit(x, y).score(x, y) > 0.5
"""
    subprocess.run([sys.executable, "-c", code], check=True)
