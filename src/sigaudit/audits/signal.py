"""Do the genes alone predict better than chance?"""

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.performance import Performance
from sigaudit.audits.permutations import OBSERVED, Permutations, permute
from sigaudit.audits.risk_groups import frozen_curves, group_curves
from sigaudit.audits.scoring import Prevalidation
from sigaudit.audits.verdicts import Evidence, signal_verdict, too_many_failures
from sigaudit.cohort.outcome import Outcome
from sigaudit.results.answers import ShuffledCurves, Signal, SignalCurves
from sigaudit.results.curves import ComparedCurves, GroupCurves
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.grounds import Grounds
from sigaudit.runner.runner import Key
from sigaudit.sampling.shuffles import shuffle
from sigaudit.stats.concordance import pooled_c
from sigaudit.stats.curves import compare_groups
from sigaudit.stats.permutation import ALPHA

_CONCORDANCE, _LOGRANK = 0, 1


def signal(performance: Performance) -> tuple[Signal, Grounds]:
    plan = performance.plan
    permutations = permute(plan, stages.SIGNAL, shuffle, _measure)
    test = permutations.summary(_CONCORDANCE)
    evidence = Evidence(
        p=test.p,
        honest=performance.honest("genes"),
        useful=plan.useful_c,
        events=plan.cohort.outcome.events,
        always_empty=performance.always_empty("genes"),
        final_is_empty=performance.final_is_empty("genes"),
        withheld=too_many_failures(performance.results) or too_many_failures(permutations.results),
    )
    ruling = signal_verdict(evidence)
    answer = Signal(
        verdict=ruling.verdict,
        summary=UNWORDED,
        withheld=ruling.is_withheld,
        events_to_settle=ruling.events_to_settle,
        **test.to_dict(),
        logrank=permutations.summary(_LOGRANK),
        curves=_curves(performance, permutations),
    )
    return answer, ruling.grounds


def _measure(run: Prevalidation, outcome: Outcome) -> tuple[float, float, float]:
    c, folds = pooled_c(run.folds), [fold for fold in run.folds if fold.pairs]
    spread = float(np.linalg.norm([fold.se * fold.pairs for fold in folds]))
    excess = (c - 0.5) * sum(fold.pairs for fold in folds)
    return excess / spread if spread else excess, c, compare_groups(run.high_risk, outcome).z


def _curves(performance: Performance, permutations: Permutations) -> SignalCurves:
    """Apparent and cross-validated risk groups, for the real outcomes and for shuffled ones."""
    plan = performance.plan
    cohort = plan.cohort.without_covariates()
    curves: dict[str, GroupCurves] = {
        "apparent": frozen_curves(performance.models["genes"], plan.recipe, cohort, cohort)
    }
    if observed := permutations.observed:
        curves["honest"] = group_curves(observed.high_risk, cohort.outcome)

    def trial(key: Key, rng: np.random.Generator) -> ComparedCurves:
        shuffled = cohort.with_outcome(shuffle(cohort.outcome, rng))
        return frozen_curves(
            plan.recipe.rebuild(shuffled, seed=rng), plan.recipe, shuffled, shuffled
        )

    keys = [(number,) for number in range(plan.effort.chance_shuffles)]
    records = list(plan.runner.run(stages.CURVES_BY_CHANCE, trial, keys).records.values())
    if records:
        curves["shuffled_apparent"] = _middle_shuffle(records)
    draws = [draw for key, draw in permutations.results.records.items() if key != OBSERVED]
    if draws:
        middle = sorted(draws, key=lambda draw: draw.statistics[_LOGRANK])[len(draws) // 2]
        curves["shuffled_honest"] = group_curves(middle.high_risk, middle.outcome)
    return SignalCurves.model_validate(curves)


def _middle_shuffle(shuffles: list[ComparedCurves]) -> ShuffledCurves:
    # A rebuild that keeps no gene has no groups to draw, and would not have been published.
    divided = [(curves.logrank_p, curves) for curves in shuffles if curves.logrank_p is not None]
    divided.sort(key=lambda pair: pair[0])
    return ShuffledCurves(
        **dict(divided[len(divided) // 2][1] if divided else shuffles[0]),
        shuffles=len(shuffles),
        with_groups=len(divided),
        significant=sum(p <= ALPHA for p, _ in divided),
    )
