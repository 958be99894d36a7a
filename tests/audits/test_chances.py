"""The chances that an audited signature gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sigaudit as sa
from sigaudit.cohort.outcome import Outcome
from sigaudit.recipes import TopGenes
from sigaudit.recipes.baseline import estimate_baselines

from cohorts import simulated

AT = 10


def audit(cohort, recipe="top-genes"):
    return sa.audit(cohort, recipe, questions="optimism", effort="quick", at=AT, jobs=1)


def brier(chances, cohort):
    return sa.brier(np.broadcast_to(chances, len(cohort)), cohort.time, cohort.event, at=AT).value


@pytest.mark.parametrize("effect", [0, 0.6])
def test_they_beat_the_weights_as_fitted_and_the_audit_knows_by_how_much(effect):
    new, rows = simulated(seed=100, patients=4000, genes=500, effect=effect), []
    for seed in range(10):
        cohort = simulated(seed=seed, genes=500, effect=effect)
        result, curve = audit(cohort), sa.kaplan_meier(cohort.time, cohort.event)
        no_model, accuracy = (
            brier(curve.survival[curve.time <= AT][-1], new),
            result.to_dict()["accuracy"],
        )
        models = TopGenes().fit(cohort), result.signature.genes
        rows.append(
            [
                *(brier(model.survival(new, AT)[:, 0], new) - no_model for model in models),
                accuracy["genes"]["brier"]["value"] - accuracy["brier_without_model"],
            ]
        )
    as_fitted, shipped, stated = np.mean(rows, axis=0)
    assert as_fitted > 0.02
    assert shipped < 0.005
    assert stated == pytest.approx(shipped, abs=0.015)


def test_the_weights_the_ranking_and_the_risk_groups_stay_as_fitted(tmp_path):
    cohort, new = (simulated(("age",), seed=seed, genes=300, effect=1) for seed in (0, 1))
    fitted, result = TopGenes().fit(cohort), audit(cohort)
    shipped = sa.load_signature(result.save(tmp_path) / "signature.json").combined
    assert 0 < shipped.shrinkage < 0.8
    assert_array_equal(shipped.weights, fitted.weights)
    assert_array_equal(shipped.high_risk(new), fitted.high_risk(new))
    chances = shipped.survival(new, AT)[:, 0]
    assert_array_equal(chances, result.signature.combined.survival(new, AT)[:, 0])
    assert_array_equal(sa.predict(tmp_path, new, at=AT).patients.combined_survival_10, chances)
    assert_array_equal(np.argsort(-chances), np.argsort(fitted.risk(new)))


def test_the_baseline_is_that_of_a_cox_model_with_the_shrunk_score_as_its_offset():
    cohort = simulated(patients=300, genes=300, effect=1)
    model = audit(cohort).signature.genes
    offset = model.shrinkage * model.risk(cohort)
    steps = sa.cox(np.ones(300), cohort.time, cohort.event, offset=offset).baseline_hazard()
    expected = [steps.cumulative_hazard[steps.time <= time].max() for time in model.baseline_times]
    assert_allclose(model.baseline_hazard, expected, rtol=5e-3)


def test_a_model_that_is_not_overfitted_is_hardly_shrunk():
    result = audit(simulated(("age", "stage"), patients=1500, effect=1), "top-genes:k=3")
    for role in ("genes", "clinical", "combined"):
        assert getattr(result.signature, role).shrinkage > 0.9


def test_a_signature_that_was_never_audited_says_that_its_chances_are_as_fitted():
    result = sa.predict(TopGenes().fit(simulated()), simulated(seed=1))
    assert "as fitted" in result.summary()


@pytest.mark.parametrize("patients", [40, 100])
def test_rounding_the_baseline_does_not_bias_the_chances_of_a_small_cohort(patients):
    rng, errors = np.random.default_rng(0), []
    for _ in range(300):
        death, follow_up = 50 * rng.weibull(1.3, patients), rng.uniform(20, 70, patients)
        outcome = Outcome(np.minimum(death, follow_up), death <= follow_up)
        baseline = estimate_baselines(np.zeros(patients), outcome, "efron").rounded().overall
        if baseline.reach >= 40:
            errors.append(np.exp(-baseline.at(40)) - np.exp(-((40 / 50) ** 1.3)))
    assert len(errors) > 250
    assert np.mean(errors) == pytest.approx(0, abs=0.02)
