"""The elastic-net Cox path by proximal Newton steps (docs/methods.md, "The lasso").

The gradient is always exact, and alone decides when a solution is reached. The information matrix
only steers, so it is kept in single precision, for a working set of columns, and reused until
progress slows.

`columns` is columns × patients here. `sets` may cover only some of the patients: the linear
predictor is kept for all of them, which gives a fold's held-out likelihood at no extra cost.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from sigaudit.kernels import tolerances
from sigaudit.kernels.algebra import add_multiple, dot
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.compiler import inner_kernel, kernel
from sigaudit.kernels.coordinate import coordinate_step
from sigaudit.kernels.information import information_factor, information_steps
from sigaudit.kernels.quadratic import Quadratic, new_quadratic, penalised_step
from sigaudit.kernels.risk_sets import Hazards, RiskSets, new_hazards, partial_likelihood


class Problem(NamedTuple):
    """Minimise -loglik + penalty × sum(l1 × |coef| + l2 × coef² / 2)."""

    columns: Floats
    offset: Floats
    sets: RiskSets
    l1: Floats
    l2: Floats
    free: Flags  # unpenalised
    most_factorised: int  # A larger working set goes to coordinate descent.


class Gradients(NamedTuple):
    """Each column's gradient when it was last worked out, and how far it may have moved since."""

    value: Floats
    drift: Floats
    residual: Floats  # when the drift was last brought up to date


class _Point(NamedTuple):
    coef: Floats
    gradient: Floats  # of the log-likelihood
    predictor: Floats  # by patient
    residual: Floats  # by patient
    sorted_predictor: Floats
    hazards: Hazards


@inner_kernel
def _evaluate(problem: Problem, point: _Point, members: Ints) -> float:
    """The log-likelihood at `point.coef`, which is 0 outside `members`. Updates the residuals."""
    predictor, order = point.predictor, problem.sets.order
    for row in range(len(predictor)):
        predictor[row] = problem.offset[row]
    for column in members:
        if point.coef[column] != 0.0:
            add_multiple(predictor, point.coef[column], problem.columns[column])
    for row in range(len(order)):
        point.sorted_predictor[row] = predictor[order[row]]
    loglik = partial_likelihood(point.sorted_predictor, problem.sets, point.hazards)
    for row in range(len(order)):
        point.residual[order[row]] = point.hazards.residual[row]
    return loglik


@inner_kernel
def _penalty_size(problem: Problem, coef: Floats, members: Ints) -> float:
    total = 0.0
    for column in members:
        size = abs(coef[column])
        total += size * (problem.l1[column] + 0.5 * problem.l2[column] * size)
    return total


@inner_kernel
def _violation(problem: Problem, point: _Point, penalty: float, among: Ints) -> float:
    """Update these columns' gradients, and say how far the worst is from optimal."""
    worst = 0.0
    for column in among:
        point.gradient[column] = dot(point.residual, problem.columns[column])
        coef, bound = point.coef[column], penalty * problem.l1[column]
        pull = point.gradient[column] - penalty * problem.l2[column] * coef
        gap = abs(pull) - bound if coef == 0.0 else abs(pull - math.copysign(bound, coef))
        worst = max(worst, gap)
    return worst


@inner_kernel
def _violation_outside(
    problem: Problem, point: _Point, known: Gradients, penalty: float, members: Ints, others: Ints
) -> float:
    """As `_violation` for the others, but reading only the columns that could have come in.

    A standardised column's gradient moves by at most √patients × the residuals' move.
    """
    squares, worst = 0.0, 0.0
    for row in range(len(point.residual)):
        squares += (point.residual[row] - known.residual[row]) ** 2
        known.residual[row] = point.residual[row]
    move = math.sqrt(squares * len(point.residual))
    for column in members:
        known.drift[column] = 0.0
    for column in others:
        known.drift[column] += move
        bound = penalty * problem.l1[column]
        if abs(known.value[column]) + known.drift[column] > bound:
            known.value[column], known.drift[column] = (
                dot(point.residual, problem.columns[column]),
                0.0,
            )
            worst = max(worst, abs(known.value[column]) - bound)
    return worst


@kernel
def _working_set(problem: Problem, point: _Point, penalty: float) -> tuple[Ints, Ints]:
    """The columns in the model and those nearest to entering it; and all the others."""
    width = len(point.coef)
    pull = np.empty(width)  # how far a column's gradient is past its penalty
    active, low, high = 0, -2.0 * penalty, 0.0
    for column in range(width):
        if point.coef[column] != 0.0 or problem.l1[column] == 0.0:
            pull[column] = math.inf
            active += 1
        else:
            pull[column] = abs(point.gradient[column]) - penalty * problem.l1[column]
            high = max(high, pull[column])
    # Set the bar by bisection, so that the set has room for the next few penalties' entries.
    wanted = min(width, active + max(24, active // 2))
    for _ in range(20):
        bar, count = 0.5 * (low + high), 0
        for column in range(width):
            count += pull[column] >= bar
        low, high = (bar, high) if count >= wanted else (low, bar)
    ranked, inside, outside = np.empty(width, np.int64), 0, width
    for column in range(width):
        if pull[column] >= low:
            ranked[inside] = column
            inside += 1
        else:
            outside -= 1
            ranked[outside] = column
    return ranked[:inside], ranked[inside:]


@kernel
def _quadratic(problem: Problem, point: _Point, members: Ints, penalty: float) -> Quadratic:
    order = problem.sets.order
    design: Any = np.empty((len(order), len(members)), np.float32)
    for position in range(len(members)):
        values = problem.columns[members[position]]
        for row in range(len(order)):
            design[row, position] = values[order[row]]
    factor = information_factor(design, information_steps(problem.sets, point.hazards))
    if len(members) > problem.most_factorised:
        return new_quadratic(factor.T.copy(), 0)
    curvature = np.dot(factor.T, factor)
    for position in range(len(members)):
        curvature[position, position] *= 1.0 + tolerances.LASSO_PIVOT
        curvature[position, position] += penalty * problem.l2[members[position]]
    return new_quadratic(curvature, len(members))


@kernel
def _newton_step(
    problem: Problem, point: _Point, members: Ints, model: Quadratic, penalty: float, slack: float
) -> Floats:
    work, step = np.empty((4, len(members))), np.empty(len(members))
    coef, slope, bound, ridge = work[0], work[1], work[2], work[3]
    for position, column in enumerate(members):
        coef[position], bound[position] = point.coef[column], penalty * problem.l1[column]
        ridge[position] = penalty * problem.l2[column]
        slope[position] = point.gradient[column] - ridge[position] * coef[position]
    if len(members) > problem.most_factorised:
        free, count = np.empty(len(members), np.int64), 0
        for position, column in enumerate(members):
            free[count] = position
            count += problem.free[column]
        coordinate_step(model.curvature, free[:count], ridge, coef, slope, bound, step)
    else:
        penalised_step(model, coef, slope, bound, slack, step)
    return step


@kernel
def follow_path(
    problem: Problem,
    penalties: Floats,
    recent: Floats,
    known: Gradients,
    tolerance: float,
    saturated: float,
    everyone: RiskSets,
) -> tuple[Floats, Floats, Floats]:
    """Coefficients, log-likelihood, and log-likelihood over `everyone`, at each penalty in turn.

    `recent` holds the last two solutions, latest first. It and `known` are kept up to date, so that
    a later call can go on. The results end early once the log-likelihood passes `saturated`, or
    where no solution is found.
    """
    width, patients = problem.columns.shape
    point = _Point(
        recent[0].copy(),
        known.value,
        np.empty(patients),
        np.zeros(patients),
        np.empty(len(problem.sets.order)),
        new_hazards(problem.sets),
    )
    coef = point.coef
    coefs, logliks = np.zeros((len(penalties), width)), np.empty(len(penalties))
    overall, overall_hazards = np.empty(len(penalties)), new_hazards(everyone)
    overall_predictor = np.empty(len(everyone.order))

    members, others = np.flatnonzero(coef != 0.0), np.flatnonzero(coef == 0.0)
    _evaluate(problem, point, members)
    _violation(problem, point, penalties[0], members)
    _violation_outside(problem, point, known, penalties[0], members, others)
    members, others = _working_set(problem, point, penalties[0])
    model = _quadratic(problem, point, members, penalties[0])

    done = 0
    for penalty in penalties:
        for member in members:  # The path is nearly straight in the log of the penalty.
            guess = 2.0 * recent[0, member] - recent[1, member]
            coef[member] = guess if guess * recent[0, member] > 0.0 else 0.0
        loglik = _evaluate(problem, point, members)
        solved, before = False, math.inf
        for _ in range(tolerances.LASSO_ITERATIONS):
            violation = _violation(problem, point, penalty, members)
            if violation <= tolerance:
                violation = _violation_outside(problem, point, known, penalty, members, others)
                solved = violation <= tolerance
                if solved:
                    break
                members, others = _working_set(problem, point, penalty)
                model = _quadratic(problem, point, members, penalty)
            elif violation > 0.5 * before:
                model = _quadratic(problem, point, members, penalty)
            before = violation

            step = _newton_step(problem, point, members, model, penalty, 0.5 * tolerance)
            limit = penalty * _penalty_size(problem, coef, members) - loglik
            limit += tolerances.ROUNDING * (patients + abs(limit))
            longest = tolerances.LASSO_STEP
            for change in step:
                longest = max(longest, abs(change))
            length, accepted = tolerances.LASSO_STEP / longest, False
            for halving in range(tolerances.STEP_HALVINGS):
                for position in range(len(members)):
                    coef[members[position]] += (-length if halving else length) * step[position]
                loglik = _evaluate(problem, point, members)
                accepted = penalty * _penalty_size(problem, coef, members) - loglik <= limit
                if accepted:
                    break
                length *= 0.5
            if not accepted:
                break
        if not solved:
            break
        for column in range(width):
            recent[1, column] = recent[0, column]
            recent[0, column] = coefs[done, column] = coef[column]
        for row in range(len(everyone.order)):
            overall_predictor[row] = point.predictor[everyone.order[row]]
        logliks[done] = loglik
        overall[done] = partial_likelihood(overall_predictor, everyone, overall_hazards)
        done += 1
        if loglik >= saturated:
            break
    return coefs[:done], logliks[:done], overall[:done]
