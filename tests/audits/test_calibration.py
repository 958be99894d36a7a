"""The calibration suite in small. Its bounds are its targets, plus Monte Carlo error."""

import pytest
from scipy.stats import binom

from calibration import markdown, one_cohort, summarise
from calibration_designs import DESIGNS

COHORTS, RARE = 40, 0.001
NAMES = ("Noise", "Genes echo stage", "Sparse effects")


@pytest.fixture(scope="module")
def means():
    designs = [design for design in DESIGNS if design.name in NAMES]
    return summarise([one_cohort(d, n, "quick") for d in designs for n in range(COHORTS)])


def test_false_findings_are_rare(means):
    most = binom.isf(RARE, COHORTS, 0.05) / COHORTS
    assert means.signal["Noise"] <= most
    assert means.added_value[["Noise", "Genes echo stage"]].max() <= most


def test_real_effects_are_found_more_often_than_by_a_split(means):
    found = means.loc["Sparse effects"]
    assert found.signal + found.added_value > found.signal_split + found.added_value_split


def test_the_honest_c_is_near_the_truth_where_the_usual_estimates_are_not(means):
    error = 3 * 0.045 / (3 * COHORTS) ** 0.5
    assert -0.025 - error < means.honest.mean() < 0.01 + error
    assert (means.loc["Noise", ["apparent", "leaky", "bootstrap"]] > 0.1).all()


def test_intervals_cover(means):
    fewest = binom.ppf(RARE, 3 * COHORTS, 0.93) / (3 * COHORTS)
    assert min(means.covered.mean(), means.gain_covered.mean()) >= fewest


def test_the_table_has_a_row_for_each_design(means):
    assert [line.split(" | ")[0][2:] for line in markdown(means).splitlines()[2:-1]] == list(NAMES)
