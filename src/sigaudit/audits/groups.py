"""Each site or cohort in turn, scored by models built on the others."""

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.performance import Performance, concordances
from sigaudit.audits.plan import Summary, build_models
from sigaudit.results.by_model import Role
from sigaudit.runner.runner import Key
from sigaudit.sampling.folds import hold_out
from sigaudit.stats.concordance import Concordance, pooled_c


def leave_one_group_out(performance: Performance) -> Summary | None:
    plan, outcome = performance.plan, performance.plan.cohort.outcome
    cohort, recipe, group = plan.cohort, plan.recipe, outcome.group
    if group is None:
        return None

    def trial(key: Key, rng: np.random.Generator) -> dict[Role, Concordance]:
        training, test = hold_out(cohort, group == key[0])
        return concordances(build_models(recipe, training, rng), test)

    codes = np.unique(group).tolist()
    records = plan.runner.run(
        stages.LEAVING_OUT_GROUPS, trial, [(c,) for c in codes if len(codes) > 1]
    ).records
    rows = [
        {
            "group": outcome.group_names[code],
            "patients": np.count_nonzero(group == code),
            "events": np.count_nonzero(outcome.event[group == code]),
            "concordance": {
                role: c.interval._asdict() for role, c in records.get((code,), {}).items()
            },
        }
        for code in codes
    ]
    roles = performance.models if records else ()
    return {
        "left_out": rows,
        "concordance": {r: pooled_c(c[r] for c in records.values()) for r in roles},
    }
