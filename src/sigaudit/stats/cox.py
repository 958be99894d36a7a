"""The Cox proportional hazards model."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.cohort.values import finite_columns, finite_vector
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.cox import ALIASED, FINITE, UNBOUNDED, Maximum, maximise_likelihood
from sigaudit.kernels.risk_sets import (
    Hazards,
    RiskSets,
    hazard_shift,
    new_hazards,
    partial_likelihood,
)
from sigaudit.messages import InputError


def maximise(
    design: Floats, sets: RiskSets, *, offset: Floats | None = None, start: Floats | None = None
) -> Maximum:
    """The fit itself, for callers whose arrays are already checked."""
    rows, width = design.shape
    offset = np.zeros(rows) if offset is None else offset
    if width == 0 or len(sets.end) == 0:
        status = np.full(width, ALIASED)
        return Maximum(np.zeros(width), np.zeros((width, width)), status, evaluate(offset, sets)[0])
    start = np.zeros(width) if start is None else start
    return maximise_likelihood(np.require(design, np.float64, ["C", "W"]), offset, start, sets)


def evaluate(predictor: Floats, sets: RiskSets) -> tuple[float, Hazards]:
    """The log partial likelihood of a predictor given by patient, and its sorted hazards."""
    hazards = new_hazards(sets)
    return partial_likelihood(predictor[sets.order], sets, hazards), hazards


def hazard_increments(predictor: Floats, sets: RiskSets) -> tuple[Ints, Floats]:
    """For each event time, from the earliest: a patient with that time, and the hazard at 0."""
    increment = evaluate(predictor, sets)[1].increment
    # An unbounded model can leave its last patients with a hazard beyond floating point.
    scaled = np.exp(np.minimum(np.log(increment) - hazard_shift(predictor[sets.order]), 600.0))
    return sets.order[sets.end - 1][::-1], scaled[::-1]


def weighted_sum(design: Floats, coef: Floats) -> Floats:
    """design @ coef, but equal rows get equal sums: BLAS may round them apart, and untie them."""
    total: Floats = np.multiply(design, coef, order="C").sum(axis=1)
    return total


def standard_errors(fit: Maximum) -> Floats:
    """NaN where aliased, infinite where unbounded."""
    finite = np.sqrt(np.abs(np.diag(fit.covariance)))
    return np.where(fit.status == FINITE, finite, np.where(fit.status == ALIASED, np.nan, np.inf))


def two_sided_p(z: ArrayLike) -> Floats:
    return np.asarray(2.0 * ndtr(-np.abs(np.asarray(z, np.float64))))


@dataclass(frozen=True, eq=False)
class CoxFit:
    """A fitted Cox model.

    An aliased column has `coef` NaN. An unbounded one, whose likelihood rises for ever, has `coef`
    ±inf. `linear_predictor` is finite either way: 0 at the column means, plus the offset.
    """

    names: tuple[str, ...]
    coef: Floats
    se: Floats
    covariance: Floats = field(repr=False)
    loglik: float
    loglik_null: float
    aliased: Flags
    unbounded: Flags
    linear_predictor: Floats = field(repr=False)
    _outcome: Outcome = field(repr=False)
    _sets: RiskSets = field(repr=False)
    _strata: "pd.Categorical | None" = field(repr=False)

    @property
    def z(self) -> Floats:
        return np.where(self.unbounded, np.nan, self.coef) / self.se

    @property
    def p(self) -> Floats:
        return two_sided_p(self.z)

    def to_frame(self) -> pd.DataFrame:
        columns = ("coef", "se", "z", "p", "aliased", "unbounded")
        return pd.DataFrame({name: getattr(self, name) for name in columns}, index=list(self.names))

    def baseline_hazard(self) -> pd.DataFrame:
        """The cumulative hazard at each event time, for a linear predictor of 0."""
        rows, increments = hazard_increments(self.linear_predictor, self._sets)
        table = pd.DataFrame({"time": self._outcome.time[rows], "hazard": increments})
        if self._strata is None:
            return table.assign(cumulative_hazard=table["hazard"].cumsum())
        table.insert(0, "stratum", pd.Series(self._strata[rows]))
        table["cumulative_hazard"] = table.groupby("stratum", observed=True)["hazard"].cumsum()
        return table.sort_values(["stratum", "time"], ignore_index=True)


def checked_strata(strata: ArrayLike | None, rows: int) -> "tuple[pd.Categorical | None, Ints]":
    """The strata as labels and as codes."""
    if strata is None:
        return None, np.zeros(rows, np.int64)
    labels = pd.Categorical(np.asarray(strata).ravel())
    if len(labels) != rows or labels.isna().any():
        raise InputError(f"strata needs one known value for each of the {rows:,} patients.")
    return labels, labels.codes.astype(np.int64)


def cox(
    x: ArrayLike,
    time: ArrayLike,
    event: ArrayLike,
    *,
    ties: Ties = "efron",
    offset: ArrayLike | None = None,
    strata: ArrayLike | None = None,
) -> CoxFit:
    """Fit a Cox model by maximum partial likelihood.

    Parameters
    ----------
    x
        Patients × columns, with no missing values.
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".
    ties
        How tied times are handled: "efron" or "breslow".
    offset
        A part of each patient's linear predictor that is fixed, and not fitted.
    strata
        Each patient's stratum. Every stratum has its own baseline hazard.

    Returns
    -------
    CoxFit
        With `coef`, `se`, `p`, `loglik`, `linear_predictor` and `baseline_hazard()`. A coefficient
        is NaN where its column is `aliased`, and infinite where it is `unbounded`.

    Examples
    --------
    >>> fit = sa.cox([[1], [1], [1], [0], [0], [0]], [1, 1, 6, 6, 8, 9], [1, 0, 1, 1, 0, 1])
    >>> fit.coef.round(3)
    array([1.677])
    """
    outcome = Outcome.checked(time, event)
    outcome.require_events(purpose="a Cox model")
    rows = len(outcome)
    design = finite_columns(x, "x", rows)
    fixed = np.zeros(rows) if offset is None else finite_vector(offset, "offset", rows)
    labels, codes = checked_strata(strata, rows)
    sets = outcome.risk_sets(ties, codes)
    fit = maximise(design, sets, offset=fixed)

    aliased, unbounded = fit.status == ALIASED, fit.status == UNBOUNDED
    finite = fit.status == FINITE
    predictor = weighted_sum(design, fit.coef)
    names = x.columns if isinstance(x, pd.DataFrame) else range(design.shape[1])
    return CoxFit(
        names=tuple(map(str, names)),
        coef=np.where(finite, fit.coef, np.where(aliased, np.nan, np.copysign(np.inf, fit.coef))),
        se=standard_errors(fit),
        covariance=np.where(np.outer(finite, finite), fit.covariance, np.nan),
        loglik=fit.loglik,
        loglik_null=evaluate(fixed, sets)[0],
        aliased=aliased,
        unbounded=unbounded,
        linear_predictor=predictor - predictor.mean() + fixed,
        _outcome=outcome,
        _sets=sets,
        _strata=labels,
    )
