import numpy as np
import pytest

import sigaudit as sa
from sigaudit.audits.fragility.specifications import choice_effects
from sigaudit.audits.fragility.verdict import Variations, judge
from sigaudit.recipes import Ridge, Supergenes, TopGenes
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.sampling.folds import stratified_order
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.stability import nogueira, represented

from cohorts import as_cohort, simulated, tables


def audited(cohort, recipe=None, **options):
    recipe = recipe or TopGenes(k=5)
    return sa.audit(cohort, recipe, effort="quick", **{"questions": ["fragility"], **options})


def fragility(cohort, recipe=None, **options):
    return audited(cohort, recipe, **options).to_dict()["fragility"]


def c_of(recipe, training, test):
    return sa.concordance(recipe.fit(training).risk(test), test.time, test.event).value


def test_a_real_signal_is_robust_and_the_original_and_swap_are_plain_rebuilds():
    cohort = simulated(("age",), split=True, patients=240, effect=1)
    results = audited(cohort).to_dict()
    found, genes = results["fragility"], cohort.without_covariates()
    splits = found["splits"]
    assert (found["verdict"], found["finding"]["source"]) == ("robust", "test set")
    assert splits["original"]["c"] == results["test_set"]["concordance"]["genes"]["value"]
    assert splits["swapped"]["c"] == pytest.approx(
        c_of(TopGenes(k=5), genes.test(), genes.training())
    )
    assert splits["rank"] == 1 + sum(s["c"] >= splits["original"]["c"] for s in splits["fresh"])
    assert len({s["c"] for s in splits["fresh"]}) == 10
    assert {g["gene"] for g in found["stability"]["genes"] if g["chosen"] == 1} == {
        f"G{k}" for k in range(5)
    }
    assert found["stability"]["nogueira"] == 1 > 0.7 > found["stability"]["nogueira_shuffled"]
    assert found["group_changes"]["share"] < 0.15
    assert found["learning_curve"][2]["overlap"] > 0.9


def test_noise_is_no_finding_and_a_lucky_split_of_it_is_not_robust():
    verdicts = []
    for seed in range(12):
        expression, clinical = tables(seed, patients=160, genes=300)
        cohort, rng = as_cohort(expression, clinical), np.random.default_rng(seed)
        halves = [rng.permutation(160) % 2 == 0 for _ in range(50)]
        held = max(halves, key=lambda h: c_of(TopGenes(k=5), cohort.take(~h), cohort.take(h)))
        lucky = as_cohort(
            expression, clinical.assign(set=np.where(held, "test", "train")), (), True
        )
        verdicts.append(fragility(lucky)["verdict"])
    assert verdicts.count("robust") <= 1
    assert "fragile" in verdicts
    assert fragility(simulated(genes=300))["verdict"] == "no finding"


def test_fragility_alone_gives_the_same_answer():
    cohort = simulated(effect=0.7)
    assert fragility(cohort) == fragility(cohort, questions=None)


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        ({}, None),
        ({"claim": 0.9}, "size"),
        ({"fresh": np.array([0.45] * 3 + [0.66] * 7)}, "direction"),
        ({"fresh": np.array([0.45] * 3 + [0.66] * 7), "se": 0.2}, None),
        ({"swapped": 0.49}, "swap"),
        ({"own": 0.35}, "own_split"),
        ({"settings": {"a": 0.55, "b": 0.66, "c": 0.66}}, "settings"),
        ({"settings": {"a": 0.55, "b": 0.66, "c": 0.66, "d": 0.66}}, None),
    ],
)
def test_each_check_alone_makes_a_finding_fragile(change, failed):
    usual = {"claim": 0.7, "fresh": np.full(10, 0.66), "se": 0.04, "swapped": None, "settings": {}}
    found = judge(Variations(**usual | change))
    assert found.verdict == ("fragile" if failed else "robust")
    assert [name for name, met in found.checks if met is False] == [failed] * bool(failed)


def test_a_grid_shows_which_choice_matters_and_reruns(tmp_path):
    cohort = simulated(effect=1, patients=150, genes=400)
    result = audited(cohort, grid={"k": np.array([5, 40]), "ties": "efron,breslow"})
    found = result.to_dict()["fragility"]
    assert [row["label"] for row in found["settings"]] == [
        *("as given", "ties = breslow", "k = 40", "ties = breslow; k = 40")
    ]
    assert [effect["choice"] for effect in found["choices"]] == ["k", "ties"]
    assert sa.rerun(result.save(tmp_path) / "study.toml", cohort).to_dict() == result.to_dict()


def test_a_choices_range_is_averaged_over_the_other_choices():
    cells = {(): 0.6, ("a",): 0.7, ("b",): 0.6, ("a", "b"): 0.8}
    rows = [(dict.fromkeys(names, "x"), c) for names, c in cells.items()]
    assert [effect.range for effect in choice_effects(rows)] == pytest.approx([0.15, 0.05])


@pytest.mark.parametrize(
    ("recipe", "options", "message"),
    [
        (None, {"grid": {"depth": [1]}}, "no such setting"),
        (None, {"grid": {"k": [0]}}, "greater than"),
        (None, {"grid": {"k": range(1, 600)}}, "limit is 500"),
        (None, {"grid": {"k": [2]}, "questions": ["signal"]}, "fragility question"),
        (sa.recipes.Command(command=("a",)), {"grid": {"command": ["b"]}}, "own code"),
    ],
)
def test_a_bad_grid_is_refused(recipe, options, message):
    with pytest.raises(sa.InputError, match=message):
        audited(simulated(), recipe, **options)


def test_every_candidate_is_fitted_again_in_the_test_patients():
    population = Assumptions(genes=200, module_size=20, correlation=0.6, together=True)
    sample = population.population().draw(160, np.random.default_rng(0))
    x, time, event = sample.expression, sample.time, sample.event
    cohort = sa.Cohort(x, time, event, split=["train", "test"] * 80)
    recipe = Supergenes(smallest=8, largest=12)
    result, tried = audited(cohort, recipe), recipe.fit(cohort).candidates
    search = result.to_dict()["fragility"]["candidates"][0]
    means = np.column_stack(
        [x[1::2, list(map(int, genes))].mean(axis=1) for genes in tried.clusters]
    )
    fits = [sa.cox(means[:, pair], time[1::2], event[1::2]) for pair in tried.pairs]
    expected = np.exp([fit.loglik_null - fit.loglik for fit in fits])
    assert search["pairs"]["test_p"] == pytest.approx(expected, rel=1e-6)
    assert search["pairs"]["significant"] == np.sum(expected < 0.05) > 0
    assert search["singles"]["count"] == len(tried.clusters) > 2
    assert "Swapped, smallest/largest = 10/14" in result.to_html()


def test_a_recipe_that_keeps_every_gene_has_no_list_to_compare():
    found = fragility(simulated(effect=1), Ridge())
    assert found["stability"] is None
    assert all(point["overlap"] is None for point in found["learning_curve"])


def test_nogueiras_index_by_hand():
    # Frequencies 1, 1/2, 1/2, 0: 1 - 2 × (1/8) / (1/4).
    assert nogueira([np.array([0, 1]), np.array([0, 2])], 4) == pytest.approx(0)
    assert nogueira([np.array([0]), np.array([0]), np.array([1])], 10) == pytest.approx(7 / 27)
    assert np.isnan(nogueira([np.array([], int)] * 3, 10))


def test_a_correlated_gene_stands_in_whatever_its_sign():
    x = np.random.default_rng(0).standard_normal((200, 2500))
    x[:, 2400] = 0.3 * x[:, 2400] - x[:, 3]
    survey = survey_genes(sa.Patients(x))
    found = represented(survey, np.arange(2500), [np.arange(1000, 2500), np.array([3])])
    assert np.flatnonzero(found[0]).tolist() == [3, *range(1000, 2500)]
    assert np.flatnonzero(found[1]).tolist() == [3, 2400]


@pytest.mark.parametrize("seed", range(5))
def test_every_head_of_a_stratified_order_has_its_share_of_events(seed):
    rng = np.random.default_rng(seed)
    event = rng.random(97) < rng.random()
    assert np.abs(np.cumsum(event[stratified_order(event, rng)] - event.mean())).max() <= 1


def test_the_honest_hazard_ratio_is_near_one_on_noise_and_near_the_truth_otherwise():
    def ratios(cohort):
        return audited(cohort, questions=["optimism"]).to_dict()["risk_groups"]

    noise = [ratios(simulated(seed=seed, genes=1000)) for seed in range(10)]
    assert np.median([found["apparent"]["value"] for found in noise]) > 2.5
    assert np.median([found["honest"]["value"] for found in noise]) == pytest.approx(1, abs=0.35)
    cohort, new = simulated(patients=300, effect=1), simulated(seed=1, patients=20_000, effect=1)
    groups = TopGenes(k=5).fit(cohort).high_risk(new).astype(float)
    honest = ratios(cohort)["honest"]
    assert honest["low"] < np.exp(sa.cox(groups, new.time, new.event).coef[0]) < honest["high"]
