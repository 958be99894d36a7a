"""Folds, shuffles and the permutation p-value."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from sigaudit.cohort.outcome import Outcome
from sigaudit.sampling.folds import stratified_folds
from sigaudit.sampling.shuffles import shuffle, shuffle_given
from sigaudit.stats.permutation import sequential_test

from cohorts import random_survival


@given(st.integers(0, 10_000), st.integers(2, 10))
def test_folds_are_even_in_patients_and_in_events(seed, folds):
    _, _, event, rng = random_survival(seed)
    fold = stratified_folds(Outcome(np.ones(len(event)), event), folds, rng)
    assert np.ptp(np.bincount(fold, minlength=folds)) <= 1
    assert np.ptp(np.bincount(fold[event], minlength=folds)) <= 1


@given(st.integers(0, 10_000))
def test_shuffles_keep_times_with_their_status(seed):
    x, time, event, rng = random_survival(seed)
    outcome = Outcome.checked(time, event)
    for dealt in (shuffle(outcome, rng), shuffle_given(outcome, x[:, 0], rng)):
        assert sorted(zip(dealt.time, dealt.event, strict=True)) == sorted(
            zip(time, event, strict=True)
        )


def test_the_conditional_shuffle_has_the_probabilities_of_its_definition():
    hazard, event = np.array([1.0, 2.0, 5.0, 0.5]), [True, False, True, True]
    outcome, rng = Outcome.checked([3, 1, 4, 2], [1, 1, 1, 0]), np.random.default_rng(0)
    draws = 20_000
    seen = Counter(
        tuple(np.argsort(shuffle_given(outcome, np.log(hazard), rng).time)) for _ in range(draws)
    )
    orders = list(permutations(range(4)))
    expected = [
        np.prod(
            [
                hazard[o[k]] / hazard[list(o[k:])].sum() if event[k] else 1 / (4 - k)
                for k in range(4)
            ]
        )
        for o in orders
    ]
    assert chisquare([seen[order] for order in orders], draws * np.array(expected)).pvalue > 0.001


def test_permutation_p_by_hand():
    test = sequential_test(0.7, np.array([0.5, 0.7, 0.6, np.nan, 0.8, 0.4, 0.4, 0.4, 0.4]), most=9)
    assert (test.as_good, test.p) == (3, 0.4)
    assert test.error == pytest.approx((0.4 * 0.6 / 9) ** 0.5)


@pytest.mark.parametrize("most", [39, 199, 999])
def test_stopping_early_never_changes_significance_and_keeps_p_valid(most):
    draws = np.random.default_rng(most).random((2000, most + 1))
    tests = [sequential_test(row[0], row[1:], most) for row in draws]
    early, full = np.array([test.p for test in tests]), (draws >= draws[:, :1]).mean(axis=1)
    assert ((early <= 0.05) == (full <= 0.05)).all()
    # Under the null, permutation k is still needed with probability min(1, enough / k).
    needed = np.minimum(1, max(10, (most + 1) / 20) / np.arange(1, most + 1)).sum()
    assert np.mean([test.permutations for test in tests]) == pytest.approx(needed, rel=0.1)
    for level in (0.05, 0.2, 0.5):
        assert (early <= level).mean() < level + 3 * (level * (1 - level) / 2000) ** 0.5
