"""A simulated cohort in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.studies import population_sentence
from sigaudit.report.tables import Row, by_row
from sigaudit.report.text import paragraph
from sigaudit.results.simulate import SimulateRecord

TABLES = ("truth_genes", "truth_patients")
FIGURES = ()
OTHER_FILES = ("expression.csv", "clinical.csv")


def headline(record: SimulateRecord) -> str:
    cohort, truth = record.cohort, record.population
    return (
        f"Simulated {counted(cohort.patients, 'patient')} with "
        f"{counted(cohort.events, 'event')}. "
        f"In their population, {population_sentence(record.settings, truth)} "
        f"The genes' true log hazard has C = {truth.c_genes:.2f} and "
        f"rho2 = {truth.rho2_genes:.2f}."
    )


def lines(record: SimulateRecord, width: int) -> Iterator[str]:
    covariates = ",".join(record.cohort.covariates)
    yield "\n" + paragraph("To audit them, in the output folder:", width, "")
    options = f" --covariates {covariates}" if covariates else ""
    command = "sigaudit audit expression.csv clinical.csv --time time --event event"
    yield f"  {command}{options} --out audit"


def tables(record: SimulateRecord) -> dict[str, list[Row]]:
    return {"truth_genes": by_row(record.genes), "truth_patients": by_row(record.patients)}
