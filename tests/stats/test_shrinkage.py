import numpy as np
import pandas as pd
import pytest

import sigaudit as sa
from sigaudit.cli.main import main
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.stats.shrinkage import mixture_shares, shrink

from cohorts import as_cohort, simulated, tables, write


def test_a_normal_prior_gives_the_textbook_shrinkage_and_chance_of_replicating():
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 2, 50_000)
    seen, again = truth + rng.standard_normal((2, len(truth)))
    found = shrink(seen, np.ones(len(seen)))
    # Knowing the prior leaves a squared error of 0.8; having to learn it adds under 1% to that.
    assert np.mean((found.estimate - 0.8 * seen) ** 2) < 0.008
    for group in (np.abs(seen) < 1, np.abs(seen) > 3):
        replicated = (np.sign(seen) * again > 1.96)[group].mean()
        assert found.replication[group].mean() == pytest.approx(replicated, abs=0.015)


def test_the_shares_are_those_that_em_crawls_to():
    likelihoods = np.random.default_rng(0).random((200, 5)) ** 4 * [1, 1, 0.6, 1.2, 1]
    shares = np.full(5, 0.2)
    for _ in range(20_000):
        shares *= (likelihoods / (likelihoods @ shares)[:, None]).mean(axis=0)
    assert mixture_shares(likelihoods, np.ones(200)) == pytest.approx(shares, abs=1e-4)


@pytest.mark.parametrize("seed", range(30))
def test_an_estimate_never_grows_or_changes_sign(seed):
    rng = np.random.default_rng(seed)
    size = rng.choice([1, 2, 10, 500])
    se = np.exp(rng.normal(-2, rng.choice([0, 2]), size))
    seen = rng.standard_cauchy(size) * se * rng.choice([0, 1, 30])
    found = shrink(np.append(seen, np.nan), np.append(se, 1))
    assert np.isnan(found.estimate[-1])
    assert (found.estimate[:-1] * seen >= 0).all()
    assert (np.abs(found.estimate[:-1]) <= np.abs(seen)).all()
    assert ((found.replication[:-1] >= 0) & (found.replication[:-1] <= 1 + 1e-9)).all()


@pytest.mark.parametrize(
    ("correction", "patients", "assumptions", "share"),
    [
        ("bayes", 100, {}, 0.25),
        ("bayes", 400, {}, 0.25),
        ("bayes", 200, {"correlation": 0.5, "module_size": 20, "together": True}, 1),
        ("resampling", 100, {}, 0.25),
    ],
)
def test_correction_cuts_the_error_of_the_top_genes(correction, patients, assumptions, share):
    population, errors = Assumptions(**assumptions).population(), np.zeros(2)
    for seed in range(20):
        cohort = population.draw(patients, np.random.default_rng(seed)).cohort()
        table = sa.screen(cohort, correction=correction).assign(truth=population.marginal)
        top = table.nsmallest(20, "p")
        errors += [((top[name] - top.truth) ** 2).sum() for name in ("coef", "coef_shrunk")]
    assert errors[1] < share * errors[0]


@pytest.mark.parametrize("correction", ["bayes", "resampling"])
def test_a_genes_unit_changes_its_coefficients_and_not_its_hazard_ratios(correction):
    expression, clinical = tables(effect=1)
    before = sa.screen(as_cohort(expression, clinical), correction=correction)
    after = sa.screen(
        as_cohort(expression.assign(G0=expression.G0 * 100), clinical), correction=correction
    )
    ratios = ["hazard_ratio", "low", "high", "hazard_ratio_shrunk", "replication"]
    pd.testing.assert_frame_equal(before[ratios], after[ratios], atol=1e-6)
    assert pytest.approx(before.coef_shrunk.G0 / 100) == after.coef_shrunk.G0
    fit = sa.cox(expression[["G0"]] / expression.G0.std(), clinical.time, clinical.event)
    assert pytest.approx(np.exp(fit.coef[0] - 1.959964 * fit.se[0])) == before.low.G0


def test_a_screen_report_is_the_same_for_any_jobs_and_order_and_opens_again(tmp_path):
    cohort = simulated(("age",), effect=1, missing=0.05)
    result = sa.screen_report(cohort, permutations=99, jobs=1)
    other = sa.screen_report(cohort.take(np.arange(120)[::-1]), permutations=99, jobs=3)
    assert other.to_dict() == result.to_dict()
    assert sa.load_result(result.save(tmp_path)).to_html() == result.to_html()
    table = sa.screen(cohort, adjust=True)
    pd.testing.assert_frame_equal(result.genes.loc[table.index, table.columns], table)


def test_the_command_writes_every_gene_and_never_replaces_the_users_own_list(tmp_path, capsys):
    expression, clinical = tables(effect=1)
    files = write(tmp_path, expression.assign(flat=1.0), clinical)
    arguments = ["screen", *map(str, files), "--time", "time", "--event", "event", "--overwrite"]
    assert main([*arguments, "--out", str(tmp_path / "out")]) == 0
    genes = pd.read_csv(tmp_path / "out/genes.csv", index_col="gene")
    assert set(genes.index[:5]) == {"G0", "G1", "G2", "G3", "G4"}
    assert genes.loc["flat", ["hazard_ratio", "p", "sam_q"]].isna().all()

    (tmp_path / "genes.csv").write_text("G1\nG2\n")
    assert main([*arguments, "--out", str(tmp_path)]) == 2
    assert "genes.csv" in capsys.readouterr().err
    sa.audit(simulated(), "top-genes", effort="quick").save(tmp_path, overwrite=True)
    assert (tmp_path / "genes.csv").read_text() == "G1\nG2\n"


@pytest.mark.parametrize("mean", [0.02, 0.1, 0.5])
def test_genes_that_are_mostly_zero_give_no_discoveries_on_noise(mean):
    found = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = np.log2(1 + rng.poisson(mean, (200, 1000)))
        table = sa.screen(sa.Cohort(x, rng.exponential(size=200), rng.random(200) < 0.5))
        found += (table.q <= 0.05).any()
    assert found <= 3


MODULES = {"genes": 500, "real_genes": 0, "correlation": 0.7, "module_size": 50}


def stated_chance(cohorts, **options):
    tops = [sa.screen(cohort, **options).nsmallest(20, "p") for cohort in cohorts]
    return np.mean([top.replication.mean() for top in tops])


def samples(count, patients=200, **assumptions):
    population = Assumptions(**assumptions).population()
    return [population.draw(patients, np.random.default_rng([7, seed])) for seed in range(count)]


def with_gaps_and_groups(sample):
    rng = np.random.default_rng(0)
    values = np.where(rng.random(sample.expression.shape) < 0.05, np.nan, sample.expression)
    return sa.Cohort(values, sample.time, sample.event, group=np.arange(len(values)) % 4)


@pytest.mark.parametrize("prepare", [lambda sample: sample.cohort(), with_gaps_and_groups])
def test_noise_in_modules_is_given_little_more_than_its_true_chance_of_replicating(prepare):
    assert stated_chance(map(prepare, samples(30, **MODULES))) == pytest.approx(0.025, abs=0.05)


def test_modules_that_only_follow_a_covariate_are_noise_once_it_is_adjusted_for():
    linked = {"covariates": (0.5,), "clinical_correlation": 0.7, "clinical_genes": 250}
    cohorts = [sample.cohort() for sample in samples(30, **MODULES, **linked)]
    assert stated_chance(cohorts, adjust=True) == pytest.approx(0.025, abs=0.05)
    assert stated_chance(cohorts) > 0.6


def test_weak_effects_in_modules_replicate_as_often_as_stated():
    tables = [sa.screen(sample.cohort()) for sample in samples(40, correlation=0.5)]
    z = np.array([table.z for table in tables])
    stated, found = [], []
    for study, table in enumerate(tables):
        top = np.argsort(-np.abs(z[study]))[:20]
        others = np.delete(z, study, axis=0)[:, top]
        stated.append(table.replication.iloc[top].mean())
        found.append((np.sign(z[study, top]) * others > 1.96).mean())
    assert np.mean(stated) == pytest.approx(np.mean(found), abs=0.05)


def test_a_strong_effect_among_modules_of_noise_is_kept():
    sample = samples(1, **MODULES)[0]
    marker = np.random.default_rng(0).normal(-np.log(sample.time), 0.5)
    cohort = sa.Cohort(np.column_stack((marker, sample.expression)), sample.time, sample.event)
    gene = sa.screen(cohort).iloc[0]
    assert gene.replication > 0.99
    assert gene.coef_shrunk == pytest.approx(gene.coef, rel=0.05)


def test_the_correction_ignores_the_order_unit_and_level_of_more_genes_than_are_sampled():
    sample = samples(1, 100, genes=3000, correlation=0.5, module_size=300)[0]
    rng = np.random.default_rng(0)
    order = rng.permutation(3000)
    moved = sample.expression[:, order] * np.exp(rng.normal(0, 2, 3000)) + 1000
    before, after = (
        sa.screen(sa.Cohort(values, sample.time, sample.event))[
            ["hazard_ratio_shrunk", "replication"]
        ].to_numpy()
        for values in (sample.expression, moved)
    )
    assert after == pytest.approx(before[order], abs=1e-6)


@pytest.mark.parametrize("patients", [4, 12, 200])
@pytest.mark.parametrize("copies", [1, 2, 30])
def test_copies_of_one_gene_beside_a_flat_one_get_one_valid_answer(patients, copies):
    rng = np.random.default_rng(patients)
    values = np.column_stack([np.ones(patients), *[rng.standard_normal(patients)] * copies])
    table = sa.screen(sa.Cohort(values, rng.exponential(size=patients), np.ones(patients)))
    assert table.iloc[0][["coef_shrunk", "replication"]].isna().all()
    genes = table.iloc[1:]
    assert genes.replication.between(0, 1).all()
    assert (genes.coef_shrunk / genes.coef).between(0, 1 + 1e-9).all()
    assert np.ptp(genes.replication) < 1e-9
