"""Phrases that the sentences of several kinds of result share."""

from sigaudit.messages import counted
from sigaudit.results.base import nan_if_none
from sigaudit.results.estimates import Estimate
from sigaudit.results.grounds import (
    NoUsableCovariate,
    OverfittedClinicalModel,
    RealOutcomesFailed,
    TooManyFailures,
    Withheld,
)


def with_interval(estimate: Estimate, form: str) -> str:
    """'0.64, 95% interval 0.58 to 0.70'."""
    value = format(nan_if_none(estimate.value), form)
    return value if estimate.low is None else f"{value}, 95% interval {span(estimate, form)}"


def bracketed(estimate: Estimate) -> str:
    """'0.64 (95% interval 0.58 to 0.70)'."""
    value = f"{nan_if_none(estimate.value):.2f}"
    return value if estimate.low is None else f"{value} (95% interval {span(estimate)})"


def span(estimate: Estimate, form: str = ".2f") -> str:
    """'0.58 to 0.70'."""
    return f"{nan_if_none(estimate.low):{form}} to {nan_if_none(estimate.high):{form}}"


def no_verdict(reason: Withheld) -> str:
    match reason:
        case TooManyFailures(failed, trials, first_message):
            return (
                f"No verdict: {failed} of {counted(trials, 'trial')} failed. "
                f"The first said: {first_message}"
            )
        case RealOutcomesFailed():
            return "No verdict: the rebuild on the real outcomes failed."
        case NoUsableCovariate():
            return "No verdict: no covariate has two levels that are common enough to model."
        case OverfittedClinicalModel(parameters, events, supported, to_drop):
            return (
                f"No verdict: the clinical model has {counted(parameters, 'parameter')}, and "
                f"{counted(events, 'event')} support only {supported}. Genes can beat an "
                f"overfitted model without adding anything. Drop or simplify {', '.join(to_drop)}, "
                "and audit again."
            )
