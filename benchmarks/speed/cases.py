"""The work that a peer can do too. Each job returns the numbers that the peer's must equal."""

from collections.abc import Callable
from dataclasses import dataclass, field
from unittest import mock

import numpy as np

import sigaudit as sa
from sigaudit.recipes.training import Training
from sigaudit.stats.genes import GeneScreen, survey_genes
from sigaudit.stats.lasso import ElasticNet
from sigaudit.stats.sam import Scorer

from data import Data, real, simulated

LASSO_PEERS = ("glmnet", "adelie", "scikit-survival")
SHUFFLES, SAMPLED_REBUILDS, AT = 50, 15, 0.65


@dataclass
class Case:
    key: str
    work: str
    data: Data
    job: Callable
    peers: tuple
    tolerance: float = 1e-6
    files: dict = field(default_factory=dict)  # functions that give more tables for the peer
    scale: Callable = lambda: 1  # for a peer that does a sample of the work
    once: bool = False

    def write(self, folder):
        self.data.x.T.tofile(folder / "x.bin")
        self.data.clinical.to_csv(folder / "table.csv", index=False)
        for name, make in self.files.items():
            np.savetxt(folder / f"{name}.txt", make())


def gene_fits(key, data):
    z = data.clinical.filter(regex="^z" if key == "adjusted" else "^$").to_numpy(float)
    cohort = data.cohort()

    def job():
        return GeneScreen(survey_genes(cohort.patients), cohort.outcome.risk_sets(), z).fits().coef

    work = "The same, given 5 covariates" if z.size else "Exact Cox fit of every gene"
    return Case(key, work, data, job, ("survival",))


def sam(key, data):
    cohort, rng = data.cohort(), np.random.default_rng(0)
    scorer = Scorer(survey_genes(cohort.patients), cohort.outcome)
    orders = np.array([rng.permutation(len(cohort)) for _ in range(SHUFFLES)])
    files = {"order": lambda: orders[0] + 1, "fudge": lambda: [scorer.fudge]}
    work = f"SAM's scores, {SHUFFLES} permutations"

    def job():
        return scorer.sorted_scores(orders)[0]

    return Case(key, work, data, job, ("samr",), files=files, scale=lambda: SHUFFLES)


def path(key, data):
    penalties = sa.elastic_net(data.x, *data.outcome).penalties(100, 0.05)

    def job():
        return sa.elastic_net(data.x, *data.outcome, ties="breslow").path(penalties).coef[50]

    work, files = "Lasso path, 100 penalties down to 0.05", {"penalties": lambda: penalties}
    return Case(key, work, data, job, LASSO_PEERS, 1e-2, files)


def weights(signature, cohort):
    found = np.zeros(len(cohort.genes))
    found[cohort.patients.table.columns(signature.genes)] = signature.weights
    return found


def inner_folds(cohort):
    return Training(cohort).inner_folds(10, np.random.default_rng(0)) + 1


def recipe(key, data):
    """Peers get the same folds. Those of all genes get only the penalties that sigaudit tried."""
    cohort, tune, tried = data.cohort(), ElasticNet.tune, [np.zeros(1)]
    settings = {"penalty": 9 * cohort.outcome.events} if key == "coxboost" else {}
    chosen = sa.recipes.RECIPES[key](ties="breslow", **settings)

    def watched(*arguments, **options):
        tried.append((tuned := tune(*arguments, **options)).penalties)
        return tuned

    with mock.patch.object(ElasticNet, "tune", watched):
        chosen.fit(cohort)
    peers = {"coxboost": ("CoxBoost",), "screen-lasso": ("glmnet",)}.get(key, LASSO_PEERS)
    files = {"penalties": lambda: tried[-1], "fold": lambda: inner_folds(cohort)}

    def job():
        return weights(chosen.fit(cohort), cohort)

    return Case(key, f"`{key}`, cross-validated", data, job, peers, 1e-2, files)


def audit(key, data):
    """R repeats an evenly spaced sample of the rebuilds, and its time is scaled to all of them."""
    cohort, made, build = data.cohort(), [], sa.recipes.ScreenLasso._build

    def watched(self, training, rng):
        made.append(training.cohort)
        return build(self, training, rng)

    def job():
        with mock.patch.object(sa.recipes.ScreenLasso, "_build", watched):
            result = sa.audit(cohort, sa.recipes.ScreenLasso(ties="breslow"), jobs=1)
        return weights(result.signature.genes, cohort)

    def rebuilds():
        places = (np.arange(SAMPLED_REBUILDS) + 0.5) * len(made) / SAMPLED_REBUILDS
        parts = [made[0], *(made[int(place)] for place in places)]
        return np.vstack(
            [
                np.c_[np.full(len(c), k), c.patients.rows + 1, c.time, c.event, inner_folds(c)]
                for k, c in enumerate(parts)
            ]
        )

    work, files = "A whole default audit", {"rebuilds": rebuilds}
    share = lambda: len(made) / SAMPLED_REBUILDS  # noqa: E731
    return Case(key, work, data, job, ("glmnet",), 1e-2, files, share, once=True)


def optimism(key, data):
    """Each side draws its own cohorts, so their median rho² agrees only roughly."""
    cell = {"patients": 100, "genes": 1000, "real_genes": 10, "selectors": "top-genes"}

    def job():
        found = sa.reproduce("optimism", jobs=1, **cell).to_dict()["cells"][0]
        return np.array([found["rho2_train_genes"], found["rho2_test_genes"]])

    return Case(key, "One cell of the optimism study", data, job, ("survival",), 0.05)


def statistic(key, data):
    (t, e), risk = data.outcome, data.x[:, 0]
    chance = 1 / (1 + np.exp(risk))
    r, python, score = "survival", "scikit-survival", "riskRegression"
    work, job, peers = {
        "cox": ("One Cox model", lambda: sa.cox(data.x, t, e).coef, (r,)),
        "harrell": ("Harrell's C", lambda: sa.concordance(risk, t, e).value, (r, python)),
        "uno": ("Uno's C", lambda: sa.concordance(risk, t, e, uno=True, at=AT).value, (r, python)),
        "auc": ("AUC", lambda: sa.auc(risk, t, e, at=AT).value, (score, python)),
        "brier": ("Brier score", lambda: sa.brier(chance, t, e, at=AT).value, (score, python)),
        "curve": ("Kaplan–Meier curve", lambda: sa.kaplan_meier(t, e).survival[-1], (r, python)),
        "logrank": ("Log-rank test", lambda: sa.logrank(risk > 0, t, e).chi2, (r,)),
    }[key]
    return Case(key, work, data, lambda: np.atleast_1d(job()), peers, 1e-5)


def cases(wanted):
    large, tied, small = simulated(500, 20_000), simulated(500, 20_000, True), simulated(100, 1000)
    strong, tumours = [simulated(*d.x.shape, effect=0.5) for d in (small, large)], real()
    scores = [simulated(1000, 1), simulated(100_000, 1)]
    plan = [
        (gene_fits, "genes", [large, tied, tumours]),
        (gene_fits, "adjusted", [large, tied]),
        (sam, "sam", [large]),
        (path, "path", [large]),
        (recipe, "lasso", strong),
        (recipe, "ridge", strong[:1]),
        (recipe, "coxboost", strong[:1]),
        (recipe, "screen-lasso", [large, tied, tumours]),
        (audit, "audit", [large]),
        (optimism, "optimism", [small]),
        (statistic, "cox", [simulated(200, 22), simulated(100_000, 50, True)]),
        *((statistic, key, scores) for key in ("harrell", "uno", "auc", "brier", "curve")),
        (statistic, "logrank", scores),
    ]
    for make, key, cohorts in plan:
        yield from (make(key, data) for data in cohorts if wanted(key))
