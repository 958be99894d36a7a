"""The study of comparative optimism in words and tables."""

from sigaudit.report.studies import claim_lines, claims_table
from sigaudit.report.tables import Row, as_rows, by_row
from sigaudit.results.optimism import OptimismRecord

TABLES = ("claims", "cells", "sets")
FIGURES = (
    *(f"figure{number}_{block}" for number in (1, 2, 3) for block in ("clinical", "genes")),
    *("figure4_train_genes", "figure4_train_true_positives"),
    *("figure4_test_genes", "figure4_test_true_positives", "figure5", "frozen"),
)

lines = claim_lines


def headline(record: OptimismRecord) -> str:
    settings, shown = record.settings, record.shown
    return (
        f"Truntzer, Maucort-Boulch and Roy (2008): {settings.sets} training sets in each cell, "
        f"each with {settings.test_sets} test sets. Unless varied, there are {shown.n:,} "
        f"patients and {shown.p:,} genes, of which {shown.p1:,} are real, and "
        f"{record.population.censored:.0%} are censored."
    )


def tables(record: OptimismRecord) -> dict[str, list[Row]]:
    return {
        "claims": claims_table(record),
        "cells": as_rows(record.cells),
        "sets": by_row(record.sets),
    }
