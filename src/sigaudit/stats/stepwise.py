"""Backward elimination by AIC."""

import numpy as np

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.cox import ALIASED, FINITE, Maximum
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.stats.cox import maximise, standard_errors


def backward_aic(design: Floats, sets: RiskSets, protected: int) -> Ints:
    """The columns that are left. The first `protected` ones always are."""
    columns = np.arange(design.shape[1])
    fit = maximise(design, sets)
    if ALIASED in fit.status[protected:]:
        columns = columns[(fit.status != ALIASED) | (columns < protected)]
        fit = maximise(design[:, columns], sets)
    while (removal := _cheapest_removal(design[:, columns], sets, fit, protected)) is not None:
        columns, fit = np.delete(columns, removal[0]), removal[1]
    return columns


def _cheapest_removal(
    design: Floats, sets: RiskSets, fit: Maximum, protected: int
) -> tuple[int, Maximum] | None:
    """The column whose removal lowers the AIC most, with the model that remains."""
    wald = (fit.coef / standard_errors(fit))[protected:] ** 2
    best, cost = None, 2.0
    for column in np.argsort(wald, kind="stable") + protected:
        # Exact likelihoods decide. The Wald statistic, which is close to the likelihood ratio
        # where both are small, only spares the refits that have no chance.
        if wald[column - protected] > 1.5 * cost + 0.05:
            break
        start = None
        if (fit.status == FINITE).all():
            pull = fit.covariance[column] / fit.covariance[column, column]
            start = np.delete(fit.coef - fit.coef[column] * pull, column)
        smaller = maximise(np.delete(design, column, axis=1), sets, start=start)
        if 2.0 * (fit.loglik - smaller.loglik) < cost:
            best, cost = (int(column), smaller), 2.0 * (fit.loglik - smaller.loglik)
            if cost < 1e-6:  # Nothing can be cheaper: a saturated model has many such columns.
                break
    return best
