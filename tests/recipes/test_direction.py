"""Estimators that predict a time, inside wrappers that hide it."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.ensemble import BaggingRegressor
from sklearn.feature_selection import RFE, RFECV, SelectFromModel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.linear_model import CoxPHSurvivalAnalysis, IPCRidge
from sksurv.meta import MeanEstimator, Stacking
from sksurv.svm import FastSurvivalSVM

import sigaudit as sa
from sigaudit.recipes import PLS, as_recipe
from sigaudit.recipes.direction import MARK

from cohorts import as_cohort, simulated, tables

TIME, RISK = IPCRidge(alpha=50), CoxPHSurvivalAnalysis(alpha=50)
SVM = FastSurvivalSVM(rank_ratio=0.5, fit_intercept=True)
NEW = simulated(seed=4, effect=1.5, patients=300, genes=8)


def training(effect=1.5):
    expression, clinical = tables(effect=effect, genes=8)
    return as_cohort(expression, clinical.assign(time=clinical.time + 1))


class Wrapper(RegressorMixin, BaseEstimator):
    """Averages its members' predictions, and passes the average through `after`."""

    def __init__(self, members, after=np.positive):
        self.members, self.after = members, after

    def fit(self, x, y):
        self.fitted_ = {k: clone(member).fit(x, y) for k, member in enumerate(self.members)}
        return self

    def predict(self, x):
        return self.after(np.mean([member.predict(x) for member in self.fitted_.values()], axis=0))


class Selecting(Wrapper):
    """The first member only chooses columns for the second."""

    def fit(self, x, y):
        self.chooser_ = clone(self.members[0]).fit(x, y)
        self.columns_ = np.argsort(-np.abs(self.chooser_.coef_))[:4]
        self.learner_ = clone(self.members[1]).fit(x.iloc[:, self.columns_], y)
        return self

    def predict(self, x):
        return self.after(self.learner_.predict(x.iloc[:, self.columns_]))


class SelectingAndAdding(Selecting):
    def predict(self, x):
        return x.to_numpy() @ self.chooser_.coef_ + 0.01 * super().predict(x)


class Hiding(BaseEstimator):
    """Keeps its fitted estimator only inside the function that `hide` makes of it."""

    def __init__(self, hide):
        self.hide = hide

    def fit(self, x, y):
        self.function_ = self.hide(clone(TIME).fit(x, y))
        return self

    def predict(self, x):
        return self.function_(x)


class Helper:
    __slots__ = ("inner",)

    def __init__(self, inner):
        self.inner = inner

    def __call__(self, x):
        return self.inner.predict(x)


class Reversing(IPCRidge):
    def predict(self, x):
        return -super().predict(x)


class MarkedReversing(Reversing):
    _predict_risk_score = True


class ByCoefficients(Wrapper):
    def predict(self, x):
        return x.to_numpy() @ self.fitted_[0].coef_


class Marked(ByCoefficients):
    _predict_risk_score = False


class UnmarkedRisk(BaseEstimator):
    def fit(self, x, y):
        self.coef_ = (y["event"] - y["event"].mean()) @ np.asarray(x)
        return self

    def predict(self, x):
        return np.asarray(x) @ self.coef_


WRAPPED = {
    "rfe": RFE(TIME, n_features_to_select=4),
    "rfecv": RFECV(TIME, step=4, cv=2, min_features_to_select=4, scoring=lambda *_: 0.5),
    "rfe of an svm": RFE(SVM, step=4),
    "rfe in a search in a pipeline": make_pipeline(
        StandardScaler(), GridSearchCV(RFE(TIME, step=4), {"n_features_to_select": [4]}, cv=2)
    ),
    "bagging": BaggingRegressor(TIME, n_estimators=3),
    "voting": Wrapper([TIME, make_pipeline(StandardScaler(), RFE(TIME, step=4))]),
    "a transformed target": Wrapper([TIME], np.log),
    "ranks": Wrapper([TIME], rankdata),
    "reversed by its wrapper": Wrapper([TIME], np.negative),
    "reversed twice": Wrapper([Wrapper([TIME], np.reciprocal)], np.negative),
    "a risk less a time": Wrapper([RISK, Wrapper([TIME], np.negative)]),
    "marked": Marked([TIME]),
    "a mean of times": Stacking(MeanEstimator(), [("a", TIME), ("b", IPCRidge())]),
    "a time stacked on a risk": Stacking(IPCRidge(), [("a", RISK)]),
    "a risk stacked on a time": Stacking(CoxPHSurvivalAnalysis(), [("a", TIME)]),
    "selection by rfe": make_pipeline(RFE(TIME, step=4), RISK),
    "selection in a wrapper": Wrapper([make_pipeline(SelectFromModel(TIME), UnmarkedRisk())]),
    "own selection": Selecting([TIME, RISK]),
    "own selection and learner": Selecting([TIME, UnmarkedRisk()]),
    "own selection, reversed": Selecting([TIME, RISK], np.negative),
    "own selection and learner, reversed": Selecting([TIME, UnmarkedRisk()], np.negative),
    "in a helper": Hiding(Helper),
    "in a helper's method": Hiding(lambda inner: Helper(inner).__call__),
    "in a closure": Hiding(lambda inner: lambda x: inner.predict(x)),
    "in a default": Hiding(lambda inner: lambda x, kept=inner: kept.predict(x)),
    "in a partial": Hiding(lambda inner: partial(lambda kept, x: kept.predict(x), inner)),
    "a marked subclass": MarkedReversing(alpha=50),
    "a recipe with a learner of times": Wrapper([PLS(learner=TIME, components=1)]),
    "selection by a risk": Selecting([RISK, TIME]),
    "a search over both kinds": GridSearchCV(
        Pipeline([("last", TIME)]), {"last": [IPCRidge(alpha=1e9), RISK]}, cv=2
    ),
}


def test_scikit_survival_still_marks_its_estimators():
    assert getattr(TIME, MARK) is False
    assert getattr(FastSurvivalSVM(rank_ratio=1.0), MARK) is True
    assert not hasattr(RISK, MARK)


@pytest.mark.parametrize("name", WRAPPED)
def test_higher_scores_mean_higher_hazard(name):
    risk = as_recipe(WRAPPED[name]).fit(training()).risk(NEW)
    assert sa.concordance(risk, NEW.time, NEW.event).value > 0.65


def test_so_they_do_in_a_learner_of_pls():
    risk = PLS(learner=Wrapper([TIME]), folds=3).fit(training()).risk(NEW)
    assert sa.concordance(risk, NEW.time, NEW.event).value > 0.65


def test_the_direction_owes_nothing_to_how_well_it_predicts():
    cohort = training(effect=0.0)
    wrapped, bare = (as_recipe(e).fit(cohort).risk(NEW) for e in (Wrapper([TIME]), TIME))
    assert_allclose(wrapped, bare)


@pytest.mark.parametrize(
    "estimator",
    [
        Wrapper([TIME, RISK]),
        Wrapper([TIME, UnmarkedRisk()]),
        ByCoefficients([TIME]),
        SelectingAndAdding([TIME, RISK]),
        Hiding(lambda inner: inner.predict),
        Reversing(),
        make_pipeline(StandardScaler(), Reversing()),
        Wrapper([Reversing()]),
    ],
)
def test_a_direction_that_cannot_be_told_is_refused(estimator):
    with pytest.raises(sa.InputError, match="Cannot tell whether"):
        sa.audit(training(), estimator, effort="quick", jobs=1)
