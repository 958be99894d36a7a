import json

import numpy as np
import pytest
from scipy.special import expit

import sigaudit as sa
from sigaudit.cohort.outcome import Outcome
from sigaudit.stats.accuracy import event_share, net_benefit
from sigaudit.stats.calibration import slope, time_trend_z
from sigaudit.stats.censoring import Horizon
from sigaudit.stats.concordance import harrell_c
from sigaudit.stats.curves import compare_groups
from sigaudit.stats.pooling import random_effects

from cohorts import random_survival
from oracles import FOLDER, TIED, VETERAN, veteran_design

STORED = json.loads((FOLDER / "validation.json").read_text())
SURVIVAL_BRIER = json.loads((FOLDER / "brier.json").read_text())["brier"]
RISK = (0.03 * TIED.age + 0.4 * TIED.g1).round(1).to_numpy()
OUTCOME = Outcome.checked(TIED.time, TIED.event)


def test_auc_and_brier_agree_with_riskregression():
    at = {"at": STORED["at"]}
    auc = sa.auc(RISK, TIED.time, TIED.event, **at)
    brier = sa.brier(1 - expit(RISK - 2.2), TIED.time, TIED.event, **at)
    gain = sa.auc(TIED.g2, TIED.time, TIED.event, **at).gain_over(auc)
    assert [auc.value, brier.value, gain.value] == pytest.approx(
        [STORED["auc"]["AUC"], STORED["brier"]["Brier"], STORED["auc_gain"]["delta.AUC"]], abs=1e-6
    )
    # It divides by n - 1, and takes the censoring curve for an exponential.
    errors = [auc.se, brier.se, (gain.high - gain.value) / 1.96]
    assert errors == pytest.approx(
        [STORED[k]["se"] for k in ("auc", "brier", "auc_gain")], rel=0.02
    )


def test_unos_c_agrees_with_survival():
    for name, at in (("uno", None), ("uno_until", 7)):
        found = sa.concordance(RISK, TIED.time, TIED.event, uno=True, at=at)
        assert {"value": found.value, "se": found.se} == pytest.approx(STORED[name], abs=1e-6)
    risk = sa.cox(veteran_design(), VETERAN.time, VETERAN.status).linear_predictor
    found = [
        sa.concordance(risk, VETERAN.time, VETERAN.status, uno=True, at=t).value
        for t in (None, 365)
    ]
    assert found == pytest.approx([0.73064446, 0.73194746], abs=1e-7)


def test_slope_trend_and_chances_agree_with_survival():
    assert slope(RISK, OUTCOME) == pytest.approx(STORED["slope"], abs=1e-6)
    assert time_trend_z(RISK, OUTCOME) ** 2 == pytest.approx(STORED["zph"], abs=1e-6)
    cohort = sa.Cohort(RISK[:, None], TIED.time, TIED.event)
    chances = sa.recipes.TopGenes().fit(cohort).survival(cohort, [3, 7, 1e6])
    np.testing.assert_allclose(chances[:5, :2].T, STORED["survival"], atol=1e-6)
    assert np.isnan(chances[:, 2]).all()


def test_the_brier_score_at_a_time_of_both_events_and_censorings_agrees_with_survival():
    cohort = sa.Cohort(RISK[:, None], TIED.time, TIED.event)
    chances = sa.recipes.TopGenes(ties="breslow").fit(cohort).survival(cohort, 4)[:, 0]
    assert set(TIED.event[TIED.time == 4]) == {0, 1}
    assert sa.brier(chances, TIED.time, TIED.event, at=4).value == pytest.approx(
        SURVIVAL_BRIER, abs=1e-6
    )


def test_pairs_and_the_logrank_test_stay_within_a_group():
    grouped = OUTCOME.grouped(TIED.site)
    found = harrell_c(RISK, grouped)
    assert [found.value, found.se] == pytest.approx(STORED["within"], abs=1e-6)
    assert compare_groups(TIED.treated.to_numpy() == 1, grouped).chi2 == pytest.approx(
        STORED["logrank"]
    )


def test_pooling_agrees_with_metafor():
    found = random_effects(np.array([0.2, 0.9, 0.5, 0.45]), np.array([0.1, 0.2, 0.15, 0.12]))
    assert [*found.interval, found.between] == pytest.approx(STORED["pooled"], abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_weights_give_kaplan_meier_and_greenwood(seed):
    x, time, event, rng = random_survival(seed)
    curve, outcome = sa.kaplan_meier(time, event), Outcome.checked(time, event)
    step = rng.integers(len(curve.time) - 1)
    horizon = Horizon(outcome, curve.time[step])
    share = event_share(horizon)
    assert (1 - share.value, share.se) == pytest.approx((curve.survival[step], curve.se[step]))
    assert net_benefit(np.ones(len(time), bool), 0.2, horizon).value == pytest.approx(
        share.value - (1 - share.value) / 4
    )
    if horizon.case.any():
        both = [
            sa.auc(sign * x[:, 0].round(), time, event, at=horizon.at).value for sign in (1, -1)
        ]
        assert sum(both) == pytest.approx(1)


def test_a_time_with_no_one_left_is_refused():
    with pytest.raises(sa.InputError, match="is still followed"):
        sa.auc([1, 2, 3], [1, 2, 3], [1, 1, 1], at=5)
