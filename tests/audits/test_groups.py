"""With groups, a constant for each gene and group, as another platform adds, changes nothing."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sksurv.tree import SurvivalTree

import sigaudit as sa
from sigaudit.cli.main import main
from sigaudit.cohort.outcome import Outcome
from sigaudit.recipes import RECIPES, Command, TopGenes, as_recipe
from sigaudit.recipes.baseline import estimate_baselines

from cohorts import tables, write

SITES = np.array(["east", "north", "south"])
SMALL_CLUSTERS = "supergenes:smallest=2:largest=5:correlation=0.1"
SQUARES = """
import csv, sys
rows = csv.DictReader(open(sys.argv[2]))
scores = [float(row["G0"].replace("NA", "0")) ** 2 for row in rows]
print(*scores, sep="\\n", file=open(sys.argv[3], "w"))
"""


def three_sites(seed=0, shift=0.0, patients=150, missing=0.03):
    expression, clinical = tables(seed, patients, genes=30, effect=1.0, missing=missing)
    site = np.arange(patients) % 3
    expression["flat_in_each"], expression["not_at_east"] = 1.0, expression.G1.where(site > 0) ** 2
    constants = np.random.default_rng(99).normal(0, shift, (3, expression.shape[1]))
    sides = np.where(np.arange(patients) % 4, "train", "test")
    clinical = clinical.assign(site=SITES[site], time=clinical.time * (1 + site), set=sides)
    return expression + constants[site], clinical


def grouped(covariates=(), split=False, **design):
    expression, clinical = three_sites(**design)
    given = clinical[list(covariates)] if covariates else None
    sides = clinical["set"] if split else None
    return sa.Cohort(
        expression, clinical.time, clinical.event, given, split=sides, group=clinical.site
    )


def assert_same(one, other, path=""):
    if isinstance(one, dict):
        assert one.keys() == other.keys(), path
        for key in one.keys() - {"constant"}:  # Those undo the shift.
            assert_same(one[key], other[key], f"{path}.{key}")
    elif isinstance(one, list):
        assert len(one) == len(other), path
        for pair in zip(one, other, strict=True):
            assert_same(*pair, path)
    elif isinstance(one, float):
        assert other == pytest.approx(one, rel=1e-5, abs=1e-7), path
    else:
        assert one == other, path


@pytest.mark.parametrize(
    "recipe",
    [
        *sorted(RECIPES.keys() - {"supergenes"}),
        SMALL_CLUSTERS,
        "superpc:decorrelate=true",
        SurvivalTree(max_depth=2),
        lambda cohort: lambda patients: patients.expression.G0.fillna(0) ** 2,
        lambda cohort: TopGenes(k=3).fit(cohort),
        Command(command=(sys.executable, "-I", "-S", "-c", SQUARES)),
    ],
)
def test_no_recipe_sees_the_constants(recipe):
    risks = [
        as_recipe(recipe)
        .fit(grouped(["age"], shift=shift))
        .risk(grouped(["age"], seed=1, shift=shift))
        for shift in (0, 5)
    ]
    assert np.ptp(risks[0]) > 0
    assert_allclose(*risks, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("recipe", ["top-genes:k=5", SMALL_CLUSTERS])
def test_no_number_of_an_audit_sees_them(recipe):
    given = {"G0": 1.0, "G1": 0.5}
    audits = [
        sa.audit(grouped(["age"], split=True, shift=shift), recipe, effort="quick", signature=given)
        for shift in (0, 5)
    ]
    assert_same(*(audit.to_dict() for audit in audits))


def test_nor_of_a_screen_or_a_plan():
    for run in (
        lambda cohort: sa.screen_report(cohort, permutations=19),
        lambda cohort: sa.design(cohort, recipe="top-genes:k=3", patients=60, sets=2, jobs=1),
    ):
        assert_same(*(run(grouped(shift=shift)).to_dict() for shift in (0, 5)))


def test_the_means_are_learnt_from_the_training_patients_alone():
    expression, clinical = three_sites()
    models = []
    for _ in range(2):
        cohort = sa.Cohort(expression, clinical.time, clinical.event, group=clinical.site)
        models.append(TopGenes(k=3).fit(cohort.take(np.arange(120))))
        expression[120:] += 50
    assert_array_equal(*(model.risk(grouped(seed=1)) for model in models))
    east = expression[:120][clinical.site[:120] == "east"][list(models[0].genes)]
    assert_allclose(models[0].group_means.of("East"), east.mean())


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    files = write(folder, *three_sites(shift=3, patients=450, missing=0))
    options = "--time time --event event --group site --recipe top-genes:k=3 --at 20"
    options += " --effort quick --questions optimism"
    assert main(["audit", *map(str, files), *options.split(), "--out", str(folder / "a")]) == 0
    return folder / "a"


def test_the_printed_formula_and_predict_give_each_site_its_own_survival(audited, tmp_path):
    expression, clinical = three_sites(seed=1, shift=3, patients=900, missing=0)
    files = map(str, write(tmp_path, expression, clinical))
    assert main(["predict", str(audited), *files, "--at", "20", "--out", str(tmp_path / "p")]) == 0
    predicted = pd.read_csv(tmp_path / "p/predictions.csv", index_col=0)
    formula = json.loads((audited / "results.json").read_text())["formulas"]["genes"]
    total = sum(t["weight"] * (expression[t["term"]] - t["centre"]) for t in formula["terms"])
    for group in formula["groups"]:
        own = clinical.site == group["group"]
        score = total[own] - group["constant"]
        chance = group["baseline_survival"][0] ** np.exp(formula["shrinkage"] * score)
        assert_allclose(predicted.survival_20[own], chance)
        curve = sa.kaplan_meier(clinical.time[own], clinical.event[own])
        assert chance.mean() == pytest.approx(curve.survival[curve.time <= 20][-1], abs=0.1)
        assert 0.35 < (predicted.group[own] == "high").mean() < 0.65


def test_a_new_site_is_validated_from_its_own_means_and_predicted_only_on_request(audited):
    expression, clinical = three_sites(seed=1, missing=0)
    shifted = expression + np.arange(expression.shape[1])
    found = [
        sa.validate(audited, sa.Cohort(x, clinical.time, clinical.event))
        for x in (expression, shifted)
    ]
    assert_same(*(result.to_dict() for result in found))
    for groups, message in ((None, "No group is given"), (["west"] * 150, "'west' is not one")):
        with pytest.raises(sa.InputError, match=message):
            sa.predict(audited, shifted, groups=groups)
    risks = [sa.predict(audited, x, standardise=True).patients.risk for x in (expression, shifted)]
    assert_allclose(*risks, atol=1e-9)
    with pytest.raises(sa.InputError, match="Name these patients' groups"):
        sa.load_signature(audited / "signature.json").risk(expression[:1])


def test_a_gene_seen_in_one_patient_is_flat_with_groups_too():
    expression, clinical = three_sites(shift=2, missing=0)
    expression.loc["P0000", "flat_in_each"] += 4
    cohort = sa.Cohort(expression, clinical.time, clinical.event, group=clinical.site)
    model = TopGenes(k=32).fit(cohort)
    assert (model.details["genes_flat"], "flat_in_each" in model.genes) == (1, False)


@pytest.mark.parametrize("fill", ["mean", "floor"])
def test_predict_gives_the_models_own_chances_where_a_group_lacks_a_gene(tmp_path, fill):
    expression, clinical = three_sites(shift=2)
    expression.loc[clinical.site == "east", "G0"] = np.nan
    columns = {"time": "time", "event": "event", "group": "site", "transform": "none"}
    cohort = sa.read_cohort(*write(tmp_path, expression, clinical), **columns, fill=fill)
    model = TopGenes(k=6).fit(cohort)
    assert "G0" in model.genes
    found = sa.predict(model, cohort, at=10).patients
    assert_allclose(found.survival_10, model.survival(cohort, 10)[:, 0])


@pytest.mark.parametrize("group", ["west", None])
def test_a_lone_patient_of_an_unknown_group_is_not_given_the_average_score(group):
    model, expression = TopGenes(k=3).fit(grouped()), three_sites(seed=1)[0]
    with pytest.raises(sa.InputError, match="knows the groups 'east', 'north', 'south'"):
        model.risk(sa.Patients(expression[:1], group=[group]))


def test_its_own_cohort_is_refused_without_the_private_file(audited, tmp_path):
    (tmp_path / "s.json").write_text((audited / "signature.json").read_text())
    with pytest.raises(sa.InputError, match="very means"):
        sa.validate(tmp_path / "s.json", grouped(shift=3, patients=450, missing=0))


def test_two_good_sites_hold_and_a_site_of_one_patient_is_left_out(audited):
    expression, clinical = three_sites(seed=1, shift=3, patients=450, missing=0)
    kept = (clinical.site != "east") | (clinical.index == "P0000")
    expression, clinical = expression[kept], clinical[kept]
    new = sa.Cohort(expression, clinical.time, clinical.event, group=clinical.site)
    found = sa.validate(audited, new).to_dict()
    assert found["verdicts"]["ranking"] == "holds"
    assert found["cautions"] == ["Left out 1 patient of groups with fewer than two events."]


def test_a_small_group_takes_the_shape_of_all_and_keeps_its_own_level():
    rng, early, late = np.random.default_rng(0), [], []
    site = np.repeat(["large", "small"], [200, 10])
    for _ in range(40):
        time = 30 * rng.weibull(3, 210) * np.where(site == "small", 0.8, 1)
        outcome = Outcome(time, np.ones(210, bool)).grouped(site)
        baseline = estimate_baselines(np.zeros(210), outcome, "efron").rounded().of("small")
        early.append(np.exp(-baseline.at(10)))
        late.append(np.exp(-baseline.at(24)))
    assert [np.mean(early), np.mean(late)] == pytest.approx(
        np.exp([-((10 / 24) ** 3), -1]), abs=0.05
    )
