"""A validation's three verdicts (docs/validation.md, "The verdicts"), with their sentences."""

import math
from typing import NamedTuple

from sigaudit.audits.plan import MODEL_NAMES, Role, Summary
from sigaudit.audits.verdicts import Verdict
from sigaudit.messages import p_value
from sigaudit.options.audit import USEFUL_C, USEFUL_GAIN
from sigaudit.stats.permutation import ALPHA

# The mean error of the patients' chances: in points of risk, and as a share of the observed risk.
LARGE_ERROR, LARGE_RELATIVE_ERROR = 0.10, 0.5
SMALL_ERROR = 0.05


class Finding(NamedTuple):
    verdict: Verdict | None
    sentence: str


def ranking(
    pooled: Summary,
    role: Role,
    cohorts: list[Summary],
    expected: Summary | None,
    *,
    has_direction: bool,
) -> Finding:
    c = pooled["concordance"][role]
    where = "In the new patients" if len(cohorts) == 1 else f"Pooled over {len(cohorts)} cohorts"
    text = f"{where}, the score of {MODEL_NAMES[role]} has C = {c['value']:.2f}"
    verdict: Verdict
    if math.isnan(c["low"]):
        verdict = "fails" if c["value"] <= 0.5 and has_direction else "inconclusive"
        return Finding(verdict, f"{text}, with no interval.")
    text += f" (95% interval {c['low']:.2f} to {c['high']:.2f})"
    lead = text
    furthest = c["high"] if has_direction else max(c["high"], 1 - c["low"])
    if c["low"] > 0.5:
        verdict, text = "holds", f"{text}, which is better than chance."
    elif all(one["concordance"][role]["low"] > 0.5 for one in cohorts):
        # The pooled interval is for yet another cohort, and two or three say little of that.
        verdict, text = "holds", f"{text}. In each cohort it is better than chance."
    elif c["high"] < 0.5 and not has_direction:
        verdict, text = "holds", f"{text}: higher expression goes with lower risk."
    elif c["high"] < 0.5:
        verdict, text = "fails", f"{text}: it predicts in the wrong direction."
    elif furthest < USEFUL_C:
        verdict, text = "fails", f"{text}, which falls short of a useful C of {USEFUL_C:.2f}."
    else:
        verdict, text = "inconclusive", f"{text}, which could be chance."
    backwards = [one["name"] for one in cohorts if one["concordance"][role]["high"] < 0.5]
    if backwards and has_direction and c["high"] >= 0.5:
        if len(backwards) == len(cohorts):
            verdict, text = "fails", f"{lead}."
        elif verdict == "holds":
            verdict = "inconclusive"
        text += f" It predicts in the wrong direction in {', '.join(backwards)}."
    if expected and expected["honest"] is not None:
        text += f" Its audit predicted {expected['honest']:.2f}"
        if expected["low"] is not None:
            text += f" ({expected['low']:.2f} to {expected['high']:.2f})"
        text += f", where the apparent C was {expected['apparent']:.2f}."
    return Finding(verdict, text)


def chances(cohorts: list[Summary], *, has_baseline: bool) -> Finding:
    """Of the model that `predict` leads with. It is the worst cohort's verdict."""
    judged = [(one, _chances_in(one, one["leading_model"])) for one in cohorts]
    judged = [(one, finding) for one, finding in judged if finding.verdict]
    if not judged:
        why = (
            "The signature's follow-up ends before this time"
            if has_baseline
            else "It has no baseline hazard"
        )
        return Finding(None, f"{why}, so it gives no chances.")
    worst_first = ("fails", "inconclusive", "holds")
    cohort, (verdict, text) = min(judged, key=lambda pair: worst_first.index(pair[1].verdict))
    if cohort["leading_model"] == "combined" and verdict != "fails" and cohort["brier"]["genes"]:
        alone = _chances_in(cohort, "genes")
        if alone.verdict == "fails":
            text += f" {alone.sentence}"
    if len(cohorts) > 1:
        others = [
            one["name"] for one, own in judged if own.verdict == verdict and one is not cohort
        ]
        text = f"{cohort['name']}: {text}"
        if others:
            text += f" The verdict is the same for {', '.join(others)}."
    return Finding(verdict, text)


def _chances_in(cohort: Summary, role: Role) -> Finding:
    calibration, observed = cohort["calibration"][role], cohort["event_share"]
    if cohort["brier"][role] is None:
        return Finding(None, "")
    predicted, error = calibration["predicted_event_share"], calibration["mean_error"]
    slope = calibration["slope"]
    level_is_off = not observed["low"] <= predicted <= observed["high"]
    slope_is_off = slope is not None and not slope["low"] <= 1 <= slope["high"]
    is_large = error > min(LARGE_ERROR, LARGE_RELATIVE_ERROR * observed["value"])
    numbers = (
        f"predicted risk averages {predicted:.0%}, against {observed['value']:.0%} observed "
        f"({observed['low']:.0%} to {observed['high']:.0%})"
    )
    if slope is not None:
        numbers += f", and the calibration slope is {slope['value']:.2f} "
        numbers += f"({slope['low']:.2f} to {slope['high']:.2f})"
    when = (
        f"{cohort['at']:g} {cohort['time_unit']}"
        if cohort["time_unit"]
        else f"time {cohort['at']:g}"
    )
    lead = f"At {when}, the chances from {MODEL_NAMES[role]}"
    if is_large and (level_is_off or slope_is_off):
        return Finding(
            "fails", f"{lead} are off by {100 * error:.0f} points on average: {numbers}."
        )
    if error > SMALL_ERROR and (level_is_off or slope_is_off):
        return Finding("inconclusive", f"{lead} are somewhat off: {numbers}.")
    if cohort["brier"][role]["value"] >= cohort["brier_without_model"]:
        return Finding("inconclusive", f"{lead} do no better than one chance for all: {numbers}.")
    if is_large or observed["high"] - observed["low"] > 2 * LARGE_ERROR:
        return Finding("inconclusive", f"{lead} cannot be judged on so few patients: {numbers}.")
    return Finding("holds", f"{lead} agree with what happened: {numbers}.")


def added_value(pooled: Summary, cohorts: list[Summary], *, has_direction: bool) -> Finding:
    """By the frozen models' gain in C. Failing those, by the score's test given the covariates."""
    if (gain := pooled["gain"]) is None:
        return _given_covariates(cohorts, has_direction=has_direction)
    if math.isnan(gain["low"]):
        return Finding("fails", "The combined model ranks patients just as the clinical one does.")
    clinical, combined = (pooled["concordance"][r]["value"] for r in ("clinical", "combined"))
    numbers = (
        f"C is {combined:.2f} for the combined model and {clinical:.2f} for the clinical one (gain "
        f"{gain['value']:+.3f}, 95% interval {gain['low']:+.3f} to {gain['high']:+.3f})"
    )
    if gain["low"] > 0:
        return Finding("holds", f"The genes add to the clinical variables: {numbers}.")
    own = [one["gain"]["concordance"] for one in cohorts if one["gain"]]
    if all(one["low"] > 0 for one in own):
        return Finding(
            "holds", f"The genes add to the clinical variables in each cohort: {numbers}."
        )
    if gain["high"] < 0 or all(one["high"] < 0 for one in own):
        return Finding("fails", f"The genes make the clinical model worse: {numbers}.")
    if gain["high"] < USEFUL_GAIN:
        return Finding("fails", f"The genes add less than a useful {USEFUL_GAIN:g}: {numbers}.")
    return Finding("inconclusive", f"There is no evidence that the genes add: {numbers}.")


def _given_covariates(cohorts: list[Summary], *, has_direction: bool) -> Finding:
    tested = [one for one in cohorts if one["adjusted"]]
    if not tested:
        return Finding(None, "That needs a score of the genes alone, and clinical variables.")
    # Stouffer's sum, with each cohort weighed by the root of its events.
    weights = [math.sqrt(one["cohort"]["events"]) for one in tested]
    z = sum(w * one["adjusted"]["z"] for w, one in zip(weights, tested, strict=True))
    z /= math.hypot(*weights)
    p = math.erfc(abs(z) / math.sqrt(2))
    given = f"{', '.join(tested[0]['adjusted']['covariates'])}, fitted to these patients"
    lead = f"Given {given}, the score of the genes"
    if p > ALPHA:
        return Finding("inconclusive", f"{lead} shows no clear effect ({p_value(p)}).")
    if z < 0 and has_direction:
        return Finding("fails", f"{lead} points the wrong way ({p_value(p)}).")
    return Finding("holds", f"{lead} still predicts the outcome ({p_value(p)}).")
