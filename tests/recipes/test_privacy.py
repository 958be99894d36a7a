"""`signature.json` is for publishing, and holds nothing of a single patient."""

import json
import os
import re
import shutil

import numpy as np
import pytest

import sigaudit as sa
from sigaudit.recipes.baseline import Baseline

from cohorts import as_cohort, tables, write


def precise_tables():
    """Every value differs from every other, and the median is one patient's."""
    expression, clinical = tables(patients=121, effect=1)
    rng = np.random.default_rng(1)
    sites = ["alone", "pair", "pair", *["north", "south"] * 59]
    clinical = clinical.assign(
        time=clinical.time + rng.random(121) / 10, age=clinical.age + rng.random(121)
    )
    return expression + 8 + rng.random(expression.shape) / 1e3, clinical.assign(site=sites)


def numbers_in(path):
    return np.array(re.findall(r"(?<![\w\".])-?\d+\.\d+(?:e-?\d+)?", path.read_text()), float)


@pytest.mark.parametrize("options", [{}, {"group": "site"}, {"fill": "floor"}])
@pytest.mark.parametrize("audited", [True, False])
def test_no_number_in_it_is_a_patients_time_value_or_score(tmp_path, options, audited):
    expression, clinical = precise_tables()
    files = write(tmp_path, expression, clinical)
    cohort = sa.read_cohort(*files, time="time", event="event", covariates="age", **options)
    if audited:
        sa.audit(cohort, "top-genes:k=5", questions="optimism", effort="quick").save(tmp_path)
    else:
        sa.recipes.TopGenes(k=5).fit(cohort).save(tmp_path / "signature.json")
    path = tmp_path / "signature.json"
    scores = sa.load_signature(path).main.risk(cohort.take(np.arange(3, 121)))
    own = np.concatenate([clinical.time, clinical.age, scores, expression.to_numpy().ravel()])
    assert np.abs(numbers_in(path)[:, None] - own).min() > 1e-8
    assert not re.search(r"[0-9a-f]{24}|alone|pair|P0\d", path.read_text())
    for model in json.loads(path.read_text())["models"].values():
        times = [0, *(time for time, _ in model["chances"]["baseline_hazard"])]
        assert np.histogram(clinical.time[clinical.event == 1], times)[0].min() >= 5


def test_a_baseline_is_rounded_as_worked_by_hand():
    times, events = np.array([0.4, 1.3, 2.25, 3.1, 4.4, 5.55]), np.array([2, 3, 4, 1, 4, 2])
    rounded = Baseline(times, np.arange(1, 7) / 7, events).rounded()
    assert rounded.times.tolist() == [1.3, 3.1, 5.6]
    assert rounded.hazard.tolist() == [0.286, 0.571, 0.857]
    assert rounded.at([0, 0.65, 9]) == pytest.approx([0, 0.143, 0.857])
    assert len(Baseline(times[:1], np.ones(1), events[:1]).rounded().times) == 0


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    cohort = as_cohort(*precise_tables())
    result = sa.audit(cohort, "top-genes:k=5", questions="optimism", effort="quick")
    return result.save(tmp_path_factory.mktemp("private"))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_only_its_owner_can_read_the_private_file(folder, tmp_path):
    sa.load_signature(folder / "signature.json").save(tmp_path / "copy.json")
    for path in (folder / "signature.private.json", tmp_path / "copy.private.json"):
        assert path.stat().st_mode & 0o777 == 0o600


def test_training_patients_are_recognised_only_with_the_private_file(folder, tmp_path):
    expression, clinical = precise_tables()
    some = as_cohort(expression[:60], clinical[:60])
    with pytest.raises(sa.InputError, match="60 of these 60"):
        sa.validate(folder, some)
    published = shutil.copy(folder / "signature.json", tmp_path)
    assert "could not be sought" in " ".join(sa.validate(published, some).summary().split())
    with pytest.raises(sa.InputError, match="very means"):
        sa.validate(published, as_cohort(expression, clinical))


def test_a_private_file_of_another_signature_is_not_used(folder, tmp_path):
    sa.recipes.TopGenes(k=2).fit(as_cohort(*tables(seed=1))).save(tmp_path / "signature.json")
    shutil.copy(folder / "signature.private.json", tmp_path)
    assert sa.load_signature(tmp_path / "signature.json").main.training_patients is None


def test_a_covariate_with_one_carrier_gets_no_weight():
    expression, clinical = tables()
    cohort = as_cohort(expression, clinical.assign(rare=1 * (np.arange(120) == 0)), ["age", "rare"])
    assert [term.width for term in sa.recipes.TopGenes(k=2).fit(cohort).coding.terms][1] == 0
