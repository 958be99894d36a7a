"""One table that holds the genes and, beside them, any clinical variables."""

import re
from collections.abc import Callable, Collection
from itertools import groupby

import numpy as np

from sigaudit.cohort.provenance import Note
from sigaudit.cohort.values import as_cells, fold_text, parse_number
from sigaudit.messages import InputError, counted, examples
from sigaudit.readers.clinical import ClinicalTable
from sigaudit.readers.expression import Axis, ExpressionTable
from sigaudit.readers.options import CohortOptions
from sigaudit.readers.samples import rule_column
from sigaudit.readers.tables import ID_NAME

# Whole words only, so that OS9, TIMELESS and AGER stay genes.
_CLINICAL = re.compile(
    r"(?<![a-z0-9-])(fu?time|fustat|time|event|status|surv(ival)?|dea(d|th)|censor(ed)?|follow(up)?|"
    r"os|dfs|pfs|rfs|efs|dss|dfi|pfi|dmfs|relapse|recurrence|days?|months?|years?|date|age|sex|"
    r"gender|stage|grade|size|nodes?|score|risk|group|batch|site|split|id|patient|sample|treatment)"
    r"(?![a-z0-9-])",
    re.I,
)


def divide(
    table: ExpressionTable, options: CohortOptions, known_genes: Collection[str], log: list[Note]
) -> tuple[Axis, ClinicalTable]:
    """Where the samples and the genes are, and the rest as a clinical table with the ids first."""
    by_column = _genes_in(table, options, known_genes) == "columns"
    if by_column:
        names, places, id_column = table.names, range(len(table.values)), _id_column(table, options)
        ids = (
            [f"row {row + 1:06d}" for row in places]
            if id_column is None
            else table.labels(id_column)
        )
        apart = {
            k for k, cells in table.text.items() if _is_text(cells, table) or table.is_counter(k)
        }
        apart |= set() if id_column is None else {id_column}
    else:
        ids, names, id_column = table.header_axis().ids, table.row_names(), None
        places = range(len(ids))
        apart = {
            row
            for row, cells in groupby(table.odd, lambda cell: cell[0])
            if 2 * len(list(cells)) > len(ids)
        }

    def cells(line: int) -> list[str]:
        found = (table.cell(*((k, line) if by_column else (line, k))) for k in places)
        return (
            list(map(table.parser.style.plain, found))
            if table.parser.style.decimal == ","
            else list(found)
        )

    named = {*map(fold_text, (*options.columns, *map(rule_column, options.where)))}
    apart |= {k for k, name in enumerate(names) if fold_text(name) in named}
    apart |= {
        k for k, name in enumerate(names) if _CLINICAL.search(name) and name not in known_genes
    }
    genes = _gene_range(table.file, names, apart, cells, options)
    others = [k for k in range(len(names)) if k not in genes and k != id_column]
    if inside := [names[k] for k in genes if fold_text(names[k]) in named]:
        raise InputError(
            f"{examples(inside)} lies among the genes of {table.file!r}. Move it before them."
        )
    if others:
        span = f"from {names[genes[0]]!r} to {names[genes[-1]]!r}"
        text = f"Took the {counted(len(genes), 'column' if by_column else 'row')} {span} as genes"
        rest = examples([names[k] for k in others], 8)
        log.append(
            Note(
                "genes", f"{text}, and not {rest}. Set --first-gene and --last-gene to change that."
            )
        )
    heading = "" if id_column is None else names[id_column]
    headings = [heading or "sample id", *(names[k] or f"column {k + 1}" for k in others)]
    rows = [list(row) for row in zip(ids, *map(cells, others), strict=True) if row[0]]
    axis = Axis(ids, (id_column or 0) if by_column else None, genes=genes)
    return axis, ClinicalTable(table.file, "", headings, rows, own_ids=0)


def _genes_in(table: ExpressionTable, options: CohortOptions, known_genes: Collection[str]) -> str:
    if given := options.genes_in or table.genes_in:
        return given
    sides = {"columns": table.names, "rows": table.row_names()}
    clues = {*map(fold_text, (*options.columns, *known_genes))}
    found = {side: len(clues.intersection(map(fold_text, names))) for side, names in sides.items()}
    if found["rows"] != found["columns"]:
        return max(found, key=lambda side: found[side])
    short, long = sorted(sides, key=lambda side: len(sides[side]))
    for side, names in sides.items():
        if len(names) < 5000 or side == long:
            clinical = sum(bool(_CLINICAL.search(name)) for name in names[1:])
            if clinical >= 2 and (
                2 * clinical < len(names) or len(set(map(_stem, names))) > len(names) / 2
            ):
                return side
    if 4 * sum(_is_text(cells, table) for cells in table.text.values()) > len(table.names) + 8:
        return "columns"
    if len(sides[long]) >= 2 * len(sides[short]):
        return long
    raise InputError(
        f"Nothing shows where {table.file!r} has its genes. Give the clinical file too, or say "
        "with --genes-in rows or --genes-in columns."
    )


def _stem(name: str) -> str:
    """Sample_1 and Sample_2 have the same."""
    return re.sub(r"\d+", "", name)


def _id_column(table: ExpressionTable, options: CohortOptions) -> int | None:
    if options.id:
        return ClinicalTable(table.file, "", table.names, []).position(options.id)
    used = set(map(fold_text, options.columns))
    for column, cells in table.text.items():
        name = table.names[column]
        named = ID_NAME.search(name) and (column < 3 or _CLINICAL.search(name))
        likely = named or not name or (column < 3 and _is_text(cells, table))
        if (
            likely
            and 2 * len(set(cells)) > len(cells)
            and fold_text(name) not in used
            and not table.is_counter(column)
            and all(c.isdigit() or parse_number(c) is None for c in cells)
        ):
            return column
    return None


def _is_text(cells: list[str], table: ExpressionTable) -> bool:
    known = [cell for cell in as_cells(cells[:1000]) if cell is not None]
    return 2 * len(table.parser.parse(known)[1]) > len(known) if known else False


def _gene_range(
    file: str,
    names: list[str],
    apart: set[int],
    cells: Callable[[int], list[str]],
    options: CohortOptions,
) -> range:
    """The longest run of numbers whose names are not clinical ones."""
    runs = [
        list(run)
        for is_apart, run in groupby(range(len(names)), apart.__contains__)
        if not is_apart
    ]
    if not runs:
        raise InputError(
            f"{file!r} has no genes. Name the expression file first, then the clinical one."
        )
    *rest, longest = sorted(runs, key=len)
    genes = range(longest[0], longest[-1] + 1)

    def is_whole(line: int) -> bool:
        numbers = np.array([parse_number(cell) for cell in cells(line)], np.float64)
        return bool(
            (numbers % 1 == 0).sum() == (~np.isnan(numbers)).sum() > 0 and np.nanmax(numbers) > 0
        )

    # Beside measurements with decimals, whole numbers at either end are clinical codes.
    if len(genes) < len(names) - 1 and not any(map(is_whole, genes[len(genes) // 2 :][:3])):
        while is_whole(genes[0]):
            genes = genes[1:]
        while is_whole(genes[-1]):
            genes = genes[:-1]
    if 2 * len(genes) < len(names) - 1 and not options.first_gene and not options.last_gene:
        raise InputError(
            f"{file!r} looks like a clinical table, with no expression. Name the expression file "
            "first. If it does hold genes, say where with --first-gene and --last-gene."
        )
    heading = ClinicalTable(file, "", names, [])
    first = heading.position(options.first_gene) if options.first_gene else genes[0]
    last = heading.position(options.last_gene) if options.last_gene else genes[-1]
    rival = rest and len(rest[-1]) > min(max(len(longest) / 10, 3), 50)
    if first > last or (rival and not options.first_gene and not options.last_gene):
        span = f"{names[longest[0]]!r} to {names[longest[-1]]!r}"
        raise InputError(
            f"It is not clear which part of {file!r} is genes; the longest run of "
            f"numbers is {span}. "
            "Another endpoint among them would be a leak. Say with --first-gene and --last-gene."
        )
    return range(first, last + 1)
