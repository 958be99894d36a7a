import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import sigaudit as sa
from sigaudit.stats.genes import GeneScreen, survey_genes

from cohorts import random_survival
from oracles import TIED, TIED_GENES, VETERAN, R, plain_cox


def gene_screen(cohort, clinical, ties="efron", strata=None):
    return GeneScreen(
        survey_genes(cohort.patients), cohort.outcome.risk_sets(ties, strata), clinical
    )


@pytest.mark.parametrize("ties", ["efron", "breslow"])
@pytest.mark.parametrize("kind", ["plain", "adjusted"])
def test_agrees_with_a_loop_over_coxph(ties, kind):
    clinical = TIED[["age", "treated"] if kind == "adjusted" else []].to_numpy(float)
    screen = gene_screen(sa.Cohort(TIED_GENES, TIED.time, TIED.event), clinical, ties)
    coef, se, score_test = np.array(R["genes"][ties][kind]).T
    assert_allclose(screen.fits().coef, coef, rtol=1e-7)
    assert_allclose(screen.fits().se, se, rtol=1e-7)
    assert_allclose(screen.z() ** 2, score_test, rtol=1e-7)


def test_veteran_score_tests():
    cohort = sa.Cohort(VETERAN[["karno", "age", "diagtime"]], VETERAN.time, VETERAN.status)
    table = sa.screen(cohort, ties="breslow")
    assert_allclose(table.z, [-6.69720256, 0.78146176, 1.00055058], atol=1e-8)
    assert table.coef["karno"] == pytest.approx(-0.033242937, abs=1e-8)
    assert_allclose(table.q, [3 * table.p.karno, table.p.age, table.p.age])


@given(
    st.integers(0, 10_000), st.sampled_from(["efron", "breslow"]), st.integers(0, 3), st.booleans()
)
def test_every_lane_is_the_plain_model(seed, ties, covariates, stratified):
    x, time, event, rng = random_survival(seed, 70)
    clinical = rng.standard_normal((len(x), covariates))
    strata = rng.integers(0, 1 + stratified, len(x))
    screen = gene_screen(sa.Cohort(x + 8, time, event), clinical, ties, strata)
    z, fits = screen.z(), screen.fits()
    null = sa.cox(clinical, time, event, ties=ties, strata=strata).coef
    for gene in (0, 63, 64, 69):
        design = np.column_stack((clinical, x[:, gene]))
        _, score, information = plain_cox(design, np.append(null, 0), time, event, ties, strata)
        assert z[gene] == pytest.approx(
            score[-1] * np.linalg.inv(information)[-1, -1] ** 0.5, abs=1e-7
        )
        fit = sa.cox(design, time, event, ties=ties, strata=strata)
        assert_allclose([fits.coef[gene], fits.se[gene]], [fit.coef[-1], fit.se[-1]], atol=1e-6)


def test_genes_beyond_the_first_strip():
    x, time, event, _ = random_survival(0, 9000)
    whole, tail = (sa.screen(sa.Cohort(part, time, event)) for part in (x, x[:, -10:]))
    assert_allclose(whole[["z", "coef"]][-10:], tail[["z", "coef"]], rtol=1e-9)


def test_skewed_and_sparse_genes_get_the_exact_fit():
    rng = np.random.default_rng(5)
    x = rng.lognormal(0, 3, (80, 150)) * (rng.random((80, 150)) < np.linspace(0.04, 1, 150))
    time, event = rng.exponential(size=80), rng.random(80) < 0.4
    table = sa.screen(sa.Cohort(x, time, event)).dropna(subset="z")
    fits = [sa.cox(x[:, int(gene)], time, event) for gene in table.index]
    assert table.unbounded.tolist() == [fit.unbounded[0] for fit in fits]
    assert table.unbounded.any()
    finite = [fit.coef[0] for fit in fits if not fit.unbounded[0]]
    assert_allclose(table.coef.dropna(), finite, rtol=1e-6)


def test_an_unbounded_gene_has_a_test_but_no_hazard_ratio():
    row = sa.screen(sa.Cohort([[1], [1], [0], [0]], [1, 2, 3, 4], [1, 1, 1, 1])).iloc[0]
    assert row.unbounded
    assert np.isnan(row.coef)
    assert row.p == pytest.approx(0.0896, abs=1e-4)


def test_flat_and_mostly_missing_genes_are_skipped_and_counted():
    x, time, event, _ = random_survival(0, 5)
    x[:, :2] = 3.3
    x[0, 1] = 9
    x[10:, 2] = np.nan
    cohort = sa.Cohort(x, time, event)
    assert sa.screen(cohort).z.isna().tolist() == [True, True, True, False, False]
    signature = sa.recipes.TopGenes().fit(cohort)
    assert sorted(signature.genes) == ["3", "4"]
    assert (signature.details["genes_flat"], signature.details["genes_mostly_missing"]) == (2, 1)


def test_missing_values_count_as_the_mean_of_the_rows_in_use():
    x, time, event, rng = random_survival(2, 8)
    x[rng.random(x.shape) < 0.15] = np.nan
    rows = np.arange(22)
    filled = pd.DataFrame(x[rows]).pipe(lambda frame: frame.fillna(frame.mean()))
    expected = sa.screen(sa.Cohort(filled, time[rows], event[rows]))
    pd.testing.assert_frame_equal(sa.screen(sa.Cohort(x, time, event).take(rows)), expected)


def test_a_gene_that_is_a_covariate_is_not_tested():
    x, time, event, _ = random_survival(4)
    table = sa.screen(sa.Cohort(x, time, event, pd.DataFrame({"a": 3 * x[:, 0]})), adjust=True)
    assert table.z.isna().tolist() == [True, False, False]


def test_adjusting_for_a_level_without_events_is_leaving_its_patients_out():
    x, time, event, _ = random_survival(3)
    screen = gene_screen(sa.Cohort(x, time, event), (~event)[:, None].astype(float))
    without = sa.screen(sa.Cohort(x[event], time[event], event[event]))
    assert_allclose(screen.z(), without.z, atol=1e-6)
    assert_allclose(screen.fits().coef, without.coef, atol=1e-6)
