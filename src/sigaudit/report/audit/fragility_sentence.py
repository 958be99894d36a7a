"""The sentence that goes with the verdict on fragility."""

from sigaudit.messages import counted
from sigaudit.report.wording import no_verdict
from sigaudit.results.fragility import Checks, Finding, Fragility, SplitScores
from sigaudit.results.grounds import FragilityGrounds

_MOST_NAMED_SETTINGS = 2


def fragility_sentence(fragility: Fragility, grounds: FragilityGrounds) -> str:
    if grounds.withheld:
        return no_verdict(grounds.withheld)
    if fragility.finding is None or fragility.checks is None:
        return _no_finding(fragility.splits)
    if fragility.verdict == "fragile":
        reasons = _failed_checks(fragility, fragility.finding, fragility.checks, grounds)
        return f"The finding does not survive small changes: {'; '.join(reasons)}."
    return _robust(fragility, fragility.finding, grounds)


def _no_finding(splits: SplitScores) -> str:
    lead = (
        "Neither your test set nor the signal test is" if splits.own else "The signal test is not"
    )
    return (
        f"{lead} significant, so there is no finding to test. On {len(splits.fresh)} fresh splits "
        f"the median C is {splits.median:.2f}."
    )


def _failed_checks(
    fragility: Fragility, finding: Finding, checks: Checks, grounds: FragilityGrounds
) -> list[str]:
    splits, reasons = fragility.splits, []
    if not checks.size:
        reasons.append(_on_fresh_splits(splits, finding))
    if not checks.direction:
        reasons.append(
            f"only {splits.right_way} of {len(splits.fresh)} fresh splits point the right way"
        )
    if checks.own_split is False:
        reasons.append(f"on your own test set, C is {splits.original.c:.2f}")
    if checks.swap is False:
        reasons.append(f"with training and test patients swapped, C is {splits.swapped.c:.2f}")
    # With no effect left, there is none for a setting to lose.
    if checks.size and checks.settings is False:
        lost = " or ".join(grounds.lost_settings)
        if len(grounds.lost_settings) > _MOST_NAMED_SETTINGS:
            lost = f"{len(grounds.lost_settings)} of {len(fragility.settings) - 1} other settings"
        reasons.append(f"most of the effect is lost with {lost}")
    return reasons


def _robust(fragility: Fragility, finding: Finding, grounds: FragilityGrounds) -> str:
    splits, lost = fragility.splits, grounds.lost_settings
    text = f"The finding survives being rebuilt: {_on_fresh_splits(splits, finding)}."
    if others := len(fragility.settings) - 1:
        text += f" {others - len(lost)} of {counted(others, 'other setting')} kept most of that"
        is_named = 0 < len(lost) <= _MOST_NAMED_SETTINGS
        text += f"; it is lost with {' or '.join(lost)}." if is_named else "."
    if grounds.swap_is_weak:
        text += (
            f" Built on your {splits.test:,} test patients instead, it has "
            f"C = {splits.swapped.c:.2f}."
        )
    if grounds.unstable_overlap is not None:
        text += (
            " The gene list is not stable: two halves of the patients share "
            f"{grounds.unstable_overlap:.0%}."
        )
    return text


def _on_fresh_splits(splits: SplitScores, finding: Finding) -> str:
    return (
        f"on {len(splits.fresh)} fresh splits the median C is {splits.median:.2f}, "
        f"against {finding.c:.2f}"
    )
