"""Files as a release wrote them, from a simulated cohort. They are never made again."""

import json
from pathlib import Path

import pytest

import sigaudit as sa

FOLDER = Path(__file__).parent / "stored/format1"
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
