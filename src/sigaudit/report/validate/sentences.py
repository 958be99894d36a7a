"""The sentences that a validation stores beside its numbers."""

from sigaudit.messages import p_value
from sigaudit.options.audit import USEFUL_C, USEFUL_GAIN
from sigaudit.report.names import MODEL_NAMES, time_label
from sigaudit.report.wording import bracketed, span, with_interval
from sigaudit.results.base import nan_if_none
from sigaudit.results.by_model import Role, of_model
from sigaudit.results.validate import Findings, ValidateRecord
from sigaudit.results.validated_cohort import RandomGenes, ValidatedCohort
from sigaudit.results.validation_grounds import (
    ChancesGrounds,
    ChancesReason,
    GainReason,
    GivenCovariates,
    RankingGrounds,
    RankingReason,
    ValidationGrounds,
)

_CHOSEN_HERE = (
    "If these genes were chosen, even in part, on these same patients, nothing here validates "
    "them. A list cannot show where it came from. For that case, run sigaudit audit --signature."
)
_RANKING_ENDINGS: dict[RankingReason, str] = {
    "no interval": ", with no interval.",
    "above chance": ", which is better than chance.",
    "above chance in each cohort": ". In each cohort it is better than chance.",
    "lower risk": ": higher expression goes with lower risk.",
    "backwards": ": it predicts in the wrong direction.",
    "backwards in each cohort": ".",
    "less than useful": f", which falls short of a useful C of {USEFUL_C:.2f}.",
    "could be chance": ", which could be chance.",
}
_CHANCES_ARE: dict[ChancesReason, str] = {
    "far off": "are off by {points:.0f} points on average",
    "somewhat off": "are somewhat off",
    "no better than one chance": "do no better than one chance for all",
    "too few patients": "cannot be judged on so few patients",
    "agree": "agree with what happened",
}
_GAIN_LEADS: dict[GainReason, str] = {
    "adds": "The genes add to the clinical variables",
    "adds in each cohort": "The genes add to the clinical variables in each cohort",
    "worse": "The genes make the clinical model worse",
    "less than useful": f"The genes add less than a useful {USEFUL_GAIN:g}",
    "no evidence": "There is no evidence that the genes add",
}
_ADJUSTED_SCORE = {
    "inconclusive": "shows no clear effect",
    "fails": "points the wrong way",
    "holds": "still predicts the outcome",
}


def worded_validation(record: ValidateRecord, grounds: ValidationGrounds) -> ValidateRecord:
    """The same record, with its findings, its summary and its warning."""
    findings = Findings(
        ranking=_ranking(record, grounds.ranking),
        chances=_chances(record, grounds.chances),
        added_value=_added_value(record, grounds.added_value),
    )
    judged = [sentence for name, sentence in findings if getattr(record.verdicts, name)]
    cohorts = tuple(
        cohort.model_copy(update={"random": _worded_random(cohort.random)})
        if cohort.random
        else cohort
        for cohort in record.cohorts
    )
    words = {
        "findings": findings,
        "summary": " ".join(judged),
        "warning": None if record.form == "signature" else _CHOSEN_HERE,
        "cohorts": cohorts,
    }
    return record.model_copy(update=words)


def _ranking(record: ValidateRecord, grounds: RankingGrounds) -> str:
    c, count = of_model(record.concordance, grounds.model), len(record.cohorts)
    assert c is not None
    where = "In the new patients" if count == 1 else f"Pooled over {count} cohorts"
    text = f"{where}, the score of {MODEL_NAMES[grounds.model]} has C = {bracketed(c)}"
    text += _RANKING_ENDINGS[grounds.reason]
    if grounds.backwards_in:
        text += f" It predicts in the wrong direction in {', '.join(grounds.backwards_in)}."
    expected = of_model(record.audit_predicted, grounds.model)
    if c.low is not None and expected and expected.honest is not None:
        text += f" Its audit predicted {expected.honest:.2f}"
        if expected.low is not None:
            text += f" ({expected.low:.2f} to {expected.high:.2f})"
        text += f", where the apparent C was {expected.apparent:.2f}."
    return text


def _chances(record: ValidateRecord, grounds: ChancesGrounds | None) -> str:
    if grounds is None and record.form == "signature":
        return "The signature's follow-up ends before this time, so it gives no chances."
    if grounds is None:
        return "It has no baseline hazard, so it gives no chances."
    cohort = grounds.worst_cohort
    text = _chances_in(cohort, cohort.leading_model, grounds.reason)
    if grounds.genes_alone_are_far_off:
        text += f" {_chances_in(cohort, 'genes', 'far off')}"
    if grounds.same_verdict_in:
        text += f" The verdict is the same for {', '.join(grounds.same_verdict_in)}."
    return f"{cohort.name}: {text}" if len(record.cohorts) > 1 else text


def _chances_in(cohort: ValidatedCohort, role: Role, reason: ChancesReason) -> str:
    calibration, observed = of_model(cohort.calibration, role), cohort.event_share
    assert calibration is not None
    numbers = (
        f"predicted risk averages {nan_if_none(calibration.predicted_event_share):.0%}, against "
        f"{nan_if_none(observed.value):.0%} observed ({span(observed, '.0%')})"
    )
    if slope := calibration.slope:
        numbers += f", and the calibration slope is {nan_if_none(slope.value):.2f} ({span(slope)})"
    verdict = _CHANCES_ARE[reason].format(points=100 * nan_if_none(calibration.mean_error))
    when = time_label(cohort.at, cohort.time_unit)
    return f"At {when}, the chances from {MODEL_NAMES[role]} {verdict}: {numbers}."


def _added_value(record: ValidateRecord, grounds: GainReason | GivenCovariates | None) -> str:
    if grounds is None:
        return "That needs a score of the genes alone, and clinical variables."
    if isinstance(grounds, GivenCovariates):
        return (
            f"Given {', '.join(grounds.covariates)}, fitted to these patients, the score of the "
            f"genes {_ADJUSTED_SCORE[str(record.verdicts.added_value)]} ({p_value(grounds.p)})."
        )
    if grounds == "same ranking":
        return "The combined model ranks patients just as the clinical one does."
    gain, combined, clinical = record.gain, record.concordance.combined, record.concordance.clinical
    assert gain is not None
    assert combined is not None
    assert clinical is not None
    return (
        f"{_GAIN_LEADS[grounds]}: C is {nan_if_none(combined.value):.2f} for the combined model "
        f"and {nan_if_none(clinical.value):.2f} for the clinical one (gain "
        f"{with_interval(gain, '+.3f')})."
    )


def _worded_random(random: RandomGenes) -> RandomGenes:
    plain, adjusted = random.plain, random.adjusted
    lead = "It beats" if plain.p <= 0.05 else "It does not clearly beat"
    return random.worded(
        f"{lead} random genes: {plain.as_good:,} of {len(plain.random):,} random signatures made "
        f"in the same way do as well ({p_value(plain.p)}). With {random.adjusted_for.what} taken "
        f"out, its C is {nan_if_none(adjusted.c):.2f}, and {adjusted.as_good:,} do as well."
    )
