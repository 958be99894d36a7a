"""R's stored results, and slow, plain versions of the statistics to hold the kernels against."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent / "reference"
R = json.loads((FOLDER / "reference.json").read_text())
COXBOOST = json.loads((FOLDER / "coxboost.json").read_text())
TIED = pd.read_csv(FOLDER / "tied.csv")
TIED_GENES = TIED.filter(regex=r"^g\d")
VETERAN = pd.read_csv(FOLDER / "veteran.csv")


def veteran_design():
    cells = {name: VETERAN.celltype == name for name in ("smallcell", "adeno", "large")}
    return VETERAN[["trt", "age"]].assign(**cells, karno=VETERAN.karno).astype(float)


def plain_cox(x, beta, time, event, ties="efron", strata=None, offset=0.0):
    """Log-likelihood, score and information, one event at a time, straight from the definition."""
    x, time, event = np.asarray(x, float), np.asarray(time), np.asarray(event, bool)
    strata = np.zeros(len(time)) if strata is None else np.asarray(strata)
    eta = x @ beta + offset
    eta = eta - eta.mean()
    loglik, score, information = eta[event].sum(), x[event].sum(axis=0), 0.0
    for stratum, moment in set(zip(strata[event], time[event], strict=True)):
        at_risk = (strata == stratum) & (time >= moment)
        dying = at_risk & (time == moment) & event
        for rank in range(dying.sum()):
            gone = rank / dying.sum() if ties == "efron" else 0.0
            weight = np.exp(eta) * (at_risk - gone * dying)
            mean = weight @ x / weight.sum()
            loglik -= np.log(weight.sum())
            score = score - mean
            information = information + (x - mean).T * weight @ (x - mean) / weight.sum()
    return loglik, score, information


def plain_pairs(risk, time, event):
    """Concordant, discordant and tied pairs, by looking at every pair."""
    counts = [0, 0, 0]
    for i in np.flatnonzero(event):
        for j in range(len(time)):
            if time[j] > time[i] or (time[j] == time[i] and not event[j]):
                counts[0 if risk[i] > risk[j] else 1 if risk[i] < risk[j] else 2] += 1
    return counts


def violation(x, time, event, coef, penalty, alpha=1.0, free=(), **model):
    """The largest breach of the optimality conditions, from the plain score."""
    sd = np.std(x, axis=0)
    weight = np.where(np.isin(np.arange(len(coef)), free), 0, penalty)
    pull = (
        plain_cox(x, coef, time, event, **model)[1] / len(x) / sd - weight * (1 - alpha) * coef * sd
    )
    bound = weight * alpha
    return np.where(coef == 0, np.abs(pull) - bound, np.abs(pull - bound * np.sign(coef))).max()


def plain_residuals(time, event):
    """Martingale residuals with no covariates: the score of an indicator of each patient."""
    return plain_cox(np.eye(len(time)), np.zeros(len(time)), time, event)[1]
