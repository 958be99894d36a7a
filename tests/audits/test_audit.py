import json
from typing import ClassVar

import numpy as np
import pytest

import sigaudit as sa
from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import EFFORTS, Plan
from sigaudit.messages import RebuildError
from sigaudit.recipes import Recipe, ScreenLasso, TopGenes
from sigaudit.recipes.signature_file import Signatures
from sigaudit.runner.runner import Runner

from cohorts import as_cohort, simulated, tables
from oracles import plain_pairs

COVARIATES = ("age", "stage")


def quick(cohort, recipe=None, **options):
    return sa.audit(cohort, recipe or TopGenes(k=5), effort="quick", **options).to_dict()


def performance(cohort, recipe):
    return Performance(Plan(cohort, recipe, EFFORTS["quick"], Runner(jobs=1), 0.6, 0.02))


@pytest.fixture(scope="module")
def strong():
    return quick(simulated(COVARIATES, patients=250, effect=1))


def test_a_true_signal_holds_and_adds_value(strong):
    assert (strong["signal"]["verdict"], strong["signal"]["p"]) == ("holds", 1 / 40)
    assert strong["signal"]["logrank"]["p"] == 1 / 40
    added, c = strong["added_value"], strong["concordance"]
    assert added["verdict"] == "holds"
    assert added["gain"] == pytest.approx(c["combined"]["honest"] - c["clinical"]["honest"])
    assert added["low"] < added["gain"] < added["high"]
    assert strong["rho2"]["genes"]["honest"] > strong["optimism"]["shuffled_rho2"]["p90"]
    assert strong["failures"] == []


def test_honest_values_are_close_to_the_final_models_on_new_patients(strong):
    cohort = simulated(COVARIATES, patients=250, effect=1)
    new = simulated(COVARIATES, seed=1, patients=20_000, effect=1)
    for role, training in (("genes", cohort.without_covariates()), ("combined", cohort)):
        truth = sa.concordance(TopGenes(k=5).fit(training).risk(new), new.time, new.event).value
        assert strong["concordance"][role]["low"] < truth < strong["concordance"][role]["high"]
    # The true gene term has variance 1, which gives 0.4855; five noisy genes see 95% of it.
    assert strong["rho2"]["genes"]["honest"] == pytest.approx(0.46, abs=0.12)


def test_on_pure_noise_only_the_honest_c_is_near_a_half():
    ladders = [
        quick(simulated(seed=seed, patients=200, genes=5000), recipe, questions=["optimism"])
        for recipe in (TopGenes(), ScreenLasso())
        for seed in range(6)
    ]
    rungs = np.array([list(result["optimism"]["ladder"]["genes"].values()) for result in ladders])
    for apparent, leaky, honest in (rungs[:6].mean(axis=0), rungs[6:].mean(axis=0)):
        assert apparent > leaky > honest + 0.1
        assert honest == pytest.approx(0.5, abs=0.04)
    assert rungs[:6, 0].mean() == pytest.approx(0.8, abs=0.04)


def test_false_holds_are_rare_when_genes_only_echo_a_covariate():
    verdicts = []
    for seed in range(24):
        expression, clinical = tables(seed, patients=150, genes=20)
        expression.iloc[:, 5:10] += 2 * clinical.stage.str.len().to_numpy()[:, None]
        results = quick(as_cohort(expression, clinical, COVARIATES), questions="signal,added_value")
        verdicts.append([results[name]["verdict"] == "holds" for name in ("signal", "added_value")])
    signal, added_value = np.sum(verdicts, axis=0)
    assert signal >= 12
    assert added_value <= 4  # At 5%, five or more of 24 has a chance of 0.6%.


def test_honest_c_pools_the_pairs_within_folds():
    cohort, recipe = simulated(effect=0.5), TopGenes(k=5)
    measured, counts = performance(cohort, recipe), np.zeros(3)
    for fold in measured.folds:
        for label in range(5):
            test = cohort.take(fold == label)
            risk = recipe.fit(cohort.take(fold != label)).risk(test)
            counts += plain_pairs(risk, test.time, test.event)
    assert measured.honest("genes").value == pytest.approx(
        (counts[0] + counts[2] / 2) / counts.sum()
    )


def test_changing_a_folds_patients_changes_no_signature_of_its_trial():
    built = []

    class Watched(ScreenLasso):
        def rebuild(self, cohort, *, seed=0):
            signature = super().rebuild(cohort, seed=seed)
            built[-1].append((set(cohort.ids), Signatures(signature).to_json()))
            return signature

    expression, clinical = tables(effect=1, missing=0.05)
    built.append([])
    held = performance(as_cohort(expression, clinical, COVARIATES), Watched()).folds[0] == 2
    # The status stays as it is, since the folds are stratified by it.
    other_expression, other_clinical = tables(seed=8)
    expression.loc[held] = 9 * other_expression.loc[held]
    clinical.loc[held, ["time", *COVARIATES]] = other_clinical.loc[held, ["time", *COVARIATES]]
    built.append([])
    performance(as_cohort(expression, clinical, COVARIATES), Watched())

    blind = [not ids & set(clinical.index[held]) for ids, _ in built[0]]
    assert sum(blind) == 2  # genes alone, and with the covariates
    assert [before == after for before, after in zip(*built, strict=True)] == blind


def test_test_patients_change_nothing_but_the_test_set_result_and_fragility():
    expression, clinical = tables(effect=1, patients=180)
    before = sa.audit(
        as_cohort(expression, clinical, COVARIATES, True), TopGenes(k=5), effort="quick"
    )
    test = clinical["set"] == "test"
    risk = before.signature.genes.risk(expression[test])
    expected = sa.concordance(risk, clinical.time[test], clinical.event[test]).interval
    before = before.to_dict()
    assert before["test_set"]["concordance"]["genes"] == pytest.approx(expected._asdict())

    other_expression, other_clinical = tables(seed=3, patients=180)
    expression.loc[test], clinical.loc[test] = other_expression[test], other_clinical[test]
    after = quick(as_cohort(expression, clinical, COVARIATES, True))
    assert {key for key in before if before[key] != after[key]} == {
        "test_set",
        "cohort",
        "fragility",
    }


def test_a_seed_gives_the_same_numbers_for_any_jobs_and_any_row_order():
    cohort = simulated(COVARIATES, effect=0.3)
    results = quick(cohort, ScreenLasso(k=20), jobs=1)
    assert quick(cohort.take(np.arange(120)[::-1]), ScreenLasso(k=20), jobs=3) == results
    assert quick(cohort, ScreenLasso(k=20), seed=1)["concordance"] != results["concordance"]


def test_a_question_gives_the_same_answer_alone(strong):
    alone = quick(simulated(COVARIATES, patients=250, effect=1), questions=["added_value"])
    assert alone["added_value"] == strong["added_value"]
    assert alone["signal"] is alone["optimism"] is None


def test_without_covariates_their_results_are_null():
    results = quick(simulated())
    assert results["concordance"]["clinical"] is results["concordance"]["combined"] is None
    assert results["added_value"] is results["rho2"]["clinical"] is None
    assert json.loads(json.dumps(results, allow_nan=False)) == results
    assert results["signal"]["permutations"] < 39


def test_an_always_empty_signature_is_a_result_without_an_interval():
    results = quick(simulated(COVARIATES), TopGenes(p=1e-12))
    genes = results["concordance"]["genes"]
    assert (genes["apparent"], genes["honest"], genes["low"], genes["high"]) == (
        0.5,
        0.5,
        None,
        None,
    )
    assert (results["signal"]["p"], results["added_value"]["gain"]) == (1, 0)
    assert "No rebuild kept any gene" in results["optimism"]["summary"]


def test_patients_with_a_missing_covariate_are_left_out_and_counted_by_column():
    expression, clinical = tables()
    clinical.loc[clinical.index[:4], "age"], clinical.loc[clinical.index[2:7], "stage"] = (
        np.nan,
        None,
    )
    cohort = quick(as_cohort(expression, clinical, COVARIATES), questions=["signal"])["cohort"]
    assert cohort["patients"] == 113
    assert "7 patients with a missing covariate (age: 4, stage: 5)" in cohort["log"][0]["text"]


def test_an_overfitted_clinical_model_gets_no_verdict():
    expression, clinical = tables(patients=80, effect=2)
    clinical["site"] = [f"site {row % 12}" for row in range(80)]
    added = quick(as_cohort(expression, clinical, ["age", "site"]))["added_value"]
    assert (added["verdict"], added["withheld"]) == ("inconclusive", True)
    assert "Drop or simplify site" in added["summary"]


class FirstGene:
    def risk(self, patients):
        assert not hasattr(patients, "outcome")
        return patients.expression["G0"].to_numpy()


class Fixed(Recipe):
    """A recipe whose model gives a risk and nothing else, and which may crash."""

    name: ClassVar[str] = "fixed"
    crashes: float = 0.0

    def _build(self, training, rng):
        if len(training.cohort) < 120 and rng.random() < self.crashes:
            raise RebuildError("out of luck")
        return FirstGene()

    def _steps(self):
        return "The first gene was the score."


def test_a_model_needs_only_a_risk(tmp_path):
    result = sa.audit(simulated(COVARIATES, effect=1), Fixed(), effort="quick")
    numbers = result.to_dict()
    assert numbers["signal"]["verdict"] == "holds"
    assert numbers["signature"]["genes"] is numbers["rho2"]["genes"]["apparent"] is None
    assert not (result.save(tmp_path) / "signature.json").exists()


@pytest.mark.parametrize("crashes", [0.3, 1.0])
def test_failed_trials_are_shown_and_many_mean_no_verdict(crashes):
    result = sa.audit(simulated(COVARIATES, effect=1), Fixed(crashes=crashes), effort="quick")
    numbers = result.to_dict()
    assert numbers["signal"]["withheld"]
    assert numbers["added_value"]["withheld"]
    assert numbers["failures"][0]["message"] == "out of luck"
    assert "out of luck" in result.to_html()
    assert "out of luck" in str(result)


def test_too_few_events_says_how_many_are_needed():
    expression, clinical = tables()
    clinical["event"] = (np.arange(120) < 7).astype(int)
    with pytest.raises(sa.InputError, match=r"7 events.*at least 10"):
        sa.audit(as_cohort(expression, clinical))


def test_an_unbounded_level_is_flagged_and_kept_out_of_rho2():
    expression, clinical = tables(patients=200)
    clinical["cured"] = (clinical.event == 0) & (np.arange(200) % 3 > 0)
    results = quick(as_cohort(expression, clinical, ["age", "cured"]), ScreenLasso(k=10))
    assert results["rho2"]["clinical"] == {"apparent": None, "honest": None}
    assert results["clinical_model"]["effects"][1]["note"] == "unbounded"
    assert results["concordance"]["clinical"]["honest"] > 0.6
    assert results["failures"] == []


def test_a_constant_covariate_is_no_clinical_model():
    expression, clinical = tables(effect=1)
    assert quick(as_cohort(expression, clinical.assign(age=50.5), ["age"]))["added_value"][
        "withheld"
    ]


def test_rebuilds_that_are_mostly_empty_do_not_narrow_the_interval_of_a_signature_with_genes():
    cohort = simulated(effect=0.7, genes=20)
    strictest = 1.001 * sa.screen(cohort).p.min()
    results = quick(cohort, TopGenes(p=strictest), questions=["signal"])
    c = results["concordance"]["genes"]
    assert c["rebuilds"] / 2 < c["empty_rebuilds"] < c["rebuilds"]
    assert c["high"] - c["low"] > c["apparent_high"] - c["apparent_low"]
