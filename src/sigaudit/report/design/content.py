"""A study plan in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import number
from sigaudit.report.studies import population_sentence
from sigaudit.report.tables import Row, as_rows
from sigaudit.report.text import cohort_headline, paragraph
from sigaudit.results.design import DesignRecord
from sigaudit.results.population import Assumed

TABLES = ("sizes", "divisions")
FIGURES = ("discoveries", "false_share", "inflation", "overlap", "concordance", "division")

_COLUMNS = {
    "patients": ("Patients", ","),
    "events": ("Events", ",.0f"),
    "discoveries": ("True", ",.1f"),
    "false_discoveries": ("False", ",.1f"),
    "fdr": ("FDR", ".0%"),
    "inflation": ("Inflation", ".2f"),
    "overlap": ("Overlap", ".0%"),
    "apparent_c": ("Apparent C", ".2f"),
    "c": ("True C", ".2f"),
}


def headline(record: DesignRecord) -> str:
    settings, truth = record.settings, record.population
    population = ""
    if isinstance(settings, Assumed):
        population = population_sentence(settings, truth)
        population += f" No signature can beat C = {truth.c_ceiling:.2f}."
    elif record.cohort is not None:
        population = (
            f"Pilot: {cohort_headline(record.cohort)} The population has its "
            f"{counted(truth.factors, 'main component')} and corrected effects, which leave "
            f"{counted(truth.real_genes, 'real gene')} with a log hazard ratio of "
            f"{settings.smallest_effect:g} or more. {truth.censored:.0%} are censored."
        )
    if truth.correlated_genes:
        population += f" Another {truth.correlated_genes:,} genes go with the outcome,"
        population += " and count as neither true nor false."
    return f"{population} Recipe: {settings.recipe}. Each size is simulated {settings.sets} times."


def lines(record: DesignRecord, width: int) -> Iterator[str]:
    yield "\n" + "  ".join(f"{title:>5}" for title, _ in _COLUMNS.values())
    for row in record.sizes:
        yield "  ".join(
            f"{number(getattr(row, name), form):>{max(len(title), 5)}}"
            for name, (title, form) in _COLUMNS.items()
        )
    settings = record.settings
    yield paragraph(
        f"Discoveries are at an FDR of {settings.fdr:g}. Inflation and overlap are of the top "
        f"{settings.top} genes.",
        width,
        "",
    )
    for advice in (record.target, record.division):
        if advice:
            yield "\n" + paragraph(advice.summary, width, "")


def tables(record: DesignRecord) -> dict[str, list[Row]]:
    return {
        "sizes": as_rows(record.sizes),
        "divisions": as_rows(record.division.divisions if record.division else ()),
    }
