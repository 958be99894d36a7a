"""What every built-in recipe promises, then what is particular to each."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sigaudit as sa
from sigaudit.audits.plan import build_models
from sigaudit.recipes import RECIPES, ScreenLasso, TopGenes, as_recipe
from sigaudit.recipes.signature_file import Signatures

from cohorts import as_cohort, simulated, tables

COVARIATES = ("age", "stage")
# The test cohorts have 60 genes, too few for the published cluster sizes.
SMALL = {"supergenes": {"smallest": 2, "largest": 5, "correlation": 0.1}}
VARIANTS = [
    "top-genes:fdr=0.2:adjust=true:cutpoint=search:ties=breslow",
    "screen-lasso:p=0.3:stepwise=true:cutpoint=search",
    "screen-lasso:refit=true:rule=1se",
    "tgd:genes=8:refit=true",
    "lasso:alpha=0.2",
    "superpc:decorrelate=true:components=2",
    "supergenes:smallest=2:largest=5:correlation=0.1:linkage=complete:nested=false",
    "pls:k=10",
    "best-of:by=apparent",
]
every_recipe = pytest.mark.parametrize(
    "recipe",
    [*(kind(**SMALL.get(name, {})) for name, kind in RECIPES.items()), *map(as_recipe, VARIANTS)],
    ids=lambda recipe: recipe.label(),
)


def stored(models):
    return Signatures(**models).to_json()


@every_recipe
def test_held_out_patients_never_change_a_signature(recipe):
    expression, clinical = tables(effect=1, missing=0.05)
    held = np.arange(len(clinical)) % 4 == 0
    # A gene that is usable, and a level that is common, only if the held-out patients are counted.
    expression.loc[~held & (np.arange(len(held)) % 7 < 4), "G0"] = np.nan
    expression.loc[~held, "G1"] = 1.0
    clinical.loc[clinical.index[1:4], "stage"] = "IV"

    other_expression, other_clinical = tables(seed=9)
    changed_expression, changed_clinical = expression.copy(), clinical.copy()
    changed_expression.loc[held] = 50 * other_expression.loc[held] - 7
    changed_clinical.loc[held] = other_clinical.loc[held].assign(age=lambda t: t.age * 3)
    changed_clinical.loc[held, "stage"] = np.resize(["IV", "0"], held.sum())

    before = as_cohort(expression, clinical, COVARIATES)
    after = as_cohort(changed_expression, changed_clinical, COVARIATES)
    alone = as_cohort(expression[~held], clinical[~held], COVARIATES)
    expected = stored(build_models(recipe, alone, 1))
    assert stored(build_models(recipe, before.take(~held), 1)) == expected
    assert stored(build_models(recipe, after.take(~held), 1)) == expected
    assert stored(build_models(recipe, after, 1)) != stored(build_models(recipe, before, 1))


@every_recipe
def test_row_order_does_not_matter(recipe):
    cohort = simulated(COVARIATES, effect=1)
    shuffled = cohort.take(np.random.default_rng(0).permutation(len(cohort)))
    first, second = recipe.fit(cohort), recipe.fit(shuffled)
    assert first.genes == second.genes
    assert_allclose(first.risk(cohort), second.risk(cohort), atol=1e-6)


@every_recipe
def test_a_seed_gives_one_signature_and_fitting_changes_no_setting(recipe):
    cohort, settings = simulated(effect=1), recipe.settings()
    assert_array_equal(recipe.fit(cohort, seed=3).weights, recipe.fit(cohort, seed=3).weights)
    assert recipe.settings() == settings
    assert as_recipe(settings) == recipe


@every_recipe
def test_a_saved_signature_gives_the_same_scores(recipe, tmp_path):
    signature = recipe.fit(simulated(COVARIATES, effect=1, missing=0.05, patients=200))
    signature.save(tmp_path / "signature.json")
    new = simulated(COVARIATES, seed=5, missing=0.05)
    loaded = sa.load_signature(tmp_path / "signature.json")
    assert_array_equal(loaded.risk(new), signature.risk(new))
    assert_array_equal(loaded.combined.high_risk(new), signature.high_risk(new))
    times = loaded.combined.baseline_times[:-1]  # The file has three digits, at these round times.
    assert_allclose(loaded.combined.survival(new, times), signature.survival(new, times), atol=2e-3)


@every_recipe
def test_finds_a_true_signal_and_scores_one_patient_as_in_a_batch(recipe):
    signature, new = (
        recipe.fit(simulated(effect=1.2, patients=200)),
        simulated(seed=5, effect=1.2, patients=5000),
    )
    risk = signature.risk(new.patients)
    assert sa.concordance(risk, new.time, new.event).value > 0.68
    assert signature.risk(new.take([7]))[0] == risk[7]


@every_recipe
def test_only_the_training_side_of_a_split_is_used(recipe):
    cohort = simulated(split=True, effect=1)
    training = simulated(effect=1).take(~cohort.is_test)
    assert_array_equal(recipe.fit(cohort).weights, recipe.fit(training).weights)


@every_recipe
def test_with_no_usable_gene_the_clinical_model_is_left(recipe):
    expression, clinical = tables()
    cohort = as_cohort(expression * 0, clinical.assign(old=clinical.age > 60), ["old"])
    signature = recipe.fit(cohort)
    assert signature.genes == ()
    fit = sa.cox(clinical.age > 60, clinical.time, clinical.event, ties=recipe.ties)
    assert_allclose(signature.risk(cohort), fit.linear_predictor)
    assert not recipe.fit(cohort.without_covariates()).risk(cohort).any()


@every_recipe
def test_covariates_are_unpenalised(recipe):
    cohort = simulated(COVARIATES, effect=1)
    signature = recipe.fit(cohort)
    design, offset = signature.coding.design(cohort.patients), signature.gene_score(cohort.patients)
    free = sa.cox(design, cohort.time, cohort.event, offset=offset, ties=recipe.ties)
    # PLS fits them beside the pre-validated components, not beside the final ones.
    slack = free.se if recipe.name == "pls" else 1e-6
    assert (np.abs(signature.clinical_block.weights - free.coef) < slack).all()


@every_recipe
def test_neighbours_are_different_recipes_that_fit(recipe):
    neighbours, cohort = recipe.neighbours(), simulated(effect=1)
    assert neighbours
    assert len({json.dumps(r.settings()) for r in (recipe, *neighbours)}) == len(neighbours) + 1
    assert all(np.isfinite(neighbour.fit(cohort).risk(cohort)).all() for neighbour in neighbours)


@every_recipe
def test_the_leaky_refit_adds_no_gene_and_the_steps_are_described(recipe):
    cohort = simulated(COVARIATES, effect=1)
    signature = recipe.fit(cohort)
    refitted = recipe.fit_on(signature, cohort.take(range(100)))
    if recipe.name in ("ridge", "pls"):
        assert refitted is None
    else:
        assert set() < set(refitted.genes) <= set(signature.genes)
    assert "Risk groups" in recipe.describe()


@every_recipe
def test_an_unknown_setting_gets_the_list_of_valid_ones(recipe):
    with pytest.raises(sa.InputError, match=r"no such setting\. Its settings are ties, cutpoint, "):
        recipe.changed(colour="red")


def test_top_genes_is_one_cox_model_of_the_best_score_tests():
    expression, clinical = tables(effect=1)
    cohort = as_cohort(expression, clinical.assign(old=clinical.age > 60), ["old"])
    signature = TopGenes(k=7).fit(cohort)
    assert list(signature.genes) == list(sa.screen(cohort).p.nsmallest(7).index)
    design = expression[list(signature.genes)].assign(old=clinical.age > 60)
    fit = sa.cox(design, clinical.time, clinical.event)
    assert_allclose(signature.risk(cohort), fit.linear_predictor, atol=1e-9)
    assert_allclose(signature.baseline_hazard, fit.baseline_hazard().cumulative_hazard)
    assert signature.high_risk(cohort).sum() == 60


@pytest.mark.parametrize(("setting", "column"), [("p", "p"), ("fdr", "q")])
def test_thresholds(setting, column):
    cohort = simulated(effect=1)
    table = sa.screen(cohort)
    assert set(TopGenes(**{setting: 0.2}).fit(cohort).genes) == set(
        table.index[table[column] <= 0.2]
    )
    assert len(TopGenes(**{setting: 0.2}, k=3).fit(cohort).genes) == 3


def test_a_threshold_never_gives_more_parameters_than_events():
    cohort = simulated(genes=500)
    assert len(TopGenes(p=0.9).fit(cohort).genes) == cohort.outcome.events - 1


def test_refit_and_stepwise_start_from_the_lassos_genes():
    cohort = simulated(effect=1, genes=300)
    lasso, refit, stepwise = (
        ScreenLasso(k=30, **options).fit(cohort)
        for options in ({}, {"refit": True}, {"stepwise": True})
    )
    assert set(stepwise.genes) < set(refit.genes) == set(lasso.genes)
    for signature in (refit, stepwise):
        values = signature.gene_values(cohort.patients)
        assert_allclose(signature.weights, sa.cox(values, cohort.time, cohort.event).coef)


def test_new_patients_are_matched_by_gene_name_and_filled_from_training():
    expression, clinical = tables(effect=1)
    signature = TopGenes(k=3).fit(as_cohort(expression, clinical))
    reordered = expression[expression.columns[::-1]]
    assert_array_equal(signature.risk(reordered), signature.risk(expression))
    assert signature.risk(expression[:1] * np.nan)[0] == pytest.approx(0)
    with pytest.raises(sa.InputError, match=signature.genes[0]):
        signature.risk(expression.drop(columns=signature.genes[0]))


def test_a_missing_covariate_is_never_filled():
    expression, clinical = tables(effect=1)
    clinical.loc["P0003", "age"], clinical.loc["P0005", "stage"] = np.nan, None
    cohort = as_cohort(expression, clinical, COVARIATES)
    risk = TopGenes(k=3).fit(cohort).risk(cohort)
    assert np.flatnonzero(np.isnan(risk)).tolist() == [3, 5]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"k": 0}, "'k'"), ({"kk": 3}, "no such setting"), ({"p": 0.1, "fdr": 0.1}, "not both")],
)
def test_bad_settings(settings, message):
    with pytest.raises(sa.InputError, match=message):
        TopGenes(**settings)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.update(format=3), "Upgrade"),
        (lambda file: file["models"]["combined"]["genes"][0].pop("weight"), "weight"),
        (lambda file: file["models"]["combined"]["covariates"][1]["columns"].pop(), "2 columns"),
    ],
)
def test_a_damaged_signature_file_is_refused(damage, message, tmp_path):
    path = tmp_path / "signature.json"
    TopGenes(k=2).fit(simulated(COVARIATES)).save(path)
    content = json.loads(path.read_text())
    damage(content)
    path.write_text(json.dumps(content))
    with pytest.raises(sa.InputError, match=message):
        sa.load_signature(path)


def test_an_unbounded_gene_has_no_hazard_ratio():
    cohort = sa.Cohort(pd.DataFrame({"g": [1, 1, 0, 0]}), [1, 2, 3, 4], [1, 1, 1, 1])
    row = TopGenes().fit(cohort).to_frame().loc["g"]
    assert row.unbounded
    assert np.isnan(row.hazard_ratio_per_sd)


def test_a_separated_model_can_be_saved(tmp_path):
    for seed in range(40):
        cohort = simulated(seed=seed, patients=36, genes=1000)
        signature = TopGenes().fit(cohort)
        signature.save(tmp_path / "signature.json", overwrite=True)
        assert np.isfinite(signature.baseline_hazard).all()
