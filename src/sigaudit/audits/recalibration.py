"""Chances that allow for overfitting (docs/methods.md, "Chances for new patients")."""

import math
from dataclasses import replace

import numpy as np

from sigaudit.audits.performance import Performance
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.kernels.cox import FINITE
from sigaudit.recipes.baseline import Baselines, estimate_baselines, survival_from
from sigaudit.recipes.signature import Signature
from sigaudit.results.by_model import Role
from sigaudit.stats.cox import maximise, standard_errors
from sigaudit.stats.intervals import Interval, normal_interval

# Each patient's outcome also helped to build the other folds' scores.
_SELECTION_WIDENING = 2.0


class Recalibration:
    """What one model's held-out scores say about how far to trust it."""

    def __init__(self, performance: Performance, role: Role) -> None:
        self.performance, self.role = performance, role
        outcome, records = performance.plan.cohort.outcome, performance.results.records
        self.outcome, self.ties = outcome, performance.plan.recipe.ties
        held = [np.flatnonzero(performance.folds[repeat] == fold) for repeat, fold in records]
        self._rows = np.concatenate([np.empty(0, np.int64), *held])
        self._scores = np.concatenate([[], *(record.risk[role] for record in records.values())])
        # A penalty that is chosen anew makes one fold's scores far wider than another's.
        spreads = [_spread(record.training_risk[role]) for record in records.values()]
        sizes = [len(rows) for rows in held]
        self._standardised = self._scores / np.repeat(spreads, sizes)
        # Each fold's model has its own centre, so each fold is a stratum.
        strata = np.repeat(np.arange(len(held)), sizes)
        if outcome.group is not None:
            strata = strata * len(outcome.group_names) + outcome.group[self._rows]
        self._stacked = Outcome(outcome.time[self._rows], outcome.event[self._rows], strata)

    def slope(self) -> Interval | None:
        """The Cox coefficient of the held-out scores, which is 1 if they are not overfitted."""
        coef, se = self._slope(self._scores, np.ones(len(self.outcome), np.bool_))
        return normal_interval(coef, se) if math.isfinite(se) else None

    def final_model(self) -> Signature:
        model, patients = self.performance.models[self.role], self.performance.plan.cohort.patients
        assert isinstance(model, Signature)
        risk = model.risk(patients)
        factor = self._factor(risk, np.ones(len(self.outcome), np.bool_))
        baselines = self._baselines(factor * risk, self.outcome)
        return replace(model, shrinkage=factor, baselines=baselines)

    def held_out_chances(self, repeat: int, fold: int, at: float) -> Floats:
        """What the fold's model would have shipped. Its factor comes from the other patients."""
        record = self.performance.results.records[repeat, fold]
        held, training_risk = (
            self.performance.folds[repeat] == fold,
            record.training_risk[self.role],
        )
        if training_risk is None:
            return np.full(np.count_nonzero(held), np.nan)
        factor, training = (
            self._factor(training_risk, ~held),
            self.outcome.take(np.flatnonzero(~held)),
        )
        baselines = self._baselines(factor * training_risk, training)
        if len(baselines.overall.times) == 0:
            return np.full(np.count_nonzero(held), np.nan)
        names = self.outcome.group_names or (None,)
        by_group = np.array([baselines.of(name).at([at]) for name in names])
        hazard = by_group[0] if self.outcome.group is None else by_group[self.outcome.group[held]]
        return survival_from(hazard, factor * record.risk[self.role])[:, 0]

    def _baselines(self, log_hazard: Floats, outcome: Outcome) -> Baselines:
        return estimate_baselines(log_hazard, outcome, self.ties).rounded()

    def _factor(self, training_risk: Floats, patients: Flags) -> float:
        """What gives a model's scores the spread that these patients bore out, from 0 to 1."""
        per_sd = self._slope(self._standardised, patients)[0]
        return round(float(np.clip(per_sd / _spread(training_risk), 0.0, 1.0)), 3)

    def _slope(self, scores: Floats, patients: Flags) -> tuple[float, float]:
        """From these patients' scores in all repeats. A score that is constant has the slope 0."""
        rows = np.flatnonzero(patients[self._rows])
        if len(rows) == 0:
            return 0.0, math.nan
        fit = maximise(scores[rows, None], self._stacked.take(rows).risk_sets(self.ties))
        if fit.status[0] != FINITE:
            return math.inf if fit.coef[0] > 0 else 0.0, math.nan
        # Repeats use the same patients again, so they add no information.
        repeats = len(self._rows) / len(self.outcome)
        return float(fit.coef[0]), standard_errors(fit)[0] * math.sqrt(
            _SELECTION_WIDENING * repeats
        )


def _spread(training_risk: Floats | None) -> float:
    # A fold whose model is no signature has no log hazards, and so gets no say.
    return math.inf if training_risk is None else float(training_risk.std()) or 1.0
