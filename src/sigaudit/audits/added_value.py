"""Do the genes add to the clinical variables?"""

import math

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.clinical import overfitted
from sigaudit.audits.performance import Performance
from sigaudit.audits.permutations import permute
from sigaudit.audits.scoring import Prevalidation
from sigaudit.audits.verdicts import Evidence, added_value_verdict, too_many_failures
from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.cox import FINITE
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.recipes.signature import Signature
from sigaudit.results.answers import AddedValue
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.grounds import Grounds
from sigaudit.sampling.shuffles import shuffle_given
from sigaudit.stats.cox import maximise, standard_errors


def added_value(performance: Performance) -> tuple[AddedValue, Grounds] | None:
    plan, clinical = performance.plan, performance.models.get("clinical")
    if not isinstance(clinical, Signature):
        return None
    patients, events = plan.cohort.patients, plan.cohort.outcome.events
    design, log_hazard = clinical.coding.design(patients), clinical.risk(patients)

    def shuffle(outcome: Outcome, rng: np.random.Generator) -> Outcome:
        return shuffle_given(outcome, log_hazard, rng)

    def measure(run: Prevalidation, outcome: Outcome) -> tuple[float, float]:
        z = adjusted_z(run.score, design, outcome.risk_sets(plan.recipe.ties))
        return z, z

    permutations = permute(plan, stages.ADDED_VALUE, shuffle, measure)
    test, gain = permutations.summary(), performance.gain()
    evidence = Evidence(
        p=test.p,
        honest=gain,
        useful=plan.useful_gain,
        events=events,
        always_empty=performance.always_empty("combined"),
        final_is_empty=performance.final_is_empty("combined"),
        withheld=overfitted(clinical.coding, events)
        or too_many_failures(performance.results)
        or too_many_failures(permutations.results),
    )
    ruling, apparent = added_value_verdict(evidence), performance.apparent
    answer = AddedValue(
        verdict=ruling.verdict,
        summary=UNWORDED,
        withheld=ruling.is_withheld,
        events_to_settle=ruling.events_to_settle,
        gain=gain.value,
        low=gain.low,
        high=gain.high,
        apparent_gain=apparent["combined"].value - apparent["clinical"].value,
        **test.to_dict(),
    )
    return answer, ruling.grounds


def adjusted_z(score: Floats, clinical: Floats, sets: RiskSets) -> float:
    """The Wald statistic of a score in one Cox model with the covariates; 0 if it is constant."""
    fit = maximise(np.column_stack((clinical, score)), sets)
    if fit.status[-1] == FINITE:
        return float(fit.coef[-1] / standard_errors(fit)[-1])
    # Wald's statistic collapses to 0 for a score that separates perfectly. This one does not.
    improvement = max(fit.loglik - maximise(clinical, sets).loglik, 0.0)
    return float(np.sign(fit.coef[-1])) * math.sqrt(2.0 * improvement)
