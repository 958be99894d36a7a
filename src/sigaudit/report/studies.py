"""Words and tables that the reports of simulated studies share."""

from collections.abc import Iterator
from typing import TypeAlias

from sigaudit.messages import counted
from sigaudit.report.tables import Row
from sigaudit.report.text import paragraph
from sigaudit.results.optimism import OptimismRecord
from sigaudit.results.population import Assumed, Truth
from sigaudit.results.reanalysis import ReanalysisRecord
from sigaudit.results.selection import SelectionRecord

PublishedStudy: TypeAlias = OptimismRecord | SelectionRecord | ReanalysisRecord


def population_sentence(settings: Assumed, truth: Truth) -> str:
    effects = ", ".join(f"{effect:g}" for effect in settings.effect[:6])
    real = settings.real_genes
    text = f"{real:,} of {counted(settings.genes, 'gene')} are real"
    text += f", with log hazard ratios of {effects} per standard deviation." if real else "."
    if settings.correlation:
        size, correlation = settings.module_size, settings.correlation
        text += f" Modules of {size} genes have a correlation of {correlation:g}."
    return f"{text} {truth.censored:.0%} of patients are censored."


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
