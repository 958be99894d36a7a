import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import sigaudit as sa
from sigaudit.kernels.exponential import vector_exp

from cohorts import random_survival
from oracles import TIED, VETERAN, R, plain_cox, veteran_design

X = [2, 0, 3, 1, 5, 1]
TIES = st.sampled_from(["efron", "breslow"])


@pytest.mark.parametrize("ties", ["efron", "breslow"])
@pytest.mark.parametrize("model", ["plain", "offset", "strata", "both"])
def test_agrees_with_coxph_on_heavy_ties_and_zero_times(ties, model):
    assert ((TIED.time == 0) & (TIED.event == 1)).sum() > 10
    fit = sa.cox(
        TIED[["age", "treated", "g1", "g2"]],
        TIED.time,
        TIED.event,
        ties=ties,
        offset=TIED["shift"] if model in ("offset", "both") else None,
        strata=TIED.site if model in ("strata", "both") else None,
    )
    expected = R["cox"][ties][model]
    assert_allclose(fit.coef, expected["coef"], rtol=1e-8)
    assert_allclose(fit.se, expected["se"], rtol=1e-8)
    assert_allclose([fit.loglik_null, fit.loglik], expected["loglik"], rtol=1e-10)
    if "baseline" in expected:
        assert_allclose(fit.baseline_hazard().cumulative_hazard, expected["baseline"], rtol=1e-8)


def test_veteran():
    fit = sa.cox(veteran_design(), VETERAN.time, VETERAN.status)
    expected = [
        0.3030480951,
        -0.0089031651,
        0.8563403759,
        1.1788070294,
        0.4023321968,
        -0.0326854827,
    ]
    assert_allclose(fit.coef, expected, atol=1e-8)
    assert_allclose([fit.loglik_null, fit.loglik], [-505.44905, -474.45779], atol=1e-5)
    assert list(fit.to_frame().index) == ["trt", "age", "smallcell", "adeno", "large", "karno"]


def test_three_patients_by_hand():
    # L = r / (2r + 1) × 1 / (r + 1) is largest at r = 1 / sqrt(2).
    fit, r = sa.cox([1, 0, 1], [1, 2, 3], [1, 1, 1]), 2**-0.5
    assert fit.coef[0] == pytest.approx(np.log(r), abs=1e-10)
    assert fit.se[0] ** -2 == pytest.approx(2 * r / (2 * r + 1) ** 2 + r / (r + 1) ** 2)


@pytest.mark.parametrize(("ties", "expected"), [("efron", 0.027931), ("breslow", 0.021775)])
def test_tied_events(ties, expected):
    fit = sa.cox(X, [1, 1, 1, 2, 2, 3], [1, 1, 1, 1, 1, 0], ties=ties)
    assert fit.coef[0] == pytest.approx(expected, abs=1e-6)


def test_status_one_and_two():
    assert sa.cox(X, range(1, 7), [2, 1, 2, 2, 1, 2]).coef[0] == pytest.approx(-0.09883, abs=1e-5)


def test_times_that_differ_by_rounding_are_tied():
    event = [1, 1, 1, 1, 1, 0]
    near = sa.cox(X, [0.3, 0.1 + 0.2, 0.3, 2, 2, 3], event)
    assert near.coef[0] == sa.cox(X, [1, 1, 1, 2, 2, 3], event).coef[0]


def test_unbounded_coefficient_is_flagged_and_the_other_is_not():
    x, time, event, _ = random_survival(3, 1)
    fit = sa.cox(np.column_stack((x, ~event)), time, event)
    assert fit.unbounded.tolist() == [False, True]
    assert fit.coef[1] == -np.inf
    assert fit.coef[0] == pytest.approx(
        sa.cox(x[event], time[event], event[event]).coef[0], abs=1e-7
    )
    assert np.isfinite(fit.linear_predictor).all()


def test_a_coefficient_of_exactly_zero_is_not_unbounded():
    fit = sa.cox([1, 0, 1, 0], [1, 1, 2, 2], [1, 1, 1, 1])
    assert fit.coef[0] == pytest.approx(0, abs=1e-12)
    assert not fit.unbounded[0]


def test_more_columns_than_events_is_unbounded_but_still_ranks():
    x, time, event, rng = random_survival(1, 22)
    time = rng.permutation(25)
    fit = sa.cox(x[:25], time, event[:25])
    assert fit.unbounded.any()
    assert sa.concordance(fit.linear_predictor, time, event[:25]).value == 1


def test_the_later_of_two_aliased_columns_is_flagged():
    x = np.column_stack((VETERAN.karno, 2 * VETERAN.karno, np.full(len(VETERAN), 0.1)))
    fit = sa.cox(x, VETERAN.time, VETERAN.status)
    assert fit.aliased.tolist() == [False, True, True]
    assert fit.coef[0] == pytest.approx(-0.033423746, abs=1e-8)
    assert np.isnan(fit.coef[1:]).all()


def test_patients_with_equal_covariates_get_equal_scores():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((7, 9))[np.arange(203) % 7]
    fit = sa.cox(x, rng.exponential(size=203), np.ones(203))
    assert len(np.unique(fit.linear_predictor)) == 7


@given(st.integers(0, 10_000), TIES, st.integers(1, 3))
def test_the_fit_is_the_maximum_of_the_plain_likelihood(seed, ties, strata_count):
    x, time, event, rng = random_survival(seed)
    strata, offset = rng.integers(0, strata_count, len(x)), rng.normal(size=len(x))
    fit = sa.cox(x, time, event, ties=ties, strata=strata, offset=offset)
    loglik, score, information = plain_cox(x, fit.coef, time, event, ties, strata, offset)
    assert fit.loglik == pytest.approx(loglik, rel=1e-11)
    assert_allclose(score, 0, atol=1e-7)
    assert_allclose(fit.covariance, np.linalg.inv(information), rtol=1e-7, atol=1e-12)


@given(st.integers(0, 10_000))
def test_units_and_row_order_do_not_matter(seed):
    x, time, event, rng = random_survival(seed)
    order, scale = rng.permutation(len(x)), np.array([1e-6, 1, 1e6])
    changed = sa.cox(((x + 1000) * scale)[order], 365 * time[order], event[order])
    assert_allclose(changed.coef * scale, sa.cox(x, time, event).coef, rtol=1e-6, atol=1e-9)


def test_vector_exp_matches_the_library():
    x = np.concatenate((np.linspace(-680, 680, 2001), np.linspace(-1, 1, 2001)))
    assert_allclose([vector_exp(value) for value in x], np.exp(x), rtol=1e-13)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3], [1, 2, 3], [0, 0, 0]), "no events"),
        (([1, np.nan, 3], [1, 2, 3], [1, 1, 0]), "row 2"),
        (([1, 2], [1, 2, 3], [1, 1, 0]), "2 rows"),
        (([1, 2, 3], [1, -2, 3], [1, 1, 0]), "negative"),
        (([1, 2, 3], [1, 2, 3], [0, 1, 2]), "neither 0/1 nor 1/2"),
        ((["a", "b", "c"], [1, 2, 3], [1, 1, 0]), "only numbers"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(sa.InputError, match=message):
        sa.cox(*arguments)
