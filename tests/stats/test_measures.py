"""rho², concordance, Kaplan–Meier curves and the log-rank test."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import norm

import sigaudit as sa
from sigaudit.cohort.outcome import Outcome
from sigaudit.stats.curves import best_cutpoint
from sigaudit.stats.intervals import cross_validation_interval

from cohorts import random_survival
from oracles import TIED, VETERAN, R, plain_pairs, veteran_design


def veteran_risk(ties):
    return sa.cox(veteran_design(), VETERAN.time, VETERAN.status, ties=ties).linear_predictor


@pytest.mark.parametrize(
    ("predictor", "expected"),
    [((0, 1), 0.19168846), ((0, 0, 0, 2), 0.34822408), ((0, 2, 2, 2), 0.45683073), ((3, 3), 0)],
)
def test_rho2_of_small_predictors(predictor, expected):
    assert sa.rho2(predictor) == pytest.approx(expected, abs=1e-8)


def test_rho2_of_veteran_whole_and_partial():
    risk, design = veteran_risk("breslow"), veteran_design()
    assert sa.rho2(risk) == pytest.approx(0.38580688, abs=1e-8)
    assert sa.rho2(-risk) == pytest.approx(0.4027, abs=1e-4)
    assert sa.rho2(veteran_risk("efron")) == pytest.approx(0.38887758, abs=1e-8)
    assert sa.rho2(risk, given=design.drop(columns="karno")) == pytest.approx(0.26385899, abs=1e-8)
    rest = design[["trt", "age", "karno"]]
    assert sa.rho2(risk, given=rest) == pytest.approx(0.15388877, abs=1e-8)
    redundant = rest.assign(twice=2 * rest.age, constant=1)
    assert sa.rho2(risk, given=redundant) == pytest.approx(0.15388877, abs=1e-8)
    assert sa.rho2(risk, given=design) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("variance", "expected"), [(0.2, 0.164151), (0.8, 0.431920), (4, 0.782852)]
)
def test_rho2_of_a_normal_predictor(variance, expected):
    predictor = norm.ppf((np.arange(200_000) + 0.5) / 200_000) * variance**0.5
    assert sa.rho2(predictor) == pytest.approx(expected, abs=1e-5)


@given(st.integers(0, 10_000), st.floats(0.01, 300))
def test_rho2_grows_with_the_scale_and_a_block_explains_no_more_than_the_whole(seed, scale):
    x = random_survival(seed)[0] ** 3
    predictor = scale * x.sum(axis=1)
    partial, whole = sa.rho2(predictor, given=x[:, :2]), sa.rho2(predictor)
    assert 0 < partial <= whole < sa.rho2(2 * predictor) < 1


def test_concordance_of_veteran():
    c = sa.concordance(veteran_risk("efron"), VETERAN.time, VETERAN.status)
    assert (c.concordant, c.discordant, c.tied) == (6499, 2301, 4)
    assert_allclose([c.value, c.se], [0.738414357, 0.021038383], atol=1e-9)


def test_concordance_and_a_paired_difference_agree_with_r():
    first, second = (sa.concordance(r, TIED.time, TIED.event) for r in (TIED.g1.round(), TIED.g2))
    expected = R["concordance"]
    assert_allclose([first.value, second.value], expected["value"])
    assert_allclose([first.se, second.se], expected["se"])
    assert [first.concordant, first.discordant, first.tied] == expected["counts"][0]
    gain = first.gain_over(second)
    assert gain.high - gain.value == pytest.approx(1.959964 * expected["difference_se"])


def test_an_event_counts_against_a_censoring_at_the_same_time_but_not_against_an_event():
    assert sa.concordance([2, 1], [5, 5], [1, 0]).value == 1
    assert np.isnan(sa.concordance([2, 1], [5, 5], [1, 1]).value)


@given(st.integers(0, 10_000))
def test_concordance_is_the_count_over_all_pairs(seed):
    x, time, event, _ = random_survival(seed)
    risk = x[:, 0].round(seed % 3)
    c = sa.concordance(risk, time, event)
    assert [c.concordant, c.discordant, c.tied] == plain_pairs(risk, time, event)


def test_kaplan_meier_and_logrank_agree_with_r():
    curve = sa.kaplan_meier(TIED.time, TIED.event)
    for name, expected in R["kaplan_meier"].items():
        assert_allclose(getattr(curve, name), expected)
    assert curve.at_risk_at([0, 2.5, 99]).tolist() == [120, (TIED.time > 2.5).sum(), 0]
    assert sa.logrank(TIED.treated, TIED.time, TIED.event).chi2 == pytest.approx(R["logrank_chi2"])


def test_logrank_is_positive_when_the_second_group_dies_first():
    assert sa.logrank(["b", "b", "a", "a"], [1, 2, 3, 4], [1, 1, 1, 1]).z > 0
    with pytest.raises(sa.InputError, match="two groups"):
        sa.logrank([0, 1, 2], [1, 2, 3], [1, 1, 1])


def test_the_searched_cutpoint_has_the_largest_logrank_statistic():
    score, outcome = TIED.g1.to_numpy(), Outcome.checked(TIED.time, TIED.event)
    allowed = [cut for cut in score if 12 <= (score > cut).sum() <= 108]
    best = max(allowed, key=lambda cut: sa.logrank(score > cut, TIED.time, TIED.event).z)
    assert ((score > best_cutpoint(score, outcome)) == (score > best)).all()


def test_cross_validation_interval_by_hand():
    # The variance of the folds is 0.025; × 2 × (1/5 + 1/4) = 0.15²; t on 4 df is 2.776445.
    interval = cross_validation_interval(0.6, np.array([0.4, 0.5, 0.6, 0.7, 0.8]), folds=5)
    assert_allclose(interval, [0.6, 0.6 - 0.15 * 2.776445, 0.6 + 0.15 * 2.776445], rtol=1e-6)
