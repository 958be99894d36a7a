import json

import numpy as np
import pandas as pd
import pytest

import sigaudit as sa
from sigaudit.api.study import checksum
from sigaudit.cli.main import main
from sigaudit.sampling.assumptions import Assumptions

from cohorts import tables, write

TANGLED = {
    "genes": 24,
    "real_genes": 3,
    "effect": (0.6, -0.3),
    "module_size": 5,
    "modules": 4,
    "correlation": 0.5,
    "pair_correlation": 0.6,
    "covariates": (0.3, 0.5),
    "clinical_correlation": 0.4,
    "clinical_genes": 2,
}


def test_a_large_sample_has_the_stated_truth():
    made = sa.simulate(60_000, censored=0.7, **TANGLED)
    cohort, x = made.cohort, made.cohort.patients.expression
    clinical = cohort.patients.clinical
    assert 1 - cohort.event.mean() == pytest.approx(0.7, abs=0.006)
    assert x.std().to_numpy() == pytest.approx(1, abs=0.015)
    r = np.corrcoef(x.join(clinical).T)
    assert r[[1, 1, 1, 20, 0], [2, 6, 11, 21, 24]] == pytest.approx(
        [0.5, 0.3, 0, 0, 0.4], abs=0.015
    )
    fit = sa.cox(x.join(clinical), cohort.time, cohort.event)
    assert (np.abs(fit.coef - [*made.genes.coef, 0.8, 0.8]) < 4 * fit.se).all()
    alone = sa.screen(cohort)
    assert (np.abs(alone.coef - made.genes.marginal_coef) < 4 * alone.se).all()
    assert made.log_hazard.to_numpy() == pytest.approx(
        x @ made.genes.coef + 0.8 * clinical.sum(axis=1), abs=1e-3
    )


def test_a_few_genes_drawn_alone_come_from_the_same_population():
    population, genes = Assumptions(**TANGLED).population(), np.array([1, 5, 22])
    cohort = population.only(genes).draw(60_000, np.random.default_rng(0)).cohort()
    alone = sa.screen(cohort)
    assert (np.abs(alone.coef - population.marginal[genes]) < 4 * alone.se).all()
    assert 1 - cohort.event.mean() == pytest.approx(0.4, abs=0.006)


@pytest.mark.parametrize(("shape", "scale", "censored"), [(5, 2, 0.20), (2, 5, 0.41)])
def test_the_optimism_papers_population(shape, scale, censored):
    made = sa.simulate(real_genes=10, covariates=(0.5, 0.4), shape=shape, scale=scale, follow_up=8)
    truth = made.to_dict()["population"]
    assert truth["censored"] == pytest.approx(censored, abs=0.005)
    assert truth["rho2_genes"] == pytest.approx(0.279282, abs=1e-4)
    assert truth["rho2_clinical"] == pytest.approx(0.227, abs=2e-3)


def test_no_censoring_and_tied_times():
    cohort = sa.simulate(300, genes=20, censored=0, time_step=0.5).cohort
    assert cohort.event.all()
    assert (cohort.time % 0.5 == 0).all()


def test_the_saved_files_read_back_as_the_same_cohort(tmp_path):
    arguments = "simulate --patients 40 --genes 30 --covariates 0.5 --effect -0.4,0.2 --seed 3"
    assert main([*arguments.split(), "--out", str(tmp_path)]) == 0
    files = tmp_path / "expression.csv", tmp_path / "clinical.csv"
    read = sa.read_cohort(*files, time="time", event="event", covariates="covariate1")
    made = sa.simulate(40, genes=30, covariates=0.5, effect=(-0.4, 0.2), seed=3)
    assert checksum(read) == checksum(made.cohort)
    assert pd.read_csv(tmp_path / "truth_genes.csv").coef[:3].tolist() == [-0.4, 0.2, -0.4]


def test_outcomes_on_a_real_matrix_follow_its_real_genes(tmp_path):
    expression, _ = tables(patients=4000, genes=8, missing=0.02)
    made = sa.simulate(expression=expression * 3, real_genes=2, effect=0.5)
    pd.testing.assert_frame_equal(made.cohort.patients.expression, expression.rename_axis(None) * 3)
    alone = sa.screen(made.cohort)
    assert (
        np.abs(alone.coef * alone.sd - made.genes.marginal_coef) < 4 * alone.se * alone.sd
    ).all()
    file = write(tmp_path, *tables())[0]
    assert main(["simulate", "--expression", str(file), "--out", str(tmp_path)]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate --genes 10", "20 real genes among 10"),
        ("simulate --patients 100000 --genes 100000", "past the limit"),
        ("simulate --censored 0.5 --set follow_up=3", "not both"),
        ("simulate --set colour=red", "no setting 'colour'"),
        ("simulate --effect 9 --real-genes 900", "standard deviation of"),
        ("reproduce optimism --genes 10", "real genes among 10"),
        ("reproduce selection --patients 5", "patients"),
        ("design --target c=0.9", "true log hazard itself has C = 0.7"),
        ("design --target discoveries=30", "there are 20 real genes"),
        ("design --target power=2", "at most 1"),
        ("design --target overlap=0.9 --real-genes 5 --genes 100", "out of reach"),
        ("design --target luck=1", "no target 'luck'"),
        ("design --time os", "no file is given"),
    ],
)
def test_impossible_settings_get_a_message(tmp_path, capsys, arguments, message):
    assert main([*arguments.split(), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert {path.name for path in tmp_path.glob("out/*")} <= {".checkpoint"}


def test_the_optimism_study_agrees_with_an_independent_pilot(tmp_path):
    cell = {"patients": 200, "genes": 1000, "real_genes": 10, "sets": 40, "test_sets": 8}
    found = sa.reproduce("optimism", selectors="top-genes,tgd-30", jobs=1, **cell)
    top, descent = found.to_dict()["cells"]
    assert top["rho2_train_genes"] == pytest.approx(0.57, abs=0.03)
    assert top["rho2_test_genes"] == pytest.approx(0.25, abs=0.02)
    assert top["delta_train_test_clinical"] == pytest.approx(-0.08, abs=0.04)
    assert top["rho2_test_genes_frozen"] < 0.06
    assert descent["selected"] == 30
    assert "Figure 5" in (found.save(tmp_path) / "report.html").read_text("utf-8")


def test_the_selection_study_agrees_with_an_independent_pilot(tmp_path):
    found = sa.reproduce(
        "selection", patients=(100, 400), follow_up=8, sets=50, test_sets=3, jobs=1
    )
    cells = {(c["n"], c["n_validation"]): c for c in found.to_dict()["cells"] if not c["level"]}
    for n, true, estimate, false in ((100, 1.9, 0.45, 0.44), (400, 7.4, 0.24, 0.21)):
        assert cells[n, n]["true_positives"] == pytest.approx(true, abs=0.9)
        assert cells[n, n]["mean_true_positive_estimate"] == pytest.approx(estimate, abs=0.025)
        assert cells[n, n]["mean_false_positive_estimate"] == pytest.approx(false, abs=0.025)
    assert (
        cells[100, 400]["mean_selected_validation"]
        < 0.04
        < cells[400, 100]["mean_selected_validation"]
    )
    assert (found.save(tmp_path) / "figure5.svg").exists()


def test_the_frozen_model_passes_on_noise_where_the_rebuilt_one_does_not(tmp_path):
    made = sa.simulate(160, genes=4000, real_genes=0, correlation=0.7, module_size=10).cohort
    files = write(
        tmp_path,
        made.patients.expression,
        pd.DataFrame({"t": made.time, "e": made.event, "s": ["train", "test"] * 80}, made.ids),
    )
    options = "--time t --event e --split s --set smallest=5 --set largest=10 --effort quick"
    out = tmp_path / "out"
    assert (
        main(["reproduce", "fragility", *map(str, files), *options.split(), "--out", str(out)]) == 0
    )
    (case,) = json.loads((out / "results.json").read_text())["cases"]
    frozen, rebuilt = (
        np.mean([s[kind]["c"] for s in case["resplits"]]) for kind in ("frozen", "rebuilt")
    )
    assert frozen > 0.57 > rebuilt
    assert (out / "own_figure6.svg").exists()


SMALL = {"genes": 100, "real_genes": 5, "effect": 0.4}


@pytest.mark.parametrize("target", [{"power": 0.8}, {"c": 0.68, "optimism": 0.05}])
def test_studies_of_the_recommended_size_reach_the_target(target):
    recipe = sa.recipes.TopGenes(k=5)
    plan = sa.design(recipe=recipe, target=target, patients=50, sets=50, **SMALL).to_dict()[
        "target"
    ]
    population, rng = Assumptions(**SMALL).population(), np.random.default_rng(1)
    new = population.draw(10_000, rng).cohort()

    def reached(patients):
        cohort = population.draw(patients, rng).cohort()
        if "power" in target:
            return (sa.screen(cohort).q[:5] <= 0.05).sum() >= 4
        model = recipe.fit(cohort)
        seen, true = (sa.concordance(model.risk(c), c.time, c.event).value for c in (cohort, new))
        return true >= 0.68 and seen - true <= 0.05

    assert sum(reached(plan["patients"]) for _ in range(100)) >= 70
    assert sum(reached(plan["patients"] // 2) for _ in range(100)) < 70


def test_the_formulas_agree_with_simulation(tmp_path):
    result = sa.design(recipe="top-genes", patients=700, genes=300, total=400, sets=60)
    found = result.to_dict()
    (size,) = found["sizes"]
    for name in ("discoveries", "top_false", "inflation", "overlap"):
        assert size[f"{name}_formula"] == pytest.approx(size[name], rel=0.12)
    divisions = pd.DataFrame(found["division"]["divisions"])
    assert divisions.confirmed.mean() == pytest.approx(
        divisions.confirmed_simulated.mean(), abs=0.06
    )
    coef = found["population"]["one_gene"]["coef"]
    assert found["population"]["one_gene"]["named"] == np.ceil(196.2 * (0.2 / coef) ** 2)
    assert (result.save(tmp_path) / "division.svg").exists()


def test_a_plan_from_a_pilot_is_near_that_from_its_population():
    asked = {"recipe": "top-genes", "patients": 800, "effort": "quick"}
    assumed = {"genes": 200, "real_genes": 8, "effect": 0.35}
    truth = sa.design(**asked, **assumed).to_dict()["sizes"][-1]
    plan = sa.design(sa.simulate(400, **assumed).cohort, **asked)
    assert plan.to_dict()["sizes"][-1]["c"] == pytest.approx(truth["c"], abs=0.04)
    assert plan.to_dict()["sizes"][-1]["discoveries"] == pytest.approx(truth["discoveries"], abs=3)
    assert "honest C" in plan.to_html()
