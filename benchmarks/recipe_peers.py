"""The Python side of recipes.py: PYTHON recipe_peers.py FOLDER PATIENTS GENES WHAT PEER"""

import sys
import time
from pathlib import Path

import numpy as np

folder, patients, genes, what, peer = Path(sys.argv[1]), *map(int, sys.argv[2:4]), *sys.argv[4:]
x = np.fromfile(folder / "x.bin").reshape(genes, patients).T
clinical = np.genfromtxt(folder / "clinical.csv", delimiter=",", names=True)
times, event, fold = clinical["time"], clinical["event"], clinical["fold"]
penalties = np.loadtxt(folder / "penalties.txt")

if peer == "adelie":
    import adelie

    def path(standard, rows, grid):
        model = adelie.glm.cox(np.full(rows.sum(), -1.0), times[rows], event[rows].copy())
        options = {
            "lmda_path": grid,
            "intercept": False,
            "early_exit": False,
            "progress_bar": False,
        }
        fit = adelie.grpnet(
            np.asfortranarray(standard), model, alpha=float(what == "lasso"), **options
        )
        return fit.betas.toarray().T
else:
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.util import Surv

    def path(standard, rows, grid):
        y = Surv.from_arrays(event[rows], times[rows])
        mix = 1.0 if what == "lasso" else 1e-16  # It does not accept 0.
        return CoxnetSurvivalAnalysis(alphas=grid, l1_ratio=mix).fit(standard, y).coef_


def coefficients(rows, grid):
    sd = x[rows].std(axis=0)
    return path((x[rows] - x[rows].mean(axis=0)) / sd, rows, grid) / sd[:, None]


def loglik(predictors, rows):
    order = np.flatnonzero(rows)[np.argsort(-times[rows])]
    return event[order] @ (predictors[order] - np.logaddexp.accumulate(predictors[order]))


start, everyone, curves = time.perf_counter(), np.ones(patients, bool), []
for label in np.unique(fold):
    predictors = x @ coefficients(fold != label, penalties)
    curves.append(loglik(predictors, everyone) - loglik(predictors, fold != label))
best = np.argmax(sum(curve[: min(map(len, curves))] for curve in curves))
answer = coefficients(everyone, penalties[: best + 1])[:, -1]
np.append(time.perf_counter() - start, answer).tofile(folder / "answer.bin")
