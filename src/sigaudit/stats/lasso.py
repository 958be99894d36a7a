"""The elastic-net Cox path and its cross-validation (docs/methods.md, "The lasso")."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.cohort.values import finite_columns, finite_vector
from sigaudit.kernels import tolerances
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.cox import ALIASED, UNBOUNDED
from sigaudit.kernels.lasso import Gradients, Problem, follow_path
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.messages import InputError, RebuildError
from sigaudit.stats.cox import checked_strata, evaluate, maximise
from sigaudit.stats.tuning import has_fallen, risk_sets_among, standardise, variance_without

Rule: TypeAlias = Literal["min", "1se"]

PENALTIES = 100
_STRIDE = 8  # penalties that the folds advance between looks at the cross-validated likelihood
_SHALLOW_FALL, _LEVELLED = 3.0, 0.01  # log-likelihood
_NEARLY_ALL = 0.9
_SMALLEST_ALPHA = 1e-3  # Ridge has no penalty that empties the model, so its path starts here.
_EXCLUDED = 1e30
_TETHER = 1e-5  # An unbounded column's likelihood is flat, and rounding would let it drift away.


@dataclass(frozen=True, eq=False)
class LassoPath:
    """`coef` is penalties × columns, per unit. It stops short if the model saturates."""

    penalties: Floats
    coef: Floats = field(repr=False)
    loglik: Floats = field(repr=False)


@dataclass(frozen=True, eq=False)
class TunedLasso:
    """The solution at the chosen penalty, and the cross-validated curve as far as it was needed."""

    penalty: float
    coef: Floats = field(repr=False)
    penalties: Floats = field(repr=False)
    cv_loglik: Floats = field(repr=False)


class ElasticNet:
    """One penalised problem: minimise -loglik / n + penalty × (α|b| + (1 - α) b² / 2)."""

    def __init__(
        self,
        columns: Floats,
        outcome: Outcome,
        *,
        free: Flags,
        alpha: float = 1.0,
        ties: Ties = "efron",
        offset: Floats | None = None,
        strata: Ints | None = None,
        components: bool = False,
    ) -> None:
        """`columns` has a row for each column of the design, and is overwritten.

        With `components` they are uncorrelated, and are penalised on their own scale.
        """
        self.components = components
        self.outcome, self.free, self.alpha, self.ties = outcome, free, alpha, ties
        self.offset = np.zeros(len(outcome)) if offset is None else offset
        self.strata = strata
        self.sets = outcome.risk_sets(ties, self.strata)
        # This scale only conditions the arithmetic. Each fold's penalty uses the fold's own.
        self.columns, self.scale = columns, standardise(columns.T)

    def penalties(self, count: int = PENALTIES, smallest: float | None = None) -> Floats:
        """From the penalty that empties the model down to the share `smallest` of it."""
        width, rows = self.columns.shape
        residual = np.zeros(rows)
        predictor = _Walk(self).problem.offset
        residual[self.sets.order] = evaluate(predictor, self.sets)[1].residual
        pull = np.abs(self.columns @ residual)[~self.free].max(initial=0.0)
        largest = max(pull, 1e-8) / rows / max(self.alpha, _SMALLEST_ALPHA)
        if smallest is None:
            smallest = 1e-2 if rows < width else 1e-4
        grid: Floats = largest * smallest ** np.linspace(0.0, 1.0, count)
        return grid

    def path(self, penalties: ArrayLike | None = None) -> LassoPath:
        """The exact solution at each of some falling penalties."""
        penalties = self._grid(penalties)
        coef, loglik, _ = _Walk(self).advance(penalties, tolerances.LASSO_EXACT)
        return LassoPath(penalties[: len(coef)], coef / self.scale, loglik)

    def solve(self, penalty: float) -> Floats:
        """The coefficients at one penalty."""
        above = self.penalties(smallest=1e-4)[::4] if self.alpha else np.empty(0)
        return self._reach(np.append(above[above > penalty], penalty))

    def tune(
        self, fold: ArrayLike, penalties: ArrayLike | None = None, *, rule: Rule = "min"
    ) -> TunedLasso:
        """Choose the penalty by cross-validated partial likelihood, and solve at it.

        `fold` numbers each patient's fold. The rule "1se" takes the largest penalty whose
        likelihood is within one standard error of the best.
        """
        penalties, fold = self._grid(penalties), finite_vector(fold, "fold", len(self.outcome))
        labels, sizes = np.unique(fold, return_counts=True)
        if len(np.unique(fold[self.outcome.event])) < 2 or rule not in get_args(Rule):
            raise InputError("Tuning needs events in two folds or more, and rule 'min' or '1se'.")
        walks = [_Walk(self, np.flatnonzero(fold != label)) for label in labels]
        by_fold = np.empty((len(walks), 0))
        for first in range(0, len(penalties), _STRIDE):
            stride = penalties[first : first + _STRIDE]
            parts = [walk.advance(stride, tolerances.LASSO_TUNING) for walk in walks]
            reached = min(len(coef) for coef, _, _ in parts)
            by_fold = np.hstack((by_fold, [(overall - own)[:reached] for _, own, overall in parts]))
            if any(walk.is_saturated for walk in walks):
                break
            entered = np.mean([coef[-1] != 0 for coef, _, _ in parts])
            if _has_turned(by_fold.sum(axis=0), float(entered), self.outcome.events):
                break

        curve = by_fold.sum(axis=0)
        best = int(np.argmax(curve)) if len(curve) else 0
        if rule == "1se" and best:
            mean = curve[best] / sizes.sum()
            spread = np.average((by_fold[:, best] / sizes - mean) ** 2, weights=sizes)
            best = int(np.argmax(curve / sizes.sum() >= mean - np.sqrt(spread / (len(sizes) - 1))))
        coef = self._reach(penalties[: best + 1][::-2][::-1])
        return TunedLasso(float(penalties[best]), coef, penalties[: len(curve)], curve)

    def _reach(self, penalties: Floats) -> Floats:
        """The exact solution at the last of these penalties, unless the path saturates first."""
        walk = _Walk(self)
        walk.advance(penalties, tolerances.LASSO_TUNING)
        if not walk.is_saturated:
            walk.recent[1] = walk.recent[0]  # It is to stay where it is, and not go on in a line.
            walk.advance(penalties[-1:], tolerances.LASSO_EXACT)
        coef: Floats = (walk.recent[0] + walk.origin) / self.scale
        return coef

    def _grid(self, penalties: ArrayLike | None) -> Floats:
        grid = self.penalties() if penalties is None else finite_vector(penalties, "penalties")
        if len(grid) == 0 or grid[-1] < 0 or (np.diff(grid) > 0).any():
            raise InputError("penalties must run from the largest down, and not be negative.")
        return grid


class _Walk:
    """A place on the path of all patients, or of one fold's training rows."""

    def __init__(self, net: ElasticNet, rows: Ints | None = None) -> None:
        self.everyone, self.size = net.sets, len(net.outcome)
        sets, variance = net.sets, np.ones(len(net.free))
        if rows is not None:
            sets = risk_sets_among(net.outcome, rows, net.ties, net.strata)
            if not net.components:
                variance = variance_without(
                    net.columns.take(np.setdiff1d(np.arange(self.size), rows), axis=1).T, self.size
                )
                variance[variance == 0] = 1.0
            self.size = len(rows)
        if net.components:
            variance = net.scale**-2
        null = maximise(net.columns[net.free].T, sets, offset=net.offset)
        l1, l2 = net.alpha * np.sqrt(variance), (1.0 - net.alpha) * variance
        l1[net.free] = np.where(null.status == ALIASED, _EXCLUDED, 0.0)
        l2[net.free] = np.where(null.status == UNBOUNDED, _TETHER, 0.0)
        # The walk measures from the model of the unpenalised columns alone.
        self.origin = np.zeros(len(net.free))
        self.origin[net.free] = null.coef
        offset = net.offset + null.coef @ net.columns[net.free]
        most = 0 if net.components else len(l1) if net.alpha == 1 else max(400, self.size)
        self.problem = Problem(net.columns, offset, sets, l1, l2, net.free & (l1 == 0), most)
        self.recent = np.zeros((2, len(net.free)))
        self.known = Gradients(np.zeros(len(l1)), np.full(len(l1), np.inf), np.zeros(len(offset)))
        self.saturated, self.is_saturated = _saturated_loglik(sets, null.loglik), False

    def advance(self, penalties: Floats, tolerance: float) -> tuple[Floats, Floats, Floats]:
        coef, loglik, overall = follow_path(
            self.problem,
            penalties * self.size,
            self.recent,
            self.known,
            tolerance * self.size,
            self.saturated,
            self.everyone,
        )
        self.is_saturated = bool((loglik >= self.saturated).any())
        if len(coef) < len(penalties) and not self.is_saturated:
            # Near perfect separation the hazards leave the range of floating point first.
            predictor = self.problem.offset + self.recent[0] @ self.problem.columns
            self.is_saturated = np.ptp(predictor) > tolerances.RUNAWAY
            if not self.is_saturated:
                raise RebuildError(
                    f"The lasso did not converge at penalty {penalties[len(coef)]:.3g}."
                )
        return coef + self.origin, loglik, overall


def _has_turned(curve: Floats, entered: float, events: int) -> bool:
    """Whether smaller penalties can be spared. `entered` is the share of columns in the model."""
    if entered >= _NEARLY_ALL and len(curve) > _STRIDE:  # No gene is left to turn it up again.
        return bool(curve.max() - curve[-1] > _SHALLOW_FALL or np.ptp(curve[-_STRIDE:]) < _LEVELLED)
    return has_fallen(curve, events)


def _saturated_loglik(sets: RiskSets, null: float) -> float:
    deaths = sets.deaths
    ceiling = -float((gammaln(deaths + 1) if sets.efron else deaths * np.log(deaths)).sum())
    return null + tolerances.SATURATED * (ceiling - null)


def elastic_net(
    x: ArrayLike,
    time: ArrayLike,
    event: ArrayLike,
    *,
    alpha: float = 1.0,
    unpenalised: Sequence[int] = (),
    ties: Ties = "efron",
    offset: ArrayLike | None = None,
    strata: ArrayLike | None = None,
) -> ElasticNet:
    """Set up a penalised Cox model.

    Parameters
    ----------
    x
        Patients × columns, with no missing values.
    time
        Each patient's time to the event or to the last follow-up.
    event
        0/1, 1/2 (2 is the event), true/false, or words such as "dead" and "alive".
    alpha
        The mix of penalties, from 0 (ridge) to 1 (lasso).
    unpenalised
        The positions of columns that have no penalty. The others are standardised for it.
    ties
        How tied times are handled: "efron" or "breslow".
    offset
        A part of each patient's linear predictor that is fixed, and not fitted.
    strata
        Each patient's stratum. Every stratum has its own baseline hazard.

    Returns
    -------
    ElasticNet
        Call its `path(penalties)`, or its `tune(fold)` to choose a penalty by cross-validation.

    Examples
    --------
    >>> cohort = sa.simulate(60, genes=30).cohort
    >>> model = sa.elastic_net(cohort.patients.expression, cohort.time, cohort.event)
    >>> model.path([10.0, 0.1]).coef.shape
    (2, 30)
    """
    outcome = Outcome.checked(time, event)
    outcome.require_events(2, "the lasso")
    rows = len(outcome)
    design = finite_columns(x, "x", rows)
    if not 0.0 <= alpha <= 1.0:
        raise InputError(f"alpha must be from 0 (ridge) to 1 (lasso), not {alpha}.")
    free = np.zeros(design.shape[1], np.bool_)
    free[list(unpenalised)] = True
    fixed = None if offset is None else finite_vector(offset, "offset", rows)
    codes = checked_strata(strata, rows)[1]
    return ElasticNet(
        design.T.copy(), outcome, free=free, alpha=alpha, ties=ties, offset=fixed, strata=codes
    )
