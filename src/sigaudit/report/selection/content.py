"""The study of selection in words and tables."""

from sigaudit.report.names import Numbers
from sigaudit.report.studies import claim_lines, claims_table, population_sentence

TABLES = ("claims", "cells", "histograms")
FIGURES = ("figure2", "figure3", "figure4", "figure5", "correction")

lines = claim_lines


def headline(results: Numbers) -> str:
    settings = results["settings"]
    return (
        f"Selection and regression to the mean: {settings['sets']} identification sets of each "
        f"size, each with {settings['test_sets']} validation sets. "
        + population_sentence(settings, results["population"])
    )


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    edges = results["edges"]
    histograms = [
        {
            "n": found["n"],
            "n_validation": found["n_validation"],
            "genes": name,
            "from": low,
            "to": high,
            "count": count,
        }
        for found in results["histograms"]
        for name, counts in found.items()
        if isinstance(counts, list)
        for low, high, count in zip(edges, edges[1:], counts, strict=False)
    ]
    cells = results["cells"] + results["other_levels"]
    return {"claims": claims_table(results), "cells": cells, "histograms": histograms}
