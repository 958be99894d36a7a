"""One table that holds the genes and, beside them, any clinical variables."""

import re
from collections.abc import Callable, Collection
from itertools import groupby

import numpy as np

from sigaudit.cohort.provenance import Note
from sigaudit.cohort.values import as_cells, parse_number
from sigaudit.messages import InputError, counted, examples, fold_text, mention
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable
from sigaudit.readers.clinical_names import CLINICAL
from sigaudit.readers.expression import Axis, ExpressionTable
from sigaudit.readers.samples import rule_column
from sigaudit.readers.scale import LARGEST_LOG
from sigaudit.readers.tables import ID_NAME

_PATIENT_NUMBER = re.compile(r"(?i:mrn|no\.?|nr|number|case|subject|pid|barcode)|.*[a-z]I[Dd]")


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
        k for k, name in enumerate(names) if CLINICAL.search(name) and name not in known_genes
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
    if by_column and (blank := ids.count("")):
        log.append(Note("patients", f"Passed over {counted(blank, 'row')} with no id."))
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
            clinical = sum(bool(CLINICAL.search(name)) for name in names[side == "columns" :])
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
        f"with {mention('genes_in', 'rows')} or {mention('genes_in', 'columns')}."
    )


def _stem(name: str) -> str:
    """Sample_1 and Sample_2 have the same."""
    return re.sub(r"\d+", "", name)


def _id_column(table: ExpressionTable, options: CohortOptions) -> int | None:
    if options.id:
        return ClinicalTable(table.file, "", table.names, []).position(options.id)
    used = set(map(fold_text, options.columns))
    found = []
    for column, cells in table.text.items():
        name, is_text = table.names[column], _is_text(cells, table)
        if fold_text(name) in used or table.is_counter(column) or len(set(cells)) < len(cells) / 5:
            continue
        if sum(cell[:4].casefold() == "tcga" and len(cell) > 14 for cell in cells) > len(cells) / 2:
            return column  # Barcodes also tell the patient and the tissue.
        named = (ID_NAME.search(name) and (is_text or CLINICAL.search(name))) or not name
        if not (is_text or all(cell.isdigit() or not cell for cell in cells)):
            continue
        if (
            named
            or _PATIENT_NUMBER.fullmatch(name)
            or (column < 3 and is_text and 2 * len(set(cells)) >= len(cells))
        ):
            found.append(column)
    return next(iter(found), None)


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

    def traits(line: int) -> tuple[bool, bool, float]:
        numbers = np.array([parse_number(cell) for cell in cells(line)], np.float64)
        numbers = np.abs(numbers[~np.isnan(numbers)])
        largest = float(numbers.max(initial=0.0))
        return (
            bool(largest and (numbers % 1 == 0).all()),
            largest == 1 and set(numbers) <= {0, 1},
            largest,
        )

    # At either end, whole numbers beside decimals, or a 0/1 beside counts, are clinical codes.
    if len(genes) < len(names) - 1:
        inner = [traits(line) for line in genes[len(genes) // 2 :][:10]]
        whole, binary, largest = (max(values) for values in zip(*inner, strict=True))

        def is_odd(line: int) -> bool:
            own = traits(line)
            return (
                own[0] > whole
                or own[1] > binary
                or (largest <= LARGEST_LOG and own[2] > 2 * LARGEST_LOG)
            )

        while is_odd(genes[0]):
            genes = genes[1:]
        while is_odd(genes[-1]):
            genes = genes[:-1]
    if 2 * len(genes) < len(names) - 1 and not options.first_gene and not options.last_gene:
        raise InputError(
            f"{file!r} looks like a clinical table, with no expression. Name the expression file "
            f"first. If it does hold genes, say where with {mention('first_gene')} and "
            f"{mention('last_gene')}."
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
            f"Another endpoint among them would be a leak. Say with {mention('first_gene')} and "
            f"{mention('last_gene')}."
        )
    return range(first, last + 1)
