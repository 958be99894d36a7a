"""The rules for a validation's three verdicts (docs/validation.md, "The verdicts")."""

import math
from collections.abc import Sequence

from sigaudit.audits.estimates import as_interval
from sigaudit.audits.validation.pooling import PooledMeasures
from sigaudit.options.audit import USEFUL_C, USEFUL_GAIN
from sigaudit.results.base import nan_if_none
from sigaudit.results.by_model import HasModels, Role, of_model
from sigaudit.results.estimates import Estimate, Verdict
from sigaudit.results.validate import Verdicts
from sigaudit.results.validated_cohort import ValidatedCohort
from sigaudit.results.validation_grounds import (
    ChancesGrounds,
    ChancesReason,
    GainReason,
    GivenCovariates,
    RankingGrounds,
    RankingReason,
    ValidationGrounds,
)
from sigaudit.stats.intervals import Interval
from sigaudit.stats.permutation import ALPHA

# The mean error of the patients' chances: in points of risk, and as a share of the observed risk.
LARGE_ERROR, LARGE_RELATIVE_ERROR = 0.10, 0.5
SMALL_ERROR = 0.05

_CHANCES_VERDICTS: dict[ChancesReason, Verdict] = {
    "far off": "fails",
    "somewhat off": "inconclusive",
    "no better than one chance": "inconclusive",
    "too few patients": "inconclusive",
    "agree": "holds",
}
_WORST_FIRST = ("fails", "inconclusive", "holds")


def judge_validation(
    pooled: PooledMeasures, cohorts: Sequence[ValidatedCohort], role: Role, *, has_direction: bool
) -> tuple[Verdicts, ValidationGrounds]:
    """`role` is the model whose ranking is judged."""
    ranking, on_ranking = _ranking(pooled, cohorts, role, has_direction=has_direction)
    on_chances = _chances(cohorts)
    chances = None if on_chances is None else _CHANCES_VERDICTS[on_chances.reason]
    added_value, on_added_value = (
        _given_covariates(cohorts, has_direction=has_direction)
        if pooled.gain is None
        else _gain(as_interval(pooled.gain), cohorts)
    )
    verdicts = Verdicts(ranking=ranking, chances=chances, added_value=added_value)
    return verdicts, ValidationGrounds(on_ranking, on_chances, on_added_value)


def _interval(by_model: HasModels[Estimate], role: Role) -> Interval:
    estimate = of_model(by_model, role)
    return Interval(math.nan, math.nan, math.nan) if estimate is None else as_interval(estimate)


def _ranking(
    pooled: PooledMeasures, cohorts: Sequence[ValidatedCohort], role: Role, *, has_direction: bool
) -> tuple[Verdict, RankingGrounds]:
    c = _interval(pooled.concordance, role)
    verdict: Verdict
    reason: RankingReason
    if math.isnan(c.low):
        verdict = "fails" if c.value <= 0.5 and has_direction else "inconclusive"
        return verdict, RankingGrounds(role, "no interval")
    by_cohort = {cohort.name: _interval(cohort.concordance, role) for cohort in cohorts}
    furthest = c.high if has_direction else max(c.high, 1 - c.low)
    if c.low > 0.5:
        verdict, reason = "holds", "above chance"
    elif all(one.low > 0.5 for one in by_cohort.values()):
        # The pooled interval is for yet another cohort, and two or three say little of that.
        verdict, reason = "holds", "above chance in each cohort"
    elif c.high < 0.5 and not has_direction:
        verdict, reason = "holds", "lower risk"
    elif c.high < 0.5:
        verdict, reason = "fails", "backwards"
    elif furthest < USEFUL_C:
        verdict, reason = "fails", "less than useful"
    else:
        verdict, reason = "inconclusive", "could be chance"

    backwards = tuple(name for name, one in by_cohort.items() if one.high < 0.5)
    if not (backwards and has_direction and c.high >= 0.5):
        return verdict, RankingGrounds(role, reason)
    if len(backwards) == len(cohorts):
        verdict, reason = "fails", "backwards in each cohort"
    elif verdict == "holds":
        verdict = "inconclusive"
    return verdict, RankingGrounds(role, reason, backwards)


def _chances(cohorts: Sequence[ValidatedCohort]) -> ChancesGrounds | None:
    """Of the model that `predict` leads with. It is the worst cohort's verdict."""
    judged = [
        (cohort, reason)
        for cohort in cohorts
        if (reason := _chances_in(cohort, cohort.leading_model))
    ]
    if not judged:
        return None
    worst, reason = min(judged, key=lambda pair: _WORST_FIRST.index(_CHANCES_VERDICTS[pair[1]]))
    verdict = _CHANCES_VERDICTS[reason]
    genes_are_far_off = verdict != "fails" and _chances_in(worst, "genes") == "far off"
    alike = tuple(
        cohort.name
        for cohort, its_reason in judged
        if _CHANCES_VERDICTS[its_reason] == verdict and cohort is not worst
    )
    return ChancesGrounds(worst, reason, genes_are_far_off, alike)


def _chances_in(cohort: ValidatedCohort, role: Role) -> ChancesReason | None:
    calibration, brier = of_model(cohort.calibration, role), of_model(cohort.brier, role)
    if calibration is None or brier is None:
        return None
    observed, error = as_interval(cohort.event_share), nan_if_none(calibration.mean_error)
    is_off = not observed.low <= nan_if_none(calibration.predicted_event_share) <= observed.high
    if calibration.slope is not None:
        slope = as_interval(calibration.slope)
        is_off = is_off or not slope.low <= 1 <= slope.high
    is_large = error > min(LARGE_ERROR, LARGE_RELATIVE_ERROR * observed.value)
    if is_large and is_off:
        return "far off"
    if error > SMALL_ERROR and is_off:
        return "somewhat off"
    if nan_if_none(brier.value) >= nan_if_none(cohort.brier_without_model):
        return "no better than one chance"
    if is_large or observed.high - observed.low > 2 * LARGE_ERROR:
        return "too few patients"
    return "agree"


def _gain(pooled: Interval, cohorts: Sequence[ValidatedCohort]) -> tuple[Verdict, GainReason]:
    """By the frozen models' gain in C."""
    if math.isnan(pooled.low):
        return "fails", "same ranking"
    if pooled.low > 0:
        return "holds", "adds"
    by_cohort = [as_interval(cohort.gain.concordance) for cohort in cohorts if cohort.gain]
    if all(gain.low > 0 for gain in by_cohort):
        return "holds", "adds in each cohort"
    if pooled.high < 0 or all(gain.high < 0 for gain in by_cohort):
        return "fails", "worse"
    if pooled.high < USEFUL_GAIN:
        return "fails", "less than useful"
    return "inconclusive", "no evidence"


def _given_covariates(
    cohorts: Sequence[ValidatedCohort], *, has_direction: bool
) -> tuple[Verdict | None, GivenCovariates | None]:
    """Without frozen models to compare, by the gene score's test given the covariates."""
    tests = [cohort.adjusted for cohort in cohorts if cohort.adjusted]
    if not tests:
        return None, None
    # Stouffer's sum, with each cohort weighed by the root of its events.
    weights = [math.sqrt(cohort.cohort.events) for cohort in cohorts if cohort.adjusted]
    z = sum(weight * nan_if_none(test.z) for weight, test in zip(weights, tests, strict=True))
    z /= math.hypot(*weights)
    grounds = GivenCovariates(tests[0].covariates, p=math.erfc(abs(z) / math.sqrt(2)))
    if grounds.p > ALPHA:
        return "inconclusive", grounds
    return "fails" if z < 0 and has_direction else "holds", grounds
