"""Files as a release wrote them, from a simulated cohort. They are never made again."""

import json
from pathlib import Path

import pytest

import sigaudit as sa

FOLDER = Path(__file__).parents[1] / "stored/format1"
STORED = json.loads((FOLDER / "results.json").read_text())


def test_results_open_whole():
    result = sa.load_result(FOLDER)
    assert result.to_dict() == STORED
    assert STORED["signal"]["summary"] in result.to_html()


@pytest.mark.parametrize("role", ["genes", "clinical", "combined"])
def test_a_signature_scores_as_it_did(role):
    files = FOLDER / "expression.csv", FOLDER / "clinical.csv"
    covariates = ["age", "stage", "nodes"]
    test = sa.read_cohort(
        *files, time="time", event="event", covariates=covariates, split="set"
    ).test()
    risk = getattr(sa.load_signature(FOLDER / "signature.json"), role).risk(test)
    expected = STORED["test_set"]["concordance"][role]["value"]
    assert sa.concordance(risk, test.time, test.event).value == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:The study was run with")
def test_a_study_runs_with_all_its_settings():
    results = sa.rerun(FOLDER / "study.toml", jobs=1).to_dict()
    assert results["settings"]["recipe"] == STORED["settings"]["recipe"]
    for role, expected in STORED["test_set"]["concordance"].items():
        assert results["test_set"]["concordance"][role] == pytest.approx(expected, rel=1e-12)


RELEASED = Path(__file__).parents[1] / "stored/0.2.0"
EVERY_RESULT = sorted(path.parent.name for path in RELEASED.glob("*/results.json"))


def stored(name):
    return json.loads((RELEASED / name / "results.json").read_text())


def new_patients(**options):
    files = RELEASED / "new_expression.csv", RELEASED / "new_clinical.csv"
    return sa.read_cohort(*files, time="time", event="event", time_unit="months", **options)


@pytest.mark.parametrize("name", EVERY_RESULT)
def test_every_commands_result_opens_prints_and_saves_again(name, tmp_path):
    result = sa.load_result(RELEASED / name)
    assert result.to_dict() == stored(name)
    assert len(result.summary().splitlines()) > 2
    assert sa.load_result(result.save(tmp_path)).to_dict() == stored(name)


@pytest.mark.parametrize(
    ("signature", "name", "options"),
    [
        ("audit", "predict", {"covariates": "age,stage"}),
        ("audit_groups", "predict_groups", {"covariates": "age", "group": "site"}),
    ],
)
def test_a_signature_predicts_as_it_did(signature, name, options):
    found = sa.predict(RELEASED / signature, new_patients(**options), at=[6, 12]).to_dict()
    assert found["patients"].keys() == stored(name)["patients"].keys()
    for column, expected in stored(name)["patients"].items():
        exact = isinstance(expected[0], str)
        assert found["patients"][column] == (
            expected if exact else pytest.approx(expected, rel=1e-12)
        )


def test_a_signature_validates_as_it_did_and_still_knows_its_patients():
    (found,) = sa.validate(RELEASED / "audit", new_patients(covariates="age,stage")).to_dict()[
        "cohorts"
    ]
    for measure in ("concordance", "auc", "brier"):
        for role, expected in stored("validate")["cohorts"][0][measure].items():
            assert found[measure][role] == pytest.approx(expected, rel=1e-12)
    own = sa.read_cohort(
        RELEASED / "expression.csv", RELEASED / "clinical.csv", time="time", event="event"
    )
    with pytest.raises(sa.InputError, match="patients who built it"):
        sa.validate(RELEASED / "audit_groups", own)


def test_saving_it_again_moves_its_patients_to_the_private_file(tmp_path):
    before = sa.load_signature(RELEASED / "audit/signature.json")
    before.save(tmp_path / "s.json")
    after, new = sa.load_signature(tmp_path / "s.json"), new_patients()
    assert "marks" not in (tmp_path / "s.json").read_text()
    assert after.main.training_patients == before.main.training_patients
    assert after.risk(new).tolist() == before.risk(new).tolist()
    assert len(after.main.baseline_times) <= len(before.main.baseline_times) / 5


@pytest.mark.filterwarnings("ignore:The study was run with")
@pytest.mark.parametrize("name", ["audit", "audit_supergenes"])
def test_a_study_gives_the_same_concordance_and_verdicts(name):
    found, expected = sa.rerun(RELEASED / name / "study.toml", jobs=1).to_dict(), stored(name)
    assert found["concordance"]["genes"] == pytest.approx(
        expected["concordance"]["genes"], rel=1e-9
    )
    for question in ("signal", "added_value", "fragility"):
        assert (found[question] or {}).get("summary") == (expected[question] or {}).get("summary")
