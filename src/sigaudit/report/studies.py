"""Words and tables that the reports of simulated studies share."""

import math
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from sigaudit.messages import counted
from sigaudit.report.names import number
from sigaudit.report.tables import Row
from sigaudit.report.text import paragraph
from sigaudit.results.claim_grounds import CheckedClaim
from sigaudit.results.claims import CaseFinding, Claim
from sigaudit.results.optimism import OptimismRecord
from sigaudit.results.population import Assumed, Truth
from sigaudit.results.reanalysis import ReanalysisRecord
from sigaudit.results.selection import SelectionRecord

PublishedStudy: TypeAlias = OptimismRecord | SelectionRecord | ReanalysisRecord

CENSORING_CLAIM = (
    "A Weibull of shape 5 and scale 2, with censoring uniform up to 8, censors about 40%.",
    "The censored share is within 5 points of that.",
)


def population_sentence(settings: Assumed, truth: Truth) -> str:
    effects = ", ".join(f"{effect:g}" for effect in settings.effect[:6])
    real = settings.real_genes
    text = f"{real:,} of {counted(settings.genes, 'gene')} are real"
    text += f", with log hazard ratios of {effects} per standard deviation." if real else "."
    if settings.correlation:
        size, correlation = settings.module_size, settings.correlation
        text += f" Modules of {size} genes have a correlation of {correlation:g}."
    return f"{text} {truth.censored:.0%} of patients are censored."


def worded_claim(
    checked: CheckedClaim, claim: str, test: str, findings: Mapping[str, str]
) -> Claim:
    """`findings` says, for each case, what was found in it."""
    cases = tuple(
        CaseFinding(case=case, found=findings[case], agrees=evidence.agrees)
        for case, evidence in checked.cases.items()
    )
    return Claim(claim=claim, test=test, verdict=checked.verdict, found=cases)


def listed_values(checked: CheckedClaim, form: str = ".2f") -> dict[str, str]:
    """Each case's values as text."""
    return {
        case: ", ".join(number(None if math.isnan(v) else v, form) for v in evidence.values)
        for case, evidence in checked.cases.items()
    }


def claim_lines(record: PublishedStudy, width: int) -> Iterator[str]:
    for claim in record.claims:
        yield "\n" + paragraph(f"{claim.verdict.upper()}: {claim.claim}", width, "")
        yield paragraph(claim.test, width)
        for case in claim.found:
            yield paragraph(f"{case.case}: {case.found}", width, "    ")


def claims_table(record: PublishedStudy) -> list[Row]:
    return [
        {"claim": claim.claim, "test": claim.test, "verdict": claim.verdict, **case.to_dict()}
        for claim in record.claims
        for case in claim.found
    ]
