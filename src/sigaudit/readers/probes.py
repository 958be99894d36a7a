"""A table from probes, or other ids, to gene symbols."""

import re

import numpy as np

from sigaudit.cohort.provenance import Note
from sigaudit.cohort.values import as_cells
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, counted, examples, fold_text
from sigaudit.readers.clinical import ClinicalTable

SYMBOL_NAMES = (
    *("gene symbol", "gene_symbol", "gene.symbol", "genesymbol", "symbol", "hgnc_symbol"),
    *("hugo_symbol", "gene", "gene_name", "gene name", "external_gene_name"),
)
_SEVERAL = re.compile(r"\s*(?:///|[,;|])\s*")


def name_genes(
    matrix: Floats, probes: list[str], table: ClinicalTable, log: list[Note]
) -> tuple[Floats, list[str]]:
    """Only the probes of exactly one gene are kept, under its symbol."""
    headings = list(map(fold_text, table.names))
    measured = set(probes)
    column = max(range(len(headings)), key=lambda k: len(measured.intersection(table.column(k))))
    named = [headings.index(name) for name in SYMBOL_NAMES if name in headings]
    others = [k for k in (named or range(len(headings))) if k != column]
    if not others or (not named and len(others) > 1):
        raise InputError(
            f"{table.file!r} needs a column named Gene Symbol. It has {examples(table.names, 12)}."
        )
    # A table of two columns may have no header.
    ids, cells = (
        [*table.names[k : k + 1] * (not named), *table.column(k)] for k in (column, others[0])
    )
    symbols: dict[str, set[str]] = {}
    for probe, cell in zip(ids, as_cells(cells), strict=True):
        symbols.setdefault(probe, set()).update(filter(None, _SEVERAL.split(cell or "")))
    kept = [k for k, probe in enumerate(probes) if len(symbols.get(probe, ())) == 1]
    if not kept:
        raise InputError(
            f"{table.file!r} names no gene for {examples(probes, 3)}. It has "
            f"{examples(table.column(0)[:3])}."
        )
    text = f"Named {counted(len(kept), 'probe')} from {table.file!r}, and left out"
    text += f" {len(probes) - len(kept):,} that match no gene or several."
    method = f"Of {counted(len(probes), 'probe')}, the {len(kept):,} that match one gene were used."
    log.append(Note("genes", text, method=method))
    return matrix.take(np.array(kept), axis=1), [min(symbols[probes[k]]) for k in kept]
