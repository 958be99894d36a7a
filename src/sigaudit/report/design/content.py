"""A study plan in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import Numbers, number
from sigaudit.report.studies import population_sentence
from sigaudit.report.text import cohort_headline, paragraph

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


def headline(results: Numbers) -> str:
    settings, truth = results["settings"], results["population"]
    if results["cohort"] is None:
        population = population_sentence(settings, truth)
        population += f" No signature can beat C = {truth['c_ceiling']:.2f}."
    else:
        population = (
            f"Pilot: {cohort_headline(results)} The population has its "
            f"{counted(truth['factors'], 'main component')} and corrected effects, which leave "
            f"{counted(truth['real_genes'], 'real gene')} with a log hazard ratio of "
            f"{settings['smallest_effect']:g} or more. {truth['censored']:.0%} are censored."
        )
    if truth["correlated_genes"]:
        population += f" Another {truth['correlated_genes']:,} genes go with the outcome,"
        population += " and count as neither true nor false."
    return (
        f"{population} Recipe: "
        f"{settings['recipe']}. Each size is simulated {settings['sets']} times."
    )


def lines(results: Numbers, width: int) -> Iterator[str]:
    yield "\n" + "  ".join(f"{title:>5}" for title, _ in _COLUMNS.values())
    for row in results["sizes"]:
        yield "  ".join(
            f"{number(row[name], form):>{max(len(title), 5)}}"
            for name, (title, form) in _COLUMNS.items()
        )
    settings = results["settings"]
    yield paragraph(
        f"Discoveries are at an FDR of {settings['fdr']:g}. Inflation and overlap are of the top "
        f"{settings['top']} genes.",
        width,
        "",
    )
    for name in ("target", "division"):
        if results[name]:
            yield "\n" + paragraph(results[name]["summary"], width, "")


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    return {
        "sizes": results["sizes"],
        "divisions": (results["division"] or {}).get("divisions", []),
    }
