"""One estimate from all the cohorts of a validation."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from sigaudit.results.by_model import ROLES, Role, of_model
from sigaudit.results.validate import PooledEstimate, PooledEstimates
from sigaudit.results.validated_cohort import Measured, ValidatedCohort
from sigaudit.stats.intervals import Interval
from sigaudit.stats.pooling import random_effects


@dataclass(frozen=True)
class PooledMeasures:
    concordance: PooledEstimates
    auc: PooledEstimates
    calibration_slope: PooledEstimates
    gain: PooledEstimate | None


def pool_cohorts(cohorts: Sequence[ValidatedCohort]) -> PooledMeasures:
    """C and AUC on the logit scale. With one cohort, its own values."""

    def by_model(
        measure: Callable[[ValidatedCohort, Role], Measured | None], *, bounded: bool
    ) -> PooledEstimates:
        estimates = {role: [measure(cohort, role) for cohort in cohorts] for role in ROLES}
        return PooledEstimates(**{role: _pool(estimates[role], bounded=bounded) for role in ROLES})

    gains = [cohort.gain.concordance if cohort.gain else None for cohort in cohorts]
    return PooledMeasures(
        concordance=by_model(lambda cohort, role: of_model(cohort.concordance, role), bounded=True),
        auc=by_model(lambda cohort, role: of_model(cohort.auc, role), bounded=True),
        calibration_slope=by_model(_slope, bounded=False),
        gain=_pool(gains, bounded=False, limit=1.0),
    )


def _slope(cohort: ValidatedCohort, role: Role) -> Measured | None:
    calibration = of_model(cohort.calibration, role)
    return calibration.slope if calibration else None


def _pool(
    estimates: list[Measured | None], *, bounded: bool, limit: float = math.inf
) -> PooledEstimate | None:
    known = [one for one in estimates if one and one.se]
    if len(known) < 2:
        only = known[0] if known else estimates[0]
        return None if only is None else PooledEstimate(**dict(only))
    values = np.array([one.value for one in known], np.float64)
    se = np.array([one.se for one in known], np.float64)
    if bounded:
        values, se = logit(values), se / (values * (1 - values))
    pooled = random_effects(values, se)
    interval = Interval(*expit(pooled.interval)) if bounded else pooled.interval
    return PooledEstimate(
        **interval.within(-limit, limit)._asdict(),
        cohorts=len(known),
        inconsistency=pooled.inconsistency,
    )
