import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import sigaudit as sa
from sigaudit.cohort.outcome import Outcome
from sigaudit.stats import lasso
from sigaudit.stats.stepwise import backward_aic

from cohorts import random_survival
from oracles import TIED, TIED_GENES, R, plain_cox, violation

X = TIED[["age", "treated", *TIED_GENES]]


@pytest.mark.parametrize("ties", ["efron", "breslow"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("lasso", {}),
        ("net", {"alpha": 0.5}),
        ("free", {"unpenalised": [0, 1]}),
        ("offset", {"offset": TIED["shift"]}),
    ],
)
def test_agrees_with_glmnet(ties, name, options):
    expected = R["lasso"][ties]
    # glmnet rescales its penalty factors to add up to the number of columns.
    penalties = np.array(expected["penalties"]) * (32 / 30 if name == "free" else 1)
    path = sa.elastic_net(X, TIED.time, TIED.event, ties=ties, **options).path(penalties)
    # glmnet closes in slowly: at its threshold of 1e-14 it is still a few 1e-6 from its limit.
    assert_allclose(path.coef, expected[name], atol=1e-5)
    assert ((path.coef == 0) == (np.array(expected[name]) == 0)).all()


def test_cross_validation_agrees_with_cv_glmnet():
    expected, net = R["cv"], sa.elastic_net(X, TIED.time, TIED.event, ties="breslow")
    assert_allclose(net.penalties(40, 0.1), expected["grid"], rtol=1e-8)
    tuned = net.tune(TIED.fold, expected["grid"])
    assert tuned.penalty == expected["min"]
    gain = (expected["deviance"][0] - np.array(expected["deviance"])) * len(X) / 2
    assert_allclose(tuned.cv_loglik - tuned.cv_loglik[0], gain, atol=0.05)
    assert net.tune(TIED.fold, expected["grid"], rule="1se").penalty == expected["one_se"]


def test_the_cross_validated_likelihood_is_what_each_fold_adds():
    x, time, event = X.to_numpy(), TIED.time.to_numpy(), TIED.event.to_numpy()
    tuned = sa.elastic_net(x, time, event, unpenalised=[0]).tune(TIED.fold)
    expected = 0.0
    for fold in range(1, 6):
        rows = (TIED.fold != fold).to_numpy()
        net = sa.elastic_net(x[rows], time[rows], event[rows], unpenalised=[0])
        coef = net.path([tuned.penalty]).coef[0]
        expected += plain_cox(x, coef, time, event)[0]
        expected -= plain_cox(x[rows], coef, time[rows], event[rows])[0]
    assert tuned.cv_loglik.max() == pytest.approx(expected, abs=0.05)
    assert violation(x, time, event, tuned.coef, tuned.penalty, free=[0]) < 1e-8


@given(
    st.integers(0, 10_000),
    st.sampled_from([5, 40, 150]),
    st.sampled_from([1.0, 0.5, 0.0]),
    st.sampled_from(["efron", "breslow"]),
)
def test_solutions_satisfy_their_optimality_conditions(seed, width, alpha, ties):
    x, time, event, rng = random_survival(seed, width)
    x = (x + (seed % 3) * rng.standard_normal((len(x), 1))) * rng.uniform(0.1, 10, width)
    model = {"ties": ties, "strata": rng.integers(0, 1 + seed % 2, len(x))}
    net = sa.elastic_net(x, time, event, alpha=alpha, unpenalised=[0], **model)
    path = net.path(net.penalties(30, 0.05))
    assert len(path.penalties) == 30
    assert alpha == 0 or not path.coef[0, 1:].any()
    for step in (0, 10, 20, 29):
        assert (
            violation(x, time, event, path.coef[step], path.penalties[step], alpha, [0], **model)
            < 1e-8
        )


@pytest.mark.parametrize("seed", range(4))
def test_the_path_ends_at_saturation_with_more_genes_than_patients(seed):
    rng = np.random.default_rng(seed)
    x, time, event = rng.standard_normal((40, 300)), rng.exponential(size=40), rng.random(40) < 0.7
    net = sa.elastic_net(x, time, event)
    path = net.path(net.penalties(100, 1e-9))
    assert len(path.penalties) < 100
    assert 1 - path.loglik[-1] / path.loglik[0] >= 0.99
    assert np.isfinite(path.coef).all()


def test_no_penalty_gives_the_cox_model():
    path = sa.elastic_net(X, TIED.time, TIED.event).path([0.0])
    assert_allclose(path.coef[0], sa.cox(X, TIED.time, TIED.event).coef, atol=1e-7)


def test_duplicate_constant_and_aliased_columns():
    x = np.column_stack((TIED.age, 2 * TIED.age, np.ones(120), TIED.g1, TIED.g1, TIED.g2))
    coef = sa.elastic_net(x, TIED.time, TIED.event, unpenalised=[0, 1]).path([0.05]).coef[0]
    plain = sa.elastic_net(x[:, [0, 3, 5]], TIED.time, TIED.event, unpenalised=[0]).path([0.05])
    assert_allclose([coef[0], coef[3] + coef[4], coef[5]], plain.coef[0], atol=1e-7)
    assert coef[1] == coef[2] == 0


@pytest.mark.parametrize("seed", range(6))
def test_stopping_once_the_curve_has_turned_keeps_the_choice(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    x, time, event = (
        rng.standard_normal((130, 8000)),
        rng.exponential(size=130),
        rng.random(130) < 0.7,
    )
    best = np.argsort(-sa.screen(sa.Cohort(x, time, event)).z.abs().to_numpy())[:200]
    net, fold = sa.elastic_net(x[:, best], time, event), np.arange(130) % 10
    early = net.tune(fold)
    monkeypatch.setattr(lasso, "_has_turned", lambda *_: False)
    whole = net.tune(fold)
    assert len(early.penalties) < len(whole.penalties)
    assert early.penalty == whole.penalty


def test_backward_elimination_agrees_with_step_in_r():
    sets = Outcome.checked(TIED.time, TIED.event).risk_sets()
    assert list(X.columns[backward_aic(X.to_numpy(), sets, protected=2)]) == R["stepwise"]


@pytest.mark.parametrize("reference", [0, 1])
def test_an_unpenalised_level_without_events_is_as_if_its_patients_were_left_out(reference):
    level = np.where((TIED.event == 0) & (TIED.fold < 3), 0, 1 + TIED.treated)
    x = np.column_stack((level == 1 - reference, level == 2, TIED_GENES))
    net = sa.elastic_net(x, TIED.time, TIED.event, unpenalised=[0, 1])
    tuned, rest = net.tune(TIED.fold), level > 0
    coef = np.append(tuned.coef[1] - (reference == 0) * tuned.coef[0], tuned.coef[2:])
    score = plain_cox(x[rest, 1:], coef, TIED.time[rest], TIED.event[rest])[1] / 120
    assert abs(score[0]) < 1e-6
    pull = np.abs(score[1:] / TIED_GENES.std(ddof=0))
    assert_allclose(pull[coef[1:] != 0], tuned.penalty, atol=1e-6)


def test_the_path_ends_when_a_few_events_are_nearly_separated():
    rng = np.random.default_rng(0)
    x, time, event = (
        rng.standard_normal((240, 200)),
        rng.exponential(size=240),
        rng.random(240) < 0.5,
    )
    path = sa.elastic_net(x, time, event).path()
    assert len(path.penalties) < 100
    assert np.ptp(x @ path.coef[-1]) > 100
    assert violation(x, time, event, path.coef[40], path.penalties[40]) < 1e-8


@pytest.mark.parametrize("seed", range(4))
def test_more_correlated_genes_may_enter_at_once_than_the_patients_can_tell_apart(seed):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((180, 200)) + 2 * rng.standard_normal((180, 1))
    time, event = rng.exponential(size=180), rng.random(180) < 0.6
    net = sa.elastic_net(x, time, event)
    path = net.path(net.penalties(30, 1e-3))
    assert violation(x, time, event, path.coef[20], path.penalties[20]) < 1e-8
