"""The sentences that go with the verdicts on signal and on added value."""

from dataclasses import dataclass

from sigaudit.messages import p_value
from sigaudit.report.wording import no_verdict, with_interval
from sigaudit.results.base import nan_if_none
from sigaudit.results.estimates import Estimate
from sigaudit.results.grounds import Grounds

_WITHOUT_GENES = {
    "never any gene": "On these patients this recipe keeps no gene, in any rebuild.",
    "genes in the final model only": (
        "The signature has genes, but no rebuild on slightly fewer patients kept any, so there is "
        "no evidence either way. More patients or a less strict recipe may settle it."
    ),
}


@dataclass(frozen=True)
class Quoted:
    """The numbers that a sentence quotes."""

    honest: Estimate  # of C, or of the gain in C
    p: float | None
    useful: float
    events: int
    events_to_settle: int | None


def signal_sentence(grounds: Grounds, quoted: Quoted) -> str:
    if not isinstance(grounds, str):
        return no_verdict(grounds)
    numbers = f"honest C {with_interval(quoted.honest, '.2f')}; {p_value(nan_if_none(quoted.p))}"
    useful = f"a useful C of {quoted.useful:.2f}"
    match grounds:
        case "significant":
            size = _size(quoted, useful, null=0.5)
            return f"The genes predict outcome better than chance ({numbers}). {size}"
        case "significant but no better":
            return (
                "The evidence is mixed: the permutation test is significant, but repeated "
                f"cross-validation does no better than chance ({numbers})."
            )
        case "less than useful":
            return (
                f"With this recipe and this many patients, the genes fall short of {useful} "
                f"({numbers})."
            )
        case "unsettled":
            return (
                f"There is no evidence that the genes predict better than chance ({numbers}), "
                f"but a useful effect is not ruled out. {_what_would_settle_it(quoted)}"
            )
    return _WITHOUT_GENES[grounds]


def added_value_sentence(grounds: Grounds, quoted: Quoted) -> str:
    if not isinstance(grounds, str):
        return no_verdict(grounds)
    numbers = f"gain in C {with_interval(quoted.honest, '+.3f')}; {p_value(nan_if_none(quoted.p))}"
    match grounds:
        case "significant":
            size = _size(quoted, f"a useful gain of {quoted.useful:g}", null=0.0)
            return f"The genes add to this clinical model ({numbers}). {size}"
        case "significant but no better":
            return (
                "The genes carry information beyond this clinical model, but this recipe does not "
                f"turn it into better predictions ({numbers})."
            )
        case "less than useful":
            return (
                "With this recipe and this many patients, the genes add less than a useful "
                f"{quoted.useful:g} to this clinical model ({numbers})."
            )
        case "unsettled":
            return (
                f"There is no evidence that the genes add to this clinical model ({numbers}), "
                f"but a useful gain is not ruled out. {_what_would_settle_it(quoted)}"
            )
    return _WITHOUT_GENES[grounds]


def _size(quoted: Quoted, useful: str, *, null: float) -> str:
    value, low = nan_if_none(quoted.honest.value), nan_if_none(quoted.honest.low)
    if value < quoted.useful:
        return f"The estimate is below {useful}."
    if low >= quoted.useful:
        return f"The whole interval is above {useful}."
    if low <= null:
        return f"The estimate reaches {useful}, but its size is uncertain and could be negligible."
    return f"The estimate reaches {useful}, though the interval allows less."


def _what_would_settle_it(quoted: Quoted) -> str:
    if quoted.events_to_settle is None:
        return "More patients or a greater effort may settle it."
    return (
        f"If the estimate held, about {quoted.events_to_settle:,} events would settle it; "
        f"there are {quoted.events:,}."
    )
