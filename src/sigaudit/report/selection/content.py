"""The study of selection in words and tables."""

from sigaudit.report.studies import claim_lines, claims_table, population_sentence
from sigaudit.report.tables import Row, as_rows
from sigaudit.results.selection import SelectionRecord

TABLES = ("claims", "cells", "histograms")
FIGURES = ("figure2", "figure3", "figure4", "figure5", "correction")

lines = claim_lines


def headline(record: SelectionRecord) -> str:
    settings = record.settings
    return (
        f"Selection and regression to the mean: {settings.sets} identification sets of each "
        f"size, each with {settings.test_sets} validation sets. "
        + population_sentence(settings, record.population)
    )


def tables(record: SelectionRecord) -> dict[str, list[Row]]:
    edges = record.edges
    histograms: list[Row] = [
        {
            "n": cell.n,
            "n_validation": cell.n_validation,
            "genes": name,
            "from": low,
            "to": high,
            "count": count,
        }
        for cell in record.histograms
        for name, counts in cell
        if isinstance(counts, tuple)
        for low, high, count in zip(edges, edges[1:], counts, strict=False)
    ]
    cells = as_rows(record.cells + record.other_levels)
    return {"claims": claims_table(record), "cells": cells, "histograms": histograms}
