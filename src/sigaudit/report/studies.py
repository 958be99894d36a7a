"""Words and tables that the reports of simulated studies share."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import Numbers
from sigaudit.report.text import paragraph


def population_sentence(settings: Numbers, truth: Numbers) -> str:
    effects = ", ".join(f"{effect:g}" for effect in settings["effect"][:6])
    real = settings["real_genes"]
    text = f"{real:,} of {counted(settings['genes'], 'gene')} are real"
    text += f", with log hazard ratios of {effects} per standard deviation." if real else "."
    if settings["correlation"]:
        size, correlation = settings["module_size"], settings["correlation"]
        text += f" Modules of {size} genes have a correlation of {correlation:g}."
    return f"{text} {truth['censored']:.0%} of patients are censored."


def claim_lines(results: Numbers, width: int) -> Iterator[str]:
    for claim in results["claims"]:
        yield "\n" + paragraph(f"{claim['verdict'].upper()}: {claim['claim']}", width, "")
        yield paragraph(claim["test"], width)
        for found in claim["found"]:
            yield paragraph(f"{found['case']}: {found['found']}", width, "    ")


def claims_table(results: Numbers) -> list[Numbers]:
    return [
        {"claim": claim["claim"], "test": claim["test"], "verdict": claim["verdict"], **found}
        for claim in results["claims"]
        for found in claim["found"]
    ]
