"""Each site or cohort in turn, scored by models built on the others."""

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.performance import Performance, concordances
from sigaudit.audits.plan import build_models
from sigaudit.results.by_model import Role
from sigaudit.results.performance import LeftOutGroup, LeftOutGroups, ModelEstimates, ModelNumbers
from sigaudit.runner.runner import Key
from sigaudit.sampling.folds import hold_out
from sigaudit.stats.concordance import Concordance, pooled_c


def leave_one_group_out(performance: Performance) -> LeftOutGroups | None:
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
    left_out = tuple(
        LeftOutGroup(
            group=outcome.group_names[code],
            patients=int(np.count_nonzero(group == code)),
            events=int(np.count_nonzero(outcome.event[group == code])),
            concordance=ModelEstimates(
                **{role: as_estimate(c.interval) for role, c in records.get((code,), {}).items()}
            ),
        )
        for code in codes
    )
    roles = performance.models if records else ()
    pooled = {role: pooled_c(record[role] for record in records.values()) for role in roles}
    return LeftOutGroups(left_out=left_out, concordance=ModelNumbers(**pooled))
