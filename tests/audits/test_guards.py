"""New patients in other units, levels or scales are refused, however few they are."""

import json

import numpy as np
import pandas as pd
import pytest

import sigaudit as sa
from sigaudit.cli.main import main

from cohorts import as_cohort, tables, write

OLD, NEW = (tables(seed, patients=200, effect=0.9) for seed in (0, 1))
COVARIATES = ["age", "stage"]
OUTCOME = ["--time", "time", "--event", "event"]


@pytest.fixture(scope="module")
def signature():
    cohort = as_cohort(*OLD, COVARIATES)
    return sa.audit(cohort, "top-genes:k=5", questions="optimism", effort="quick").signature


def predict(signature, expression, clinical):
    return sa.predict(signature, sa.Patients(expression, clinical[COVARIATES]), at=10)


FAULTS = {
    "age in days": (lambda x, c: (x, c.assign(age=c.age * 365)), "Recode it"),
    "age in decades": (lambda x, c: (x, c.assign(age=c.age / 25)), "Recode it"),
    "unknown stage": (lambda x, c: (x, c.assign(stage="IV")), "Recode it"),
    "not logged": (lambda x, c: (2 ** (x + 8), c), "signature's scale"),
    "sentinel": (lambda x, c: (x * 0 - 20, c), "signature's scale"),
    "nothing measured": (
        lambda x, c: (x.assign(**dict.fromkeys(x.columns[:20], np.nan)), c),
        "weight",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("patients", [1, 5, 20])
def test_one_patient_is_refused_as_twenty_are(signature, fault, patients):
    damage, message = FAULTS[fault]
    with pytest.raises(sa.InputError, match=message):
        predict(signature, *damage(NEW[0][:patients], NEW[1][:patients]))


def test_a_patient_on_another_scale_among_many_is_named(signature):
    expression = NEW[0].copy()
    expression.loc["P0007"] = 2 ** (expression.loc["P0007"] + 12)
    with pytest.raises(sa.InputError, match="'P0007' much further out"):
        predict(signature, expression, NEW[1])


@pytest.mark.parametrize("fault", ["age in days", "unknown stage", "sentinel", "nothing measured"])
def test_one_such_patient_among_many_gets_no_number_and_changes_no_other(signature, fault):
    stray = FAULTS[fault][0](NEW[0][:1], NEW[1][:1])
    result = predict(
        signature, *(pd.concat([one, rest[1:]]) for one, rest in zip(stray, NEW, strict=True))
    )
    assert result.patients.iloc[0][["combined_risk", "combined_survival_10"]].isna().all()
    assert "'P0000'" in " ".join(result.to_dict()["cautions"])
    expected = predict(signature, *NEW).patients
    pd.testing.assert_frame_equal(result.patients[1:], expected[1:])


def test_ordinary_patients_are_not_refused_alone(signature):
    alone = [predict(signature, NEW[0][k : k + 1], NEW[1][k : k + 1]).patients for k in range(200)]
    pd.testing.assert_frame_equal(pd.concat(alone), predict(signature, *NEW).patients)


def test_a_validation_leaves_out_and_counts_a_value_that_it_cannot_weigh(signature):
    clinical = NEW[1].copy()
    clinical.loc["P0000", "age"] = 999
    found = sa.validate(signature, as_cohort(NEW[0], clinical, COVARIATES)).to_dict()
    expected = sa.validate(signature, as_cohort(NEW[0][1:], clinical[1:], COVARIATES)).to_dict()
    assert found["concordance"] == expected["concordance"]
    assert "Left out 1 patient" in found["cohorts"][0]["cautions"][0]


SCALES = {
    "counts": lambda x: (2 ** (x + 7)).round(),
    "intensities": lambda x: 2 ** (x + 5),
    "logs": lambda x: x + 5,
}


@pytest.mark.parametrize("patients", [1, 30])
@pytest.mark.parametrize(
    ("built_on", "given"), [("counts", "logs"), ("intensities", "logs"), ("logs", "counts")]
)
def test_logarithms_are_taken_once_and_only_once(tmp_path, capsys, built_on, given, patients):
    files = write(tmp_path, SCALES[built_on](OLD[0]), OLD[1])
    cohort = sa.read_cohort(*files, time="time", event="event")
    sa.recipes.TopGenes(k=5).fit(cohort).save(tmp_path / "s.json")
    for scale, status in ((given, 2), (built_on, 0)):
        SCALES[scale](NEW[0][:patients]).T.to_csv(tmp_path / "new.csv")
        names = [str(tmp_path / name) for name in ("s.json", "new.csv")]
        assert main(["predict", *names, "--out", str(tmp_path / "out")]) == status
    assert "logarithms" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["validate", "audit"])
def test_published_weights_are_never_applied_to_a_scale_that_was_guessed(tmp_path, capsys, command):
    expression = SCALES["intensities"](NEW[0])
    files, weights = list(map(str, write(tmp_path, expression, NEW[1]))), tmp_path / "w.csv"
    weights.write_text("gene,coefficient\nG0,0.02\nG9,-0.01\n")
    given = [str(weights), *files]
    if command == "audit":
        given = [
            *files,
            "--signature",
            str(weights),
            "--effort",
            "quick",
            "--questions",
            "optimism",
        ]
    arguments = [command, *given, *OUTCOME, "--out", str(tmp_path / "out")]
    assert main(arguments) == 2
    assert "--transform" in capsys.readouterr().err
    assert main([*arguments, "--transform", "none"]) == 0
    found = json.loads((tmp_path / "out/results.json").read_text())
    c = (
        found["concordance"]["genes"]
        if command == "validate"
        else found["given_signature"]["apparent"]
    )
    by_hand = sa.concordance(0.02 * expression.G0 - 0.01 * expression.G9, NEW[1].time, NEW[1].event)
    assert c["value"] == pytest.approx(by_hand.value)


def test_one_patients_logarithms_are_refused_by_a_signature_of_raw_values(tmp_path):
    files = write(tmp_path, SCALES["counts"](OLD[0]), OLD[1])
    cohort = sa.read_cohort(*files, time="time", event="event", transform="none")
    (NEW[0][:1] + 7).T.to_csv(tmp_path / "one.csv")
    patient = sa.read_patients(tmp_path / "one.csv", genes_in="rows")
    with pytest.raises(sa.InputError, match="look like logarithms"):
        sa.predict(sa.recipes.TopGenes(k=5).fit(cohort), patient)


@pytest.mark.parametrize(
    "rescaled",
    [np.log2, lambda x: x / np.log2(10), lambda x: x * 0 + 8],
    ids=["twice", "log10", "flat"],
)
def test_a_lone_patients_whole_profile_shows_a_scale_that_the_signatures_genes_do_not(rescaled):
    old, new = (tables(seed, genes=600, effect=0.9) for seed in (0, 1))
    model, expression = (
        sa.recipes.TopGenes(k=5).fit(as_cohort(2 * old[0] + 10, old[1])),
        2 * new[0] + 10,
    )
    assert sa.predict(model, expression).patients.risk.notna().all()
    with pytest.raises(sa.InputError, match="as a whole"):
        sa.predict(model, rescaled(expression[:1]))


def test_a_lone_patients_undetected_genes_are_values_and_not_gaps(tmp_path):
    files = write(tmp_path, OLD[0].where(OLD[0] > -1) + 2, OLD[1])
    model = sa.recipes.TopGenes(k=5).fit(
        sa.read_cohort(*files, time="time", event="event", fill="floor")
    )
    patient = (NEW[0][:1] + 2).assign(**dict.fromkeys(model.genes[:4], np.nan))
    assert sa.predict(model, patient).patients.risk.tolist() == model.risk(patient).tolist()
