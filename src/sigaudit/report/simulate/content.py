"""A simulated cohort in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import Numbers, by_row
from sigaudit.report.studies import population_sentence
from sigaudit.report.text import paragraph

TABLES = ("truth_genes", "truth_patients")
FIGURES = ()
OTHER_FILES = ("expression.csv", "clinical.csv")


def headline(results: Numbers) -> str:
    cohort, truth = results["cohort"], results["population"]
    return (
        f"Simulated {counted(cohort['patients'], 'patient')} with "
        f"{counted(cohort['events'], 'event')}. "
        f"In their population, {population_sentence(results['settings'], truth)} "
        f"The genes' true log hazard has C = {truth['c_genes']:.2f} and "
        f"rho2 = {truth['rho2_genes']:.2f}."
    )


def lines(results: Numbers, width: int) -> Iterator[str]:
    covariates = ",".join(results["cohort"]["covariates"])
    yield "\n" + paragraph("To audit them, in the output folder:", width, "")
    options = f" --covariates {covariates}" if covariates else ""
    command = "sigaudit audit expression.csv clinical.csv --time time --event event"
    yield f"  {command}{options} --out audit"


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    return {f"truth_{name}": by_row(results[name]) for name in ("genes", "patients")}
