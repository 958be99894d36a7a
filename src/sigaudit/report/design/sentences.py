"""The advice that a study plan stores beside its numbers."""

from sigaudit.results.base import nan_if_none
from sigaudit.results.design import BestDivision, DesignAsked, Target

_AIMS = {
    "power": "finds at least {:.0%} of the real genes",
    "discoveries": "finds at least {:g} real genes",
    "top_false": "has at most {:.0%} false genes among its top ones",
    "inflation": "inflates its top estimates at most {:g}-fold",
    "overlap": "shares at least {:.0%} of its top genes with a second study",
    "c": "builds a signature with a true C of at least {:g}",
    "optimism": "has an apparent C at most {:g} above the true one",
}


def worded_target(target: Target, asked: DesignAsked) -> Target:
    aims = " and ".join(_AIMS[name].format(value) for name, value in asked.target.items())
    return target.worded(
        f"Plan for {target.patients:,} patients, or about {target.events:,} events. A study of "
        f"that size {aims} in {target.reached:.0%} of {target.studies} simulations."
    )


def worded_division(best: BestDivision, asked: DesignAsked) -> BestDivision:
    confirmed, assurance = nan_if_none(best.confirmed), asked.assurance
    why = (
        f"That is the largest discovery set that leaves a chance of {assurance:.0%} or more"
        if confirmed >= assurance
        else f"No division has a chance of {assurance:.0%}; this one has the best chance"
    )
    return best.worded(
        f"Of {asked.total:,} patients, use {best.discovery:,} for discovery and "
        f"{best.validation:,} for validation. {why} that the validation is significant: "
        f"{confirmed:.0%}. Expect a true C of {nan_if_none(best.c):.2f}."
    )
