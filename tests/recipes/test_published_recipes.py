"""The published methods against R, or against plain, slow versions."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2

import sigaudit as sa
from sigaudit.recipes import PLS, TGD, BestOf, CoxBoost, Lasso, Ridge, Supergenes, SuperPC, TopGenes
from sigaudit.recipes.training import Training
from sigaudit.stats.clusters import correlation_tree, tight_clusters
from sigaudit.stats.lockstep import FoldedGenes, advance

from cohorts import as_cohort, simulated, tables
from oracles import COXBOOST, TIED, TIED_GENES, R, plain_cox, plain_residuals, violation

GENES, TIME, EVENT = TIED_GENES.to_numpy(), TIED.time.to_numpy(), TIED.event.to_numpy()
COHORT = sa.Cohort(TIED_GENES, TIME, EVENT)
TREATED = sa.Cohort(TIED_GENES, TIME, EVENT, TIED[["treated"]])


def weights_of(signature, cohort):
    return signature.to_frame().weight.reindex(cohort.genes, fill_value=0.0).to_numpy()


def inner_folds(cohort, count):
    """The folds that a recipe draws with its default seed."""
    return Training(cohort).inner_folds(count, np.random.default_rng(0))


def held_out_loglik(predictor, rows, time=TIME, event=EVENT):
    x, one = predictor[:, None], np.ones(1)
    return plain_cox(x, one, time, event)[0] - plain_cox(x[rows], one, time[rows], event[rows])[0]


@pytest.mark.parametrize(
    ("recipe", "alpha"),
    [(Ridge(), "0"), (Lasso(alpha=0), "0"), (Lasso(alpha=0.3), "0.3"), (Lasso(), "1")],
)
def test_ridge_and_lasso_agree_with_glmnet_with_more_genes_than_patients(recipe, alpha):
    signature = recipe.changed(penalty=0.2, ties="breslow").fit(COHORT.take(range(25)))
    assert_allclose(weights_of(signature, COHORT), R["wide"][alpha], atol=1e-5)


@pytest.mark.parametrize("recipe", [Ridge(), Lasso(alpha=0.005), Lasso(alpha=0.01, penalty=1.0)])
@pytest.mark.parametrize("patients", [70, 300])
def test_a_penalty_that_keeps_very_many_correlated_genes_is_solved_exactly(recipe, patients):
    expression, clinical = tables(patients=patients, genes=60_000 // patients, effect=1)
    expression += np.random.default_rng(0).standard_normal((patients, 1))
    cohort = as_cohort(expression, clinical.assign(old=clinical.age > 60), ["old"])
    signature = recipe.fit(cohort)
    x = np.column_stack((clinical.age > 60, expression))
    coef = np.append(signature.clinical_block.weights, weights_of(signature, cohort))
    penalty, alpha = recipe.penalty or signature.details["penalty"], getattr(recipe, "alpha", 0)
    assert violation(x, cohort.time, cohort.event, coef, penalty, alpha, [0]) < 1e-7


@pytest.mark.parametrize(("name", "penalty"), [("default", None), ("penalty_200", 200)])
def test_coxboost_agrees_with_r(name, penalty):
    signature = CoxBoost(steps=40, penalty=penalty).fit(COHORT)
    assert_allclose(weights_of(signature, COHORT), COXBOOST[name], atol=1e-9)


def test_coxboost_with_a_mandatory_covariate_is_close_to_r():
    # R moves the covariates by one Newton step at a time, and here they are fitted in full.
    signature = CoxBoost(steps=40).fit(TREATED)
    coef = np.append(signature.clinical_block.weights, weights_of(signature, COHORT))
    assert_allclose(coef, COXBOOST["mandatory"], atol=0.01)


def test_coxboosts_cross_validation_agrees_with_r():
    genes, step = FoldedGenes(GENES.copy(), TIED.fold.to_numpy()), CoxBoost(penalty=300)._step
    fit = advance(genes, np.empty((120, 0)), COHORT.outcome, "efron", step, 60)
    assert_allclose(fit.cv_loglik / 5, COXBOOST["cv"]["mean_loglik"], rtol=1e-9)
    assert fit.steps == COXBOOST["cv"]["steps"]


def plain_descent(rows, steps, clinical=None, tau=0.8, rate=0.05):
    """The coefficients per unit after 0, 1, ... steps."""
    x, time, event = GENES[rows], TIME[rows], EVENT[rows]
    path = [np.zeros(30)]
    for _ in range(steps):
        fixed = 0.0
        if clinical is not None:
            fixed = clinical[rows] * sa.cox(clinical[rows], time, event, offset=x @ path[-1]).coef
        gradient = plain_cox(x, path[-1], time, event, offset=fixed)[1] / x.std(axis=0)
        gradient[np.abs(gradient) < tau * np.abs(gradient).max()] = 0
        path.append(path[-1] + rate / event.sum() * gradient / x.std(axis=0))
    return np.array(path)


@pytest.mark.parametrize("tau", [0, 0.8, 1])
def test_tgd_is_the_plain_descent(tau):
    expected = plain_descent(slice(None), 30, TIED.treated.to_numpy(), tau)[-1]
    signature = TGD(steps=30, tau=tau, rate=0.05).fit(TREATED)
    assert_allclose(weights_of(signature, COHORT), expected, atol=1e-8)


def test_tgd_stops_at_the_best_cross_validated_likelihood():
    fold, curve = inner_folds(COHORT, 3), 0.0
    for rows in (fold != label for label in range(3)):
        curve += np.array([held_out_loglik(GENES @ coef, rows) for coef in plain_descent(rows, 60)])
    signature = TGD(folds=3, rate=0.05, most_steps=60).fit(COHORT)
    assert 0 < signature.details["steps"] == curve.argmax() < 60


def test_tgd_runs_on_to_a_number_of_genes_and_refits_them():
    own, refitted = (TGD(genes=12, refit=refit).fit(COHORT) for refit in (False, True))
    assert len(own.genes) == 12
    assert set(own.genes) == set(refitted.genes)
    assert_allclose(refitted.weights, sa.cox(TIED_GENES[list(refitted.genes)], TIME, EVENT).coef)


def test_tgd_does_not_diverge_on_a_large_module():
    expression, clinical = tables(effect=1, genes=1000)
    cohort = as_cohort(0.1 * expression + expression[["G0"]].to_numpy(), clinical)
    risk = TGD(steps=30, tau=0.5).fit(cohort).risk(cohort)
    assert 0.8 < sa.cox(risk, cohort.time, cohort.event).coef[0] < 1.3


def plain_superpc(rows, threshold, genes=GENES):
    """The frozen score of all patients, and the genes kept."""
    _, score, information = plain_cox(genes[rows], np.zeros(30), TIME[rows], EVENT[rows], "breslow")
    sd = np.diag(information) ** 0.5
    size = np.abs(score / (sd + np.median(sd)))
    centred = (genes - genes[rows].mean(axis=0))[:, size >= threshold]
    if centred.size == 0:
        return np.zeros(len(genes)), size
    component = centred @ np.linalg.svd(centred[rows])[2][0]
    return component * sa.cox(component[rows], TIME[rows], EVENT[rows]).coef, size


def test_superpc_is_the_plain_method_with_its_importance():
    expected, size = plain_superpc(slice(None), 0.6)
    signature = SuperPC(threshold=0.6).fit(COHORT)
    assert set(signature.genes) == set(TIED_GENES.columns[size >= 0.6])
    assert_allclose(signature.risk(COHORT), expected, atol=1e-8)
    component = expected / np.abs(signature.weights).sum()
    assert_allclose(signature.to_frame().importance, component @ TIED_GENES[list(signature.genes)])


def test_superpc_tunes_its_threshold_with_frozen_scores():
    genes = GENES + np.outer(GENES[:, 0] - GENES[:, 1], np.linspace(-1, 1, 30) ** 5)
    cohort = sa.Cohort(genes, TIME, EVENT)
    size, fold = np.sort(plain_superpc(slice(None), 0, genes)[1]), inner_folds(cohort, 5)
    grid = np.linspace(size[-5], size[0], 20)
    curve = [
        sum(
            held_out_loglik(plain_superpc(fold != k, threshold, genes)[0], fold != k)
            for k in range(5)
        )
        for threshold in grid
    ]
    assert SuperPC().fit(cohort).details["threshold"] == pytest.approx(grid[np.argmax(curve)])


def test_superpc_decorrelates_genes_from_the_covariates():
    echo = TIED_GENES + 3 * TIED.treated.to_numpy()[:, None]
    cohort = sa.Cohort(echo, TIME, EVENT, TIED[["treated"]])
    recipe = SuperPC(threshold=0.6, decorrelate=True)
    assert_allclose(recipe.fit(cohort).risk(cohort), recipe.fit(TREATED).risk(TREATED), atol=1e-7)
    residuals = (echo - echo.groupby(TIED.treated).transform("mean")).to_numpy()
    design = np.column_stack((TIED.treated, plain_superpc(slice(None), 0.6, residuals)[0]))
    assert_allclose(
        recipe.fit(cohort).risk(cohort), sa.cox(design, TIME, EVENT).linear_predictor, atol=1e-7
    )


@pytest.mark.parametrize("seed", range(5))
def test_centroid_linkage_is_the_plain_one(seed):
    rng = np.random.default_rng(seed)
    values = (
        rng.standard_normal((20, 30)) + rng.standard_normal((20, 3))[:, np.arange(30) % 3]
    ) * rng.uniform(0.2, 5, 30)
    nodes = {gene: [gene] for gene in range(30)}
    for merge, (left, right, distance, size) in enumerate(correlation_tree(values, "centroid")):
        profiles = {node: values[:, genes].mean(axis=1) for node, genes in nodes.items()}
        distances = {
            (a, b): 1 - np.corrcoef(profiles[a], profiles[b])[0, 1]
            for a, b in combinations(nodes, 2)
        }
        closest = min(distances, key=distances.get)
        assert ({left, right}, distance) == (set(closest), pytest.approx(distances[closest]))
        nodes[30 + merge] = nodes.pop(closest[0]) + nodes.pop(closest[1])
        assert size == len(nodes[30 + merge])


@pytest.mark.parametrize("linkage", ["centroid", "average", "complete"])
@pytest.mark.parametrize("cohesion", ["merge", "mean", "minimum"])
def test_maximal_clusters_are_the_planted_modules_and_nested_ones_lie_inside(linkage, cohesion):
    rng = np.random.default_rng(0)
    values = rng.standard_normal((300, 40))
    values[:, :16] += 2 * rng.standard_normal((300, 2))[:, np.arange(16) // 8]
    maximal, nested = (
        [
            set(genes)
            for genes in tight_clusters(values, linkage, (3, 8), 0.5, cohesion, nested=nested)
        ]
        for nested in (False, True)
    )
    assert sorted(maximal, key=min) == [set(range(8)), set(range(8, 16))]
    assert len(nested) > 2
    assert all(any(cluster <= module for module in maximal) for cluster in nested)


def test_supergenes_keeps_the_best_of_all_pairs():
    signature = Supergenes(z=0.5, smallest=2, largest=6, correlation=0.2).fit(TREATED)
    found, z = signature.candidates, sa.screen(COHORT, ties="breslow").z
    assert all(abs(np.sign(z[list(genes)]).sum()) == len(genes) for genes in found.clusters)
    means = np.column_stack([TIED_GENES[list(genes)].mean(axis=1) for genes in found.clusters])
    pairs = list(combinations(range(len(found.clusters)), 2))
    fits = [sa.cox(np.column_stack((TIED.treated, means[:, pair])), TIME, EVENT) for pair in pairs]
    ratios = 2 * (np.array([fit.loglik for fit in fits]) - sa.cox(TIED.treated, TIME, EVENT).loglik)
    assert len(pairs) > 5
    assert_allclose(found.p, chi2.sf(ratios, 2), rtol=1e-7)
    assert found.chosen == pairs[ratios.argmax()]
    assert_allclose(signature.risk(TREATED), fits[ratios.argmax()].linear_predictor, atol=1e-9)


def plain_pls(rows, keep):
    """Three components for all patients by NIPALS, which deflates the matrix."""
    x = (GENES - GENES[rows].mean(axis=0)) / GENES[rows].std(axis=0)
    y = plain_residuals(TIME[rows], EVENT[rows])
    x, components = x[:, np.argsort(-np.abs(y @ x[rows]))[:keep]], []
    for _ in range(3):
        weight = y @ x[rows]
        component = x @ weight / np.linalg.norm(weight)
        own = component[rows]
        x = x - np.outer(component, own @ x[rows] / (own @ own))
        components.append(component)
    return np.column_stack(components)


@pytest.mark.parametrize("keep", [None, 8])
def test_pls_is_the_plain_prevalidated_method(keep):
    fold, prevalidated = inner_folds(TREATED, 10), np.empty((120, 3))
    for label in range(10):
        prevalidated[fold == label] = plain_pls(fold != label, keep)[fold == label]
    fits = [
        sa.cox(np.column_stack((TIED.treated, prevalidated[:, :k])), TIME, EVENT) for k in range(4)
    ]
    count = int(np.argmax([fit.loglik - len(fit.coef) for fit in fits]))
    expected = (
        np.column_stack((TIED.treated, plain_pls(slice(None), keep)[:, :count])) @ fits[count].coef
    )
    signature = PLS(k=keep).fit(TREATED)
    assert signature.details["components"] == count > 0
    assert_allclose(signature.risk(TREATED), expected - expected.mean(), atol=1e-8)


def test_best_of_is_fooled_by_the_apparent_c_and_not_by_cross_validation():
    cohort, recipes = simulated(effect=1.2, genes=500), [TopGenes(k=40), TopGenes(k=3)]
    assert len(BestOf(recipes=recipes, by="apparent").fit(cohort).genes) == 40
    assert BestOf(recipes=recipes).fit(cohort).details["winner"] == "top-genes:k=3"


def test_best_of_keeps_its_winners_settings_and_passes_on_its_own():
    best = BestOf(recipes="top-genes:k=3:cutpoint=search,top-genes:p=1e-99", ties="breslow").fit(
        COHORT
    )
    alone = TopGenes(k=3, cutpoint="search", ties="breslow").fit(COHORT)
    assert (best.cutpoint, list(best.weights)) == (alone.cutpoint, list(alone.weights))
