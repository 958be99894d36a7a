"""Apparent and honest performance, which every question draws on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, cast

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.explained import apparent_rho2, block_scores, honest_rho2
from sigaudit.audits.plan import Models, Plan, build_models, gene_count, joint_model
from sigaudit.audits.scoring import high_risk_among
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.recipes.publishing import without_single_patients
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Signature, risk_of
from sigaudit.results.by_model import Role
from sigaudit.results.performance import HonestConcordance, HonestConcordances, Rho2, Rho2s
from sigaudit.runner.runner import Key, Results
from sigaudit.runner.stage import Stage
from sigaudit.sampling.folds import hold_out, stratified_folds
from sigaudit.stats.concordance import Concordance, harrell_c, pooled_c
from sigaudit.stats.intervals import Interval, cross_validation_interval

RecordT = TypeVar("RecordT")

# The least that keeps the coverage of these two intervals in simulation (docs/methods.md).
C_WIDENING, GAIN_WIDENING = 1.75, 1.4


@dataclass(frozen=True)
class FoldRecord:
    concordance: dict[Role, Concordance]
    genes: dict[Role, int | None]
    block_scores: Floats
    high_risk: Flags
    risk: dict[Role, Floats]
    training_risk: dict[Role, Floats | None]  # None for a model that gives no chances


def risks(models: Models, cohort: Cohort) -> dict[Role, Floats]:
    genes_only = cohort.patients.without_covariates()
    return {
        role: risk_of(model, genes_only if role == "genes" else cohort.patients)
        for role, model in models.items()
    }


def concordances(models: Models, cohort: Cohort) -> dict[Role, Concordance]:
    return {role: harrell_c(risk, cohort.outcome) for role, risk in risks(models, cohort).items()}


def rebuild(recipe: Recipe, training: Cohort, test: Cohort, rng: np.random.Generator) -> FoldRecord:
    models = build_models(recipe, training, rng)
    scores = risks(models, test)
    return FoldRecord(
        {role: harrell_c(risk, test.outcome) for role, risk in scores.items()},
        {role: gene_count(model) for role, model in models.items()},
        block_scores(joint_model(models), training.patients, test.patients),
        high_risk_among(models["genes"], recipe, training, test),
        scores,
        {
            role: model.risk(training) if isinstance(model, Signature) else None
            for role, model in models.items()
        },
    )


class Performance:
    """The final models, and repeated cross-validation of the whole recipe."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._answers: dict[object, object] = {}
        self.models = build_models(plan.recipe, plan.cohort, plan.runner.seed)
        for role, model in self.models.items():
            if isinstance(model, Signature):
                self.models[role] = without_single_patients(model, plan.cohort.patients)
        self.apparent = concordances(self.models, plan.cohort)
        self.folds: list[Ints] = [
            stratified_folds(
                plan.cohort.outcome, plan.effort.folds, plan.runner.rng("folds", (repeat,))
            )
            for repeat in range(plan.effort.repeats)
        ]
        self.results = self.over_folds(stages.CROSS_VALIDATION, partial(rebuild, plan.recipe))

    def over_folds(
        self, stage: Stage, task: Callable[[Cohort, Cohort, np.random.Generator], RecordT]
    ) -> Results[RecordT]:
        """Run `task(training, test, rng)` on every fold. Keys are (repeat, fold)."""
        cohort, folds, effort = self.plan.cohort, self.folds, self.plan.effort

        def trial(key: Key, rng: np.random.Generator) -> RecordT:
            return task(*hold_out(cohort, folds[key[0]] == key[1]), rng)

        keys = [(repeat, fold) for repeat in range(effort.repeats) for fold in range(effort.folds)]
        return self.plan.runner.run(stage, trial, keys)

    def by_repeat(self) -> Iterator[tuple[Outcome, list[FoldRecord]]]:
        """Each repeat's folds that ran, and their patients' outcomes, one fold after another."""
        for repeat, fold in enumerate(self.folds):
            records = {key[1]: r for key, r in self.results.records.items() if key[0] == repeat}
            if records:
                rows = np.concatenate([np.flatnonzero(fold == label) for label in records])
                yield self.plan.cohort.outcome.take(rows), list(records.values())

    def answer(self, question: Callable[["Performance"], RecordT]) -> RecordT:
        """A question's answer, which is worked out once, whoever asks for it."""
        if question not in self._answers:
            self._answers[question] = question(self)
        return cast("RecordT", self._answers[question])

    def honest(self, role: Role) -> Interval:
        return self._interval(
            self._pooled(role), self._by_fold(role), self.apparent[role].se, C_WIDENING
        ).within(0.0, 1.0)

    def gain(self) -> Interval:
        """What the genes add to the honest C of the clinical model, fold by fold."""
        by_fold = self._by_fold("combined") - self._by_fold("clinical")
        se = self.apparent["combined"].se_against(self.apparent["clinical"])
        return self._interval(
            self._pooled("combined") - self._pooled("clinical"), by_fold, se, GAIN_WIDENING
        )

    def always_empty(self, role: Role) -> bool:
        return {record.genes[role] for record in self.results.records.values()} == {0}

    def final_is_empty(self, role: Role) -> bool:
        return gene_count(self.models[role]) == 0

    def concordance_summaries(self) -> HonestConcordances:
        by_model = {role: self._concordance_summary(role) for role in self.models}
        return HonestConcordances(
            genes=by_model["genes"],
            clinical=by_model.get("clinical"),
            combined=by_model.get("combined"),
        )

    def _concordance_summary(self, role: Role) -> HonestConcordance:
        apparent, honest = self.apparent[role].interval, self.honest(role)
        sizes = [record.genes[role] for record in self.results.records.values()]
        return HonestConcordance(
            apparent=apparent.value,
            apparent_low=apparent.low,
            apparent_high=apparent.high,
            honest=honest.value,
            low=honest.low,
            high=honest.high,
            optimism=apparent.value - honest.value,
            rebuilds=len(sizes),
            empty_rebuilds=None if role == "clinical" or None in sizes else sizes.count(0),
        )

    def rho2_summary(self) -> Rho2s:
        cohort = self.plan.cohort
        apparent = apparent_rho2(joint_model(self.models), cohort.patients, cohort.outcome)
        repeats = [
            honest_rho2(
                np.vstack([r.block_scores for r in records]), outcome, self.plan.recipe.ties
            )
            for outcome, records in self.by_repeat()
        ]
        repeats = [values for values in repeats if values]
        by_model = {
            role: Rho2(
                apparent=apparent.get(role),
                honest=float(np.mean([values[role] for values in repeats])) if repeats else None,
            )
            for role in self.models
        }
        return Rho2s(
            genes=by_model["genes"],
            clinical=by_model.get("clinical"),
            combined=by_model.get("combined"),
        )

    def _pooled(self, role: Role) -> float:
        return pooled_c(record.concordance[role] for record in self.results.records.values())

    def _by_fold(self, role: Role) -> Floats:
        folds = (record.concordance[role] for record in self.results.records.values())
        return np.array([fold.value for fold in folds if fold.pairs])

    def _interval(self, value: float, by_fold: Floats, se: float, widening: float) -> Interval:
        return cross_validation_interval(value, by_fold, self.plan.effort.folds, se, widening)
