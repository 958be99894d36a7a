"""The study of comparative optimism in words and tables."""

from sigaudit.report.names import Numbers, by_row
from sigaudit.report.studies import claim_lines, claims_table

TABLES = ("claims", "cells", "sets")
FIGURES = (
    *(f"figure{number}_{block}" for number in (1, 2, 3) for block in ("clinical", "genes")),
    *("figure4_train_genes", "figure4_train_true_positives"),
    *("figure4_test_genes", "figure4_test_true_positives", "figure5", "frozen"),
)

lines = claim_lines


def headline(results: Numbers) -> str:
    settings, shown = results["settings"], results["shown"]
    return (
        f"Truntzer, Maucort-Boulch and Roy (2008): {settings['sets']} training sets in each cell, "
        f"each with {settings['test_sets']} test sets. Unless varied, there are {shown['n']:,} "
        f"patients and {shown['p']:,} genes, of which {shown['p1']:,} are real, and "
        f"{results['population']['censored']:.0%} are censored."
    )


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    return {
        "claims": claims_table(results),
        "cells": results["cells"],
        "sets": by_row(results["sets"]),
    }
