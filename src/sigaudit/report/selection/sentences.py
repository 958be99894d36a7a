"""What the selection paper says, and the words for each test."""

from sigaudit.report.studies import CENSORING_CLAIM, listed_values, worded_claim
from sigaudit.results.base import nan_if_none
from sigaudit.results.claim_grounds import CheckedClaim
from sigaudit.results.claims import Claim
from sigaudit.results.selection import SelectionPopulation

# Each claim, and what must be so over the sizes.
_ALONG_THE_SIZES = {
    "estimates centre": (
        "The real genes' estimates centre on the simulated coefficient, {coef:.2f}.",
        "their mean is within a tenth of it (the marginal one is {marginal:.2f})",
    ),
    "null estimates narrow": (
        "The null genes' estimates narrow as patients are added.",
        "their standard deviation falls",
    ),
    "inflation falls": (
        "True positives are overestimated, less so as patients are added.",
        "their mean estimate less the marginal coefficient falls",
    ),
    "false positives look strong": (
        "In the two smallest studies, false positives look stronger than the real effect.",
        "the first two mean absolute estimates pass {coef:.2f}",
    ),
    "smallest mostly false": (
        "In the smallest study most selected genes are false.",
        "the first share that is not real is above a half",
    ),
    "power grows": ("Power grows as patients are added.", "the share of real genes found rises"),
    "largest almost true": (
        "In the largest study the list is almost wholly true.",
        "the last share that is not real is below a tenth",
    ),
    "drop shrinks": (
        "Estimates fall on validation, less so as patients are added.",
        "the mean fall, in the direction first seen, shrinks",
    ),
    "validation reaches": (
        "In the largest study the validation estimates reach {coef:.2f}.",
        "the last mean is within a tenth of it",
    ),
    "FDR leaves inflation": (
        "Controlling the FDR does not remove the overestimation.",
        "the mean fall on validation is above 0",
    ),
    "FDR list grows": (
        "Under FDR control small studies select few genes, and larger ones more.",
        "the mean number selected rises",
    ),
}
_OF_SHARES = {
    "censoring": CENSORING_CLAIM,
    "discovery must be large": (
        "A large validation does not repair a small discovery; a large discovery is confirmed by "
        "a small validation.",
        "Small then large keeps under half of the mean estimate; large then small, over half.",
    ),
}


def selection_claim(checked: CheckedClaim, population: SelectionPopulation) -> Claim:
    if checked.name in _OF_SHARES:
        return worded_claim(checked, *_OF_SHARES[checked.name], listed_values(checked, ".0%"))
    claim, condition = (
        text.format(
            coef=nan_if_none(population.coef), marginal=nan_if_none(population.marginal_coef)
        )
        for text in _ALONG_THE_SIZES[checked.name]
    )
    sizes = ", ".join(f"{patients:,}" for patients in checked.levels)
    return worded_claim(
        checked, claim, f"At {sizes} patients, {condition}.", listed_values(checked)
    )
