"""The peers in Python: PYTHON peers.py FOLDER PATIENTS GENES KEY PEER"""

import sys
import time
from pathlib import Path

import numpy as np

from timing import timed

folder, patients, genes, key, peer = Path(sys.argv[1]), *map(int, sys.argv[2:4]), *sys.argv[4:]
x = np.fromfile(folder / "x.bin").reshape(genes, patients).T
table = np.genfromtxt(folder / "table.csv", delimiter=",", names=True)
times, event, everyone, at = table["time"], table["event"], np.ones(patients, bool), 0.65
given = {path.stem: np.loadtxt(path) for path in folder.glob("*.txt")}

if peer == "adelie":
    import adelie

    def path(standard, rows, grid):
        model = adelie.glm.cox(np.full(rows.sum(), -1.0), times[rows], event[rows].copy())
        options = {"intercept": False, "early_exit": False, "progress_bar": False}
        mix = float(key != "ridge")
        fit = adelie.grpnet(
            np.asfortranarray(standard), model, alpha=mix, lmda_path=grid, **options
        )
        return fit.betas.toarray().T
else:
    from sksurv import metrics
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.nonparametric import kaplan_meier_estimator
    from sksurv.util import Surv

    y = Surv.from_arrays(event, times)

    def path(standard, rows, grid):
        mix = 1e-16 if key == "ridge" else 1.0  # It does not accept 0.
        return CoxnetSurvivalAnalysis(alphas=grid, l1_ratio=mix).fit(standard, y[rows]).coef_


def coefficients(rows, grid):
    sd = x[rows].std(axis=0)
    return path((x[rows] - x[rows].mean(axis=0)) / sd, rows, grid) / sd[:, None]


def loglik(predictors, rows):
    order = np.flatnonzero(rows)[np.argsort(-times[rows])]
    return event[order] @ (predictors[order] - np.logaddexp.accumulate(predictors[order]))


def tuned():
    curves, fold, penalties = [], given["fold"], given["penalties"]
    for label in np.unique(fold):
        predictors = x @ coefficients(fold != label, penalties)
        curves.append(loglik(predictors, everyone) - loglik(predictors, fold != label))
    best = np.argmax(sum(curve[: min(map(len, curves))] for curve in curves))
    return coefficients(everyone, penalties[: best + 1])[:, -1]


risk = x[:, 0]
chance = 1 / (1 + np.exp(risk))
job = {
    "path": lambda: coefficients(everyone, given["penalties"])[:, 50],
    "lasso": tuned,
    "ridge": tuned,
    "harrell": lambda: metrics.concordance_index_censored(event == 1, times, risk)[0],
    "uno": lambda: metrics.concordance_index_ipcw(y, y, risk, tau=at)[0],
    "auc": lambda: metrics.cumulative_dynamic_auc(y, y, risk, [at])[0],
    "brier": lambda: metrics.brier_score(y, y, chance, [at])[1],
    "curve": lambda: kaplan_meier_estimator(event == 1, times)[1][-1],
}[key]
start, answer = time.perf_counter(), job()
first = time.perf_counter() - start
np.append(first if first > 2 else timed(job)[0], answer).tofile(folder / "answer.bin")
