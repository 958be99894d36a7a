"""Which rows of an expression table are genes, and which of them to search."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from sigaudit.cohort.provenance import Note
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, counted, examples
from sigaudit.readers.text import TextFile

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{2,4}}", re.I
)
# What HTSeq and STAR append to their counts, and a spreadsheet's sum.
_SUMMARY = re.compile(r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|Total|TOTAL|total")


def real_genes(
    matrix: Floats, genes: list[str], log: list[Note], expected: Collection[str] = ()
) -> tuple[Floats, list[str]]:
    """Without what has no values (unless it is expected), no name, or is a summary of the rest."""
    empty = np.isnan(np.fmax.reduce(matrix, axis=0, initial=np.nan))
    empty[[column for column in np.flatnonzero(empty) if genes[column] in expected]] = False
    named = np.array([bool(gene) for gene in genes], np.bool_)
    summary = np.array([bool(_SUMMARY.fullmatch(gene)) for gene in genes], np.bool_)
    for dropped, noun, why in (
        (empty & named, "gene", "with no values"),
        (~empty & ~named, "gene", "with no name"),
        (~empty & summary, "line", "of totals"),
    ):
        if dropped.any():
            log.append(Note("genes", f"Left out {counted(int(dropped.sum()), noun)} {why}."))
    kept = np.flatnonzero(~empty & named & ~summary)
    if len(kept) == 0:
        raise InputError("The expression file has no gene with values for these patients.")
    if len(kept) == len(genes):
        return matrix, genes
    return matrix.take(kept, axis=1), [genes[column] for column in kept]


def merge_duplicates(matrix: Floats, genes: list[str], log: list[Note]) -> tuple[Floats, list[str]]:
    """Rows of one name become each patient's mean, which needs no outcome and no other patient."""
    columns: dict[str, list[int]] = defaultdict(list)
    dates: Counter[str] = Counter()
    for column, gene in enumerate(genes):
        if (gene[0].isdigit() or gene[3:4] == "-") and _DATE.fullmatch(
            gene
        ):  # MARC1 and MARCH1 both become 1-Mar.
            dates[gene] += 1
            gene = gene if dates[gene] == 1 else f"{gene} ({dates[gene]})"
        columns[gene].append(column)
    if dates:
        text = "A spreadsheet seems to have turned some gene names into dates. They are kept apart"
        log.append(Note("genes", f"{text}, as written: {examples(dates)}."))
    repeated = [gene for gene, own in columns.items() if len(own) > 1]
    if not repeated:
        return matrix, list(columns)
    for gene in repeated:
        block = matrix[:, columns[gene]]
        with np.errstate(invalid="ignore"):
            matrix[:, columns[gene][0]] = np.nansum(block, axis=1) / (~np.isnan(block)).sum(axis=1)
    text = f"Averaged the rows of {counted(len(repeated), 'repeated gene name')}"
    method = f"Repeated measurements of {counted(len(repeated), 'gene')} were averaged."
    log.append(Note("genes", f"{text}: {examples(repeated, 3)}.", method=method))
    return matrix.take([own[0] for own in columns.values()], axis=1), list(columns)


def read_gene_list(text: TextFile) -> list[str]:
    """Names on separate lines, or between commas, semicolons or tabs."""
    with text.open() as stream:
        names = [name.strip().strip('"') for line in stream for name in re.split(r"[,;\t]", line)]
    listed = [name for name in names if name and not name.startswith("#")]
    if not listed:
        raise InputError(f"{text.name!r} lists no genes.")
    return listed


def candidates(genes: Sequence[str], listed: Sequence[str], log: list[Note]) -> list[str]:
    """The listed genes that were measured, in the matrix's order. Exact spellings come first."""
    exact = set(listed) & set(genes)
    loose = {name.casefold() for name in listed if name not in exact}
    kept = [gene for gene in genes if gene in exact or gene.casefold() in loose]
    if not kept:
        raise InputError(
            f"None of the listed genes ({examples(listed, 3)}) is in the expression file, which "
            f"has {examples(genes, 3)}."
        )
    found = {gene.casefold() for gene in kept}
    absent = [name for name in dict.fromkeys(listed) if name.casefold() not in found]
    text = f"Searched only the {counted(len(kept), 'listed gene')}, of {len(genes):,}."
    method = (
        f"The analysis was limited to a list of candidate genes: {len(kept):,} of the "
        f"{len(genes):,} measured."
    )
    if absent:
        text += f" Not measured: {examples(absent)}."
        method += f" The list had {len(absent):,} more, not measured ({examples(absent, 20)})."
    log.append(Note("genes", text, method=method))
    return kept
