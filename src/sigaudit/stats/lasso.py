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
from sigaudit.kernels.lasso import Problem, follow_path
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.messages import InputError
from sigaudit.stats.cox import checked_strata, evaluate, maximise

Rule: TypeAlias = Literal["min", "1se"]

PENALTIES = 100
_STRIDE = 8  # penalties that the folds advance between looks at the cross-validated likelihood
_DEEP_FALL, _DEEP_FALL_PER_EVENT, _SHALLOW_FALL, _LEVELLED = 25.0, 0.15, 3.0, 0.01  # log-likelihood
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
        design: Floats,
        outcome: Outcome,
        *,
        free: Flags,
        alpha: float = 1.0,
        ties: Ties = "efron",
        offset: Floats | None = None,
        strata: Ints | None = None,
    ) -> None:
        self.outcome, self.free, self.alpha, self.ties = outcome, free, alpha, ties
        self.offset = np.zeros(len(outcome)) if offset is None else offset
        self.strata = np.zeros(len(outcome), np.int64) if strata is None else strata
        self.sets = outcome.risk_sets(ties, self.strata)
        # This scale only conditions the arithmetic. Each fold's penalty uses the fold's own.
        columns = np.subtract(design.T, design[0][:, None], order="C")
        columns -= columns.mean(axis=1, keepdims=True)
        self.scale = np.sqrt(np.einsum("ij,ij->i", columns, columns) / len(outcome))
        self.scale[self.scale == 0] = 1.0
        columns /= self.scale[:, None]
        self.columns = columns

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
        by_fold, mean_coef = np.empty((len(walks), 0)), np.empty((0, len(self.free)))
        for first in range(0, len(penalties), _STRIDE):
            stride = penalties[first : first + _STRIDE]
            parts = [walk.advance(stride, tolerances.LASSO_TUNING) for walk in walks]
            reached = min(len(coef) for coef, _, _ in parts)
            if reached == 0:
                break
            coefs = np.array([coef[:reached] for coef, _, _ in parts])
            by_fold = np.hstack((by_fold, [(overall - own)[:reached] for _, own, overall in parts]))
            mean_coef, curve = np.vstack((mean_coef, coefs.mean(axis=0))), by_fold.sum(axis=0)
            entered = np.count_nonzero(coefs[:, -1]) / coefs[:, -1].size if self.alpha else 0.0
            if any(walk.is_saturated for walk in walks) or _has_turned(
                curve, entered, self.outcome.events
            ):
                break

        best = int(np.argmax(curve))
        if rule == "1se":
            mean = curve[best] / sizes.sum()
            spread = np.average((by_fold[:, best] / sizes - mean) ** 2, weights=sizes)
            best = int(np.argmax(curve / sizes.sum() >= mean - np.sqrt(spread / (len(sizes) - 1))))
        final = _Walk(self)
        if best > 0:
            final.recent[:, ~self.free] = mean_coef[best, ~self.free]
        coef = final.advance(penalties[best : best + 1], tolerances.LASSO_EXACT)[0]
        return TunedLasso(
            float(penalties[best]), coef[0] / self.scale, penalties[: len(curve)], curve
        )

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
            inner = net.outcome.take(rows).risk_sets(net.ties, net.strata[rows])
            sets = inner._replace(order=rows[inner.order])
            # The columns are standardised over everyone, so the few rows left out give the rest.
            absent = np.delete(net.columns, rows, axis=1)
            squares = self.size - np.einsum("ij,ij->i", absent, absent)
            self.size = len(rows)
            variance = squares / self.size - (absent.sum(axis=1) / self.size) ** 2
            variance[variance < 1e-10] = 1.0
        null = maximise(net.columns[net.free].T, sets, offset=net.offset)
        l1, l2 = net.alpha * np.sqrt(variance), (1.0 - net.alpha) * variance
        l1[net.free] = np.where(null.status == ALIASED, _EXCLUDED, 0.0)
        l2[net.free] = np.where(null.status == UNBOUNDED, _TETHER, 0.0)
        # The walk measures from the model of the unpenalised columns alone.
        self.origin = np.zeros(len(net.free))
        self.origin[net.free] = null.coef
        offset = net.offset + null.coef @ net.columns[net.free]
        self.problem = Problem(net.columns, offset, sets, l1, l2)
        self.recent = np.zeros((2, len(net.free)))
        self.saturated, self.is_saturated = _saturated_loglik(sets, null.loglik), False

    def advance(self, penalties: Floats, tolerance: float) -> tuple[Floats, Floats, Floats]:
        coef, loglik, overall = follow_path(
            self.problem,
            penalties * self.size,
            self.recent,
            tolerance * self.size,
            self.saturated,
            self.everyone,
        )
        self.is_saturated = bool((loglik >= self.saturated).any())
        if len(coef) < len(penalties) and not self.is_saturated:
            # Near perfect separation the hazards leave the range of floating point first.
            self.is_saturated = np.ptp(self.recent[0] @ self.problem.columns) > tolerances.RUNAWAY
            if not self.is_saturated:
                raise InputError(
                    f"The lasso did not converge at penalty {penalties[len(coef)]:.3g}."
                )
        return coef + self.origin, loglik, overall


def _has_turned(curve: Floats, entered: float, events: int) -> bool:
    """Whether smaller penalties can be spared. `entered` is the share of columns in the model.

    After a screen the curve often dips before it climbs, as further genes come in. So while many
    are still out, only a fall well beyond any such dip counts (docs/methods.md).
    """
    fall = curve.max() - curve[-1]
    if entered >= _NEARLY_ALL and len(curve) > _STRIDE:
        return bool(fall > _SHALLOW_FALL or np.ptp(curve[-_STRIDE:]) < _LEVELLED)
    return bool(fall > _DEEP_FALL + _DEEP_FALL_PER_EVENT * events)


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
    """Set up a penalised Cox model, then call its `path` or `tune`.

    Columns are standardised for the penalty, except those whose positions are in `unpenalised`.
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
        design, outcome, free=free, alpha=alpha, ties=ties, offset=fixed, strata=codes
    )
