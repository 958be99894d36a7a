"""What the optimism paper says, and the words for each test."""

from typing import NamedTuple

from sigaudit.report.studies import CENSORING_CLAIM, listed_values, worded_claim
from sigaudit.results.claim_grounds import CheckedClaim
from sigaudit.results.claims import Claim


class _Words(NamedTuple):
    claim: str
    median: str  # what the median must do
    factor: str = "patients"
    form: str = ".2f"


_ALONG_A_FACTOR = {
    "descent's count": _Words(
        "Cross-validated descent selects 20 to 40 genes.",
        "number selected is in that range",
        form="g",
    ),
    "descent's count rises": _Words(
        "It selects more genes as patients are added.", "number selected rises", form="g"
    ),
    "genes overrated": _Words(
        "The genes' predictive power is overestimated.",
        "training less test ρ² of the genes is above 0",
    ),
    "no clinical optimism": _Words(
        "That of the clinical variables is the same in training and test sets, at any size.",
        "training less test ρ² is within 0.05 of 0",
    ),
    "genes more optimistic": _Words(
        "Genes have more optimism than clinical variables.",
        "difference for the genes, less the clinical one, is above 0",
    ),
    "optimism falls": _Words(
        "The genes' optimism falls as patients are added.",
        "training less test ρ² falls at every step",
    ),
    "clinical underrated": _Words(
        "The clinical variables' predictive power is underestimated.",
        "relative error of training ρ² is below 0",
    ),
    "more so with real genes": _Words(
        "It is underestimated more when there are more real genes to miss.",
        "relative error of training ρ² falls",
        factor="real genes",
    ),
    "training nears truth": _Words(
        "The genes' training ρ² nears the population's as patients are added.",
        "relative error shrinks at every step",
    ),
    "test below truth": _Words(
        "Beyond the smallest study, the genes' test ρ² falls short of the population's.",
        "relative error is below 0",
    ),
    "no true positives": _Words(
        "The smallest studies select no real gene.", "number of true positives is 0", form="g"
    ),
    "training steady": _Words(
        "Training ρ² of all selected genes stays of one order as patients are added ...",
        "values are within a factor of 3",
    ),
    "true part grows": _Words(
        "... while the part due to true positives grows.", "training ρ² of the true positives rises"
    ),
    "test grows": _Words(
        "In test sets, ρ² of all selected genes grows as that of the true positives does.",
        "test ρ² rises, once past the smallest study",
    ),
    "optimism with genes": _Words(
        "Optimism grows with the number of genes searched.",
        "training less test ρ² rises at every step",
        factor="genes",
    ),
    "optimism with real genes": _Words(
        "Optimism grows as real genes get fewer.",
        "training less test ρ² falls at every step",
        factor="real genes",
    ),
}


def optimism_claim(checked: CheckedClaim) -> Claim:
    if checked.name == "censoring":
        return worded_claim(checked, *CENSORING_CLAIM, listed_values(checked, ".0%"))
    if checked.name == "descent more optimistic":
        claim = "Even in the largest study, descent has more optimism than the top genes."
        test = "Its median training less test ρ² is above theirs."
        return worded_claim(checked, claim, test, listed_values(checked))
    words = _ALONG_A_FACTOR[checked.name]
    levels = ", ".join(f"{level:,}" for level in checked.levels) or "no further"
    test = f"At {levels} {words.factor}, the median {words.median}."
    if checked.lacks_covariates:
        return worded_claim(
            checked, words.claim, test, dict.fromkeys(checked.cases, "no covariates")
        )
    return worded_claim(checked, words.claim, test, listed_values(checked, words.form))
