import json
import tracemalloc

import numpy as np
import pytest
from scipy.stats import norm

import sigaudit as sa
from sigaudit.audits.whole_profile import global_tests, sam
from sigaudit.recipes.training import Training
from sigaudit.runner.runner import Runner
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.global_test import global_z, inner_products
from sigaudit.stats.sam import Scorer, analyse

from calibration_designs import Design, draw
from cohorts import random_survival, simulated
from oracles import FOLDER, TIED

SAMR = json.loads((FOLDER / "sam.json").read_text())


def samr_cohort(genes):
    g, i = np.arange(1, genes + 1), np.arange(1, len(TIED) + 1)[:, None]
    noise = np.sin(g * g * 0.37 + i * i * 1.13 + g * i * 0.71)
    x = (noise + np.outer(TIED.g1, (g % 40 - 20) / 40 * (g % 3 == 0))) * (0.2 + g * 0.618 % 1) + 7
    return sa.Cohort(x, TIED.time, TIED.event)


@pytest.mark.parametrize("case", ["few", "many"])
def test_sam_agrees_with_samr_on_the_same_permutations(case):
    expected = SAMR[case]
    cohort = samr_cohort(len(expected["scores"]))
    scorer = Scorer(survey_genes(cohort.patients), cohort.outcome)
    assert scorer.fudge == pytest.approx(expected["s0"], abs=1e-6)
    assert scorer.observed == pytest.approx(expected["scores"], abs=1e-6)
    # samr lists the outcome that each patient gets, and we the patient that each outcome gets.
    batches = np.array_split(scorer.sorted_scores(np.argsort(expected["permutations"], axis=1)), 4)
    found = analyse(scorer.observed, batches[0][0], lambda task: map(task, batches))
    assert np.sort(found.expected) == pytest.approx(expected["expected"], abs=1e-6)
    assert found.null_share == pytest.approx(expected["pi0"], abs=1e-9)
    names = ("delta", "false_median", "false_p90", "called", "fdr_median", "fdr_p90", "low", "high")
    table = np.clip(np.column_stack([found.table[name] for name in names]), -1e10, 1e10)
    # The last delta is the largest gap itself, which samr squares from its root.
    np.testing.assert_allclose(table[:-1], np.array(expected["table"], float)[:-1], atol=1e-6)
    assert found.table["called"][-1] == 0


@pytest.mark.parametrize("seed", range(8))
def test_the_null_share_is_exact_even_when_scores_tie(seed):
    rng = np.random.default_rng(seed)
    shuffled = np.sort(rng.normal(rng.normal(size=(9, 1)), size=(9, 30)).round(seed % 3), axis=1)
    observed = rng.normal(size=30).round(seed % 3)
    found = analyse(observed, shuffled[0], lambda task: map(task, (shuffled[:4], shuffled[4:])))
    low, high = np.quantile(shuffled, [0.25, 0.75])
    assert found.null_share == np.sum((observed > low) & (observed < high)) / 15


def run_sam(cohort, permutations=100, jobs=1):
    return sam(survey_genes(cohort.patients), cohort.outcome, permutations, Runner(jobs=jobs))[1]


def test_sam_q_values_are_monotone_find_real_genes_and_seldom_call_noise():
    found = run_sam(simulated(effect=1.5, genes=300))
    assert (found.q[:5] <= 0.05).all()
    assert found.q.min() > 0
    ranked = found.q[np.argsort(found.observed)]
    assert (np.diff(ranked[ranked.argmax() :]) <= 0).all()
    assert (np.diff(ranked[: ranked.argmax()]) >= 0).all()
    calls = [run_sam(simulated(seed=seed, genes=200)).q.min() <= 0.05 for seed in range(40)]
    assert sum(calls) <= 6


def test_sam_holds_only_a_few_shuffles_at_a_time():
    cohort, peaks = simulated(patients=20, genes=5000), []
    for permutations in (200, 200, 6000):
        tracemalloc.start()
        run_sam(cohort, permutations)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 0.1 * 6000 * 5000 * 8


def plain_global_z(x, z, time, event):
    eta = z @ sa.cox(z, time, event, ties="breslow").coef if z.size else np.zeros(len(time))
    blocks = []
    for moment in np.unique(time[event]):
        weight = np.exp(eta) * (time >= moment)
        blocks.append((weight / weight.sum(), (time == moment) & event))
    w = sum(dying.sum() * (np.diag(p) - np.outer(p, p)) for p, dying in blocks)
    if z.size:
        x = x - z @ np.linalg.solve(z.T @ w @ z, z.T @ w @ x)
    r, unit, past, ties, variance = x @ x.T, np.eye(len(x)), np.zeros(len(x)), 0, 0
    for p, dying in blocks:
        dead = np.flatnonzero(dying)
        ties += sum((unit[i] - p) @ r @ (unit[j] - p) for i in dead for j in dead if i != j)
        u = np.diag(r) + 2 * r @ (past - p)
        variance += len(dead) * p @ (u - p @ u) ** 2
        past += dying - len(dead) * p
    return (past @ r @ past - ties - np.trace(r @ w)) / np.sqrt(variance)


@pytest.mark.parametrize("covariates", [0, 2])
@pytest.mark.parametrize("seed", range(6))
def test_the_global_statistic_is_the_plain_formula(seed, covariates):
    x, time, event, rng = random_survival(seed, 40)
    z = x[:, :covariates] + rng.standard_normal((len(x), covariates))
    cohort = sa.Cohort(x + 5, time, event)
    found = global_z(inner_products(survey_genes(cohort.patients)), z, cohort.outcome)
    assert found == pytest.approx(plain_global_z(x, z, time, event), abs=1e-7)


def test_the_global_test_sees_genes_that_echo_a_covariate_only_without_it():
    population = Assumptions(
        genes=30, real_genes=0, covariates=0.5, covariate_effect=1.2, clinical_correlation=0.7
    ).population()
    found = [
        global_tests(
            population.draw(100, np.random.default_rng(seed)).cohort(), 39, Runner(seed, 1)
        )
        for seed in range(100)
    ]
    assert sum(test.alone.p <= 0.05 for test in found) >= 90
    assert sum(test.adjusted.p <= 0.05 for test in found) <= 11
    assert np.mean([test.adjusted.z for test in found]) == pytest.approx(0, abs=0.35)


def test_the_global_test_does_not_blame_the_genes_for_a_clinical_effect_that_fades():
    design = Design("fading", 0, echo="age", twist="fading")
    cohorts = [draw(design, np.random.default_rng(seed))[0] for seed in range(40)]
    found = [global_tests(cohort, 39, Runner(0, 1)).adjusted for cohort in cohorts]
    usual = 0
    for training in map(Training, cohorts):
        usual += (
            global_z(inner_products(training.survey), training.clinical, training.outcome) > 1.645
        )
    # A true rate of 5% gives more than 7 once in a thousand times.
    assert sum(test.p <= 0.05 for test in found) <= 7 < usual
    assert {test.p_normal for test in found} == {None}


@pytest.mark.parametrize("correlation", [0, 0.3])
def test_the_normal_p_is_given_only_where_no_correlation_skews_it(correlation):
    design = {"genes": 5000, "real_genes": 0, "correlation": correlation, "module_size": 500}
    found = global_tests(sa.simulate(100, **design).cohort, 19, Runner(0, 1)).alone
    assert found.p_normal == (None if correlation else pytest.approx(norm.sf(found.z)))
