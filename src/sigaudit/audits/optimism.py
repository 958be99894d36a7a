"""How much of the apparent performance comes from picking genes?"""

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.explained import block_scores, honest_rho2
from sigaudit.audits.performance import Performance, concordances
from sigaudit.audits.plan import Models
from sigaudit.cohort.cohort import Cohort
from sigaudit.recipes.signature import Signature, risk_of
from sigaudit.results.answers import Ladder, Ladders, Optimism, ShuffledRho2
from sigaudit.results.by_model import Role
from sigaudit.results.estimates import UNWORDED
from sigaudit.runner.runner import Key
from sigaudit.sampling.folds import hold_out, stratified_folds
from sigaudit.sampling.shuffles import shuffle_given
from sigaudit.stats.concordance import Concordance, pooled_c


def optimism(performance: Performance) -> Optimism:
    leaky = _leaky_concordance(performance)
    ladders = {
        role: Ladder(
            apparent=performance.apparent[role].value,
            leaky=leaky.get(role),
            honest=performance.honest(role).value,
        )
        for role in performance.models
        if role != "clinical"
    }
    return Optimism(
        summary=UNWORDED, ladder=Ladders(**ladders), shuffled_rho2=_shuffled_rho2(performance)
    )


def _leaky_concordance(performance: Performance) -> dict[Role, float]:
    """The common mistake, made on purpose: genes chosen on everyone, then cross-validated."""
    recipe = performance.plan.recipe
    chosen = {
        role: model
        for role, model in performance.models.items()
        if role != "clinical" and isinstance(model, Signature)
    }
    if not chosen:
        return {}

    def task(training: Cohort, test: Cohort, rng: np.random.Generator) -> dict[Role, Concordance]:
        models: Models = {}
        for role, signature in chosen.items():
            cohort = training.without_covariates() if role == "genes" else training
            if refitted := recipe.fit_on(signature, cohort, seed=rng):
                models[role] = refitted
        return concordances(models, test)

    records = performance.over_folds(stages.LEAKY_CROSS_VALIDATION, task).records.values()
    return {role: pooled_c(r[role] for r in records if role in r) for role in chosen}


def _shuffled_rho2(performance: Performance) -> ShuffledRho2 | None:
    """The genes' honest rho² when they say nothing, which is above zero by chance."""
    plan = performance.plan
    cohort, clinical = plan.cohort, performance.models.get("clinical")
    if clinical is not None and not isinstance(performance.models["combined"], Signature):
        return None
    log_hazard = np.zeros(len(cohort)) if clinical is None else risk_of(clinical, cohort.patients)

    def trial(key: Key, rng: np.random.Generator) -> float | None:
        shuffled = cohort.with_outcome(shuffle_given(cohort.outcome, log_hazard, rng))
        fold = stratified_folds(shuffled.outcome, plan.effort.folds, rng)
        scores = np.empty((len(cohort), 1 if clinical is None else 2))
        for label in range(plan.effort.folds):
            training, test = hold_out(shuffled, fold == label)
            joint = plan.recipe.rebuild(training, seed=rng)
            scores[fold == label] = block_scores(joint, training.patients, test.patients)
        return honest_rho2(scores, shuffled.outcome, plan.recipe.ties).get("genes")

    keys = [(number,) for number in range(plan.effort.chance_shuffles)]
    records = plan.runner.run(stages.RHO2_BY_CHANCE, trial, keys).records
    values = [value for value in records.values() if value is not None]
    if not values:
        return None
    return ShuffledRho2(
        shuffles=len(values), median=float(np.median(values)), p90=float(np.quantile(values, 0.9))
    )
