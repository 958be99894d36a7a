import json

import numpy as np
import pandas as pd
import pytest

import sigaudit as sa
from sigaudit.cli.main import main
from sigaudit.recipes import TopGenes

from cohorts import as_cohort, tables, write

COVARIATES = ("age", "stage")
OUTCOME = ["--time", "time", "--event", "event"]
OLD, NEW = (tables(seed, patients=200, effect=0.9, missing=0.01) for seed in (0, 1))


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    cohort = sa.read_cohort(
        *write(folder, *OLD), time="time", event="event", covariates=COVARIATES, time_unit="months"
    )
    return sa.audit(cohort, TopGenes(k=5), questions="optimism", effort="quick").save(
        folder / "out"
    )


def validate(signature, expression=NEW[0], clinical=NEW[1], covariates=(), **options):
    return sa.validate(signature, as_cohort(expression, clinical, covariates), **options).to_dict()


def run(folder, command, signature, *arguments):
    out = folder / f"out{len(list(folder.iterdir()))}"
    assert main([command, str(signature), *map(str, arguments), "--out", str(out)]) == 0
    return json.loads((out / "results.json").read_text())


def test_a_validation_is_the_frozen_models_own_performance(audited, tmp_path):
    found = run(tmp_path, "validate", audited / "signature.json", *write(tmp_path, *NEW), *OUTCOME)
    models, cohort = sa.load_signature(audited / "signature.json"), as_cohort(*NEW, COVARIATES)
    for role in ("genes", "clinical", "combined"):
        expected = sa.concordance(getattr(models, role).risk(cohort), cohort.time, cohort.event)
        assert found["concordance"][role]["value"] == expected.value
    (one,) = found["cohorts"]
    assert (one["cautions"], one["shared"]) == ([], 0)
    assert one["gain"]["concordance"]["low"] > 0 > one["gain"]["brier"]["high"]
    assert (
        one["calibration"]["combined"]["slope"]["low"]
        < 1
        < one["calibration"]["combined"]["slope"]["high"]
    )
    assert "Its audit predicted" in found["summary"]


def test_negated_weights_give_one_less_c(audited, tmp_path):
    stored = json.loads((audited / "signature.json").read_text())
    for gene in stored["models"]["genes"]["genes"]:
        gene["weight"] *= -1
    (tmp_path / "s.json").write_text(json.dumps(stored))
    before, after = validate(audited), validate(tmp_path / "s.json")
    assert after["concordance"]["genes"]["value"] == pytest.approx(
        1 - before["concordance"]["genes"]["value"]
    )
    assert "wrong direction" in after["summary"]
    assert after["cohorts"][0]["random"]["plain"]["p"] > 0.95
    assert after["verdicts"]["ranking"] == "fails"


def test_training_patients_are_caught_under_other_names_and_left_out(audited):
    renamed = [table.rename(index=lambda name: f"x{name}") for table in OLD]
    for expression in (
        renamed[0],
        (renamed[0] + 0.3).round(3),
        (renamed[0] - renamed[0].mean()) / renamed[0].std(),
    ):
        with pytest.raises(sa.InputError, match="patients who built it"):
            validate(audited, expression, renamed[1])
    mixed = validate(
        audited, *(pd.concat([old[:30], new]) for old, new in zip(renamed, NEW, strict=True))
    )
    assert mixed["cohorts"][0]["shared"] == 30
    assert mixed["concordance"] == validate(audited)["concordance"]
    assert "P00" not in (audited / "signature.json").read_text()


def test_strangers_are_not_taken_for_training_patients():
    for seed in range(15):
        design = {
            "genes": 200,
            "correlation": 0.9,
            "module_size": 200,
            "real_genes": 2,
            "time_step": [None, 0.1, 1][seed % 3],
        }
        old, new = (sa.simulate(300, seed=2 * seed + k, **design).cohort for k in (0, 1))
        assert not TopGenes().fit(old).training_patients.recognises(new.patients).any()
        (found,) = sa.validate(TopGenes(k=101).fit(old), new).to_dict()["cohorts"]
        assert not any("event time" in text for text in found["cautions"])


def test_missing_genes_are_weighed_and_too_many_refused(audited):
    model = sa.load_signature(audited / "signature.json").genes
    size = model.to_frame().eval("abs(weight * sd)").pipe(lambda s: s / s.sum())
    (found,) = validate(audited, NEW[0].drop(columns=size.idxmin()).rename(columns=str.lower))[
        "cohorts"
    ]
    assert (found["missing"], found["missing_weight"]) == (
        [size.idxmin()],
        pytest.approx(size.min()),
    )
    with pytest.raises(sa.InputError, match="max_missing="):
        validate(audited, NEW[0].assign(**{size.idxmax(): np.nan}))


def test_a_shift_is_reported_another_scale_refused_and_standardising_undoes_both(audited):
    assert "batch" in validate(audited, NEW[0] + 2)["cohorts"][0]["cautions"][-1]
    with pytest.raises(sa.InputError, match="standardise="):
        validate(audited, NEW[0] * 50 + 300)
    plain, scaled = (
        validate(audited, x, standardise=True)["cohorts"][0] for x in (NEW[0], NEW[0] * 50 + 300)
    )
    assert scaled["brier"]["genes"] == pytest.approx(plain["brier"]["genes"])


def test_units_of_time_are_converted_or_asked_for(audited, tmp_path, capsys):
    files = write(tmp_path, NEW[0], NEW[1].assign(time=NEW[1].time * 365.25 / 12))
    assert (
        main(["validate", str(audited), *map(str, files), *OUTCOME, "--out", str(tmp_path / "a")])
        == 2
    )
    assert "--time-unit" in capsys.readouterr().err
    days = run(
        tmp_path,
        "validate",
        audited,
        *files,
        *OUTCOME,
        "--time-unit",
        "days",
        "--at",
        12.05 * 365.25 / 12,
    )
    months = validate(audited, at=12.05)
    assert days["cohorts"][0]["brier"]["genes"] == pytest.approx(
        months["cohorts"][0]["brier"]["genes"]
    )


@pytest.mark.parametrize(
    "recoded", [{"stage": lambda c: c.stage.str.len()}, {"age": lambda c: c.age * 365}]
)
def test_a_covariate_in_another_coding_is_refused(audited, recoded):
    with pytest.raises(sa.InputError, match="Recode it"):
        validate(audited, clinical=NEW[1].assign(**recoded), covariates=COVARIATES)


def test_several_cohorts_are_pooled_however_they_are_given(audited, tmp_path):
    files = write(tmp_path, *NEW)
    grouped = run(
        tmp_path, "validate", audited, *files, *OUTCOME, "--group", "set", "--covariates", "none"
    )
    parts = {name: as_cohort(NEW[0].loc[part.index], part) for name, part in NEW[1].groupby("set")}
    apart = sa.validate(audited, parts).to_dict()
    assert grouped["concordance"] == apart["concordance"]
    values = [one["concordance"]["genes"]["value"] for one in apart["cohorts"]]
    assert min(values) < apart["concordance"]["genes"]["value"] < max(values)
    assert len(run(tmp_path, "validate", audited, *files, *files, *OUTCOME)["cohorts"]) == 2


def test_one_patient_alone_is_scored_as_in_a_batch(audited, tmp_path):
    expression = NEW[0].copy()
    expression.iloc[7, :2] = np.nan
    batch = run(tmp_path, "predict", audited, *write(tmp_path, expression, NEW[1]), "--at", "6,12")[
        "patients"
    ]
    model = sa.load_signature(audited / "signature.json").combined
    assert batch["combined_risk"] == model.risk(as_cohort(expression, NEW[1], COVARIATES)).tolist()
    files = write(tmp_path, expression[7:8], NEW[1][7:8])
    alone = run(tmp_path, "predict", audited, *files, "--at", "6,12")["patients"]
    assert alone == {name: values[7:8] for name, values in batch.items()}
    expression[7:8].to_csv(files[0])
    assert run(tmp_path, "predict", audited, files[0])["patients"]["risk"] == alone["risk"]


def test_prediction_uses_the_signatures_transform_and_never_guesses(tmp_path):
    counts = (2 ** (OLD[0].fillna(0) + 4)).round()
    cohort = sa.read_cohort(*write(tmp_path, counts, OLD[1]), time="time", event="event")
    model = TopGenes(k=5).fit(cohort)
    model.save(tmp_path / "s.json")
    (counts[:2] / 8).T.to_csv(tmp_path / "few.csv")
    found = run(tmp_path, "predict", tmp_path / "s.json", tmp_path / "few.csv")
    assert found["patients"]["risk"] == pytest.approx(model.risk(cohort)[:2])
    assert "built on 2 of these" in found["cautions"][-1]


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda text: text[:500], "not JSON"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "Upgrade"),
        (lambda text: text.replace('"G1"', '"G0"'), "listed twice"),
        (lambda text: text.replace('"shrinkage": ', '"shrinkage": -1'), "shrinkage"),
        (
            lambda text: text.replace('"baseline_hazard": [', '"baseline_hazard": [[9, 9],'),
            "must rise",
        ),
    ],
)
def test_a_damaged_or_newer_signature_is_refused(audited, tmp_path, harm, message):
    (tmp_path / "s.json").write_text(harm((audited / "signature.json").read_text()))
    with pytest.raises(sa.InputError, match=message):
        validate(tmp_path / "s.json")


def test_a_list_that_rides_on_the_dominant_component_is_no_better_than_random_genes():
    cohort = sa.simulate(300, genes=200, correlation=0.5, module_size=200, effect=0.05).cohort
    result = sa.validate(list(cohort.genes[100:120]), cohort)
    found = result.to_dict()["cohorts"][0]["random"]
    assert found["plain"]["c"] > 0.58
    assert found["plain"]["p"] > 0.05
    assert found["adjusted"]["c"] == pytest.approx(0.5, abs=0.06)
    assert len(found["plain"]["random"]) == 1000
    assert "nothing here validates them" in result.to_html()


def test_a_real_list_beats_random_genes_unless_it_is_adjusted_for_itself():
    expression, clinical = tables(1, patients=200, genes=1000, effect=0.9)
    found = validate(["G0", "G1", "G2"], expression, clinical)["cohorts"][0]["random"]
    assert found["plain"]["p"] < 0.02
    own = validate(["G0", "G1", "G2"], expression, clinical, adjust_for=["G3", "G4"])["cohorts"][0][
        "random"
    ]
    assert own["adjusted"]["c"] < found["plain"]["c"] - 0.08


def test_an_audit_sets_your_own_signature_beside_the_recipe(tmp_path):
    cohort = as_cohort(*tables(genes=1000))
    genes = TopGenes(k=8).fit(cohort).genes
    result = sa.audit(cohort, TopGenes(k=8), signature=genes, questions="optimism", effort="quick")
    found = result.to_dict()
    assert found["given_signature"]["apparent"]["value"] == pytest.approx(
        found["concordance"]["genes"]["apparent"]
    )
    assert "Your signature scores" in result.to_html()
    assert sa.rerun(result.save(tmp_path) / "study.toml", cohort).to_dict() == found


def test_the_honest_auc_brier_and_slope_are_near_those_in_new_patients():
    cohort = as_cohort(*tables(patients=600, effect=0.9), COVARIATES)
    result = sa.audit(cohort, TopGenes(k=5), questions="optimism", at=10)
    new, honest = (
        as_cohort(*tables(1, patients=20_000, effect=0.9), COVARIATES),
        result.to_dict()["accuracy"],
    )
    for role in ("genes", "clinical", "combined"):
        model = getattr(result.signature, role)
        truth = {
            "auc": sa.auc(model.risk(new), new.time, new.event, at=10).value,
            "brier": sa.brier(model.survival(new, 10)[:, 0], new.time, new.event, at=10).value,
            "slope": sa.cox(model.risk(new), new.time, new.event).coef[0],
        }
        for name, value in truth.items():
            assert honest[role][name]["low"] < value < honest[role][name]["high"]


def two_sites(seed, effect=0.0):
    expression, clinical = tables(seed, patients=160, effect=effect)
    site = np.arange(160) % 2
    clinical = clinical.assign(
        site=np.where(site, "north", "south"), time=clinical.time * (1 + 4 * site)
    )
    return expression.add(2.0 * site, axis=0), clinical


def test_sites_that_differ_in_survival_and_expression_show_no_signal_under_group():
    plain, grouped = [], []
    for seed in range(12):
        expression, clinical = two_sites(seed)
        for found, group in ((plain, None), (grouped, clinical.site)):
            cohort = sa.Cohort(expression, clinical.time, clinical.event, group=group)
            found.append(
                sa.audit(cohort, TopGenes(k=5), questions="signal", effort="quick").to_dict()
            )
    assert all(found["signal"]["verdict"] == "holds" for found in plain)
    assert sum(found["signal"]["verdict"] == "holds" for found in grouped) <= 2
    assert sum(found["global_test"]["alone"]["p"] <= 0.05 for found in grouped) <= 2
    assert np.mean([f["concordance"]["genes"]["honest"] for f in grouped]) == pytest.approx(
        0.5, abs=0.04
    )
    assert np.mean([f["accuracy"]["genes"]["auc"]["value"] for f in grouped]) == pytest.approx(
        0.5, abs=0.05
    )


@pytest.mark.parametrize("recipe", list(sa.recipes.table.RECIPES))
def test_every_recipe_is_blind_to_how_the_groups_times_compare(recipe):
    expression, clinical = two_sites(0, effect=1)
    stretched = clinical.time * np.where(clinical.site == "north", 1, 1e-3)
    recipe = sa.recipes.as_recipe(recipe)
    cohorts = [
        sa.Cohort(expression, t, clinical.event, group=clinical.site)
        for t in (clinical.time, stretched)
    ]
    first, second = (recipe.fit(cohort).risk(cohort.patients) for cohort in cohorts)
    assert first == pytest.approx(second, abs=1e-6)


def test_a_grouped_audit_leaves_each_group_out_and_keeps_its_baseline(tmp_path):
    expression, clinical = two_sites(0, effect=1)
    files = write(tmp_path, expression, clinical)
    cohort = sa.read_cohort(*files, time="time", event="event", group="site", covariates="age")
    result = sa.audit(cohort, TopGenes(k=5), effort="quick")
    north = (clinical.site == "north").to_numpy()
    model = TopGenes(k=5).fit(as_cohort(expression[~north], clinical[~north]))
    expected = sa.concordance(
        model.risk(expression[north]), clinical.time[north], clinical.event[north]
    )
    assert result.to_dict()["groups"]["left_out"][0]["concordance"]["genes"][
        "value"
    ] == pytest.approx(expected.value)
    assert sa.rerun(result.save(tmp_path / "a") / "study.toml").to_dict() == result.to_dict()
    found = run(tmp_path, "predict", tmp_path / "a", *files, "--group", "site", "--at", "10")[
        "patients"
    ]
    for rows in (north, ~north):
        curve = sa.kaplan_meier(clinical.time[rows], clinical.event[rows])
        assert np.mean(np.array(found["survival_10"])[rows]) == pytest.approx(
            curve.survival[curve.time <= 10][-1], abs=0.06
        )
    genes = sa.screen_report(cohort.without_covariates(), ties="breslow", permutations=19).genes
    assert np.corrcoef(genes.z, genes.sam_score)[0, 1] > 0.99
