"""A table's genes: which column names them, and which rows belong to the model wanted."""

import re
from dataclasses import replace
from itertools import groupby

from sigaudit.messages import InputError, examples, fold_text
from sigaudit.readers.gene_sets.cells import (
    decimal_style,
    gene_name,
    is_constant_term,
    is_missing,
    plain_text,
)
from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.headings import Kind
from sigaudit.readers.gene_sets.layout import Column, Row, read_columns
from sigaudit.readers.gene_sets.model import GeneSet, unweighted, weighted
from sigaudit.readers.gene_sets.vocabulary import DIRECTIONS, DOWNWARD, PROTECTIVE, Word
from sigaudit.readers.gene_sets.weights import WeightReader

# A column with more distinct values than this share of its rows describes genes, not models.
_MOST_MODELS_PER_ROW = 0.75
_SIDE_BY_SIDE_RUNS = 4  # genes, weights, genes, weights


def from_rows(rows: list[Row], delimiter: str, source: str, choice: Choice) -> GeneSet:
    return from_columns(read_columns(rows, delimiter, source, choice), delimiter, source, choice)


def from_columns(columns: list[Column], delimiter: str, source: str, choice: Choice) -> GeneSet:
    columns = [column for column in columns if any(column.cells) or column.heading.text]
    if len(columns) > 1 and _counts_rows(columns[0]):
        columns = columns[1:]
    _refuse_side_by_side(columns, source)
    names = _gene_column(columns, source)
    others = [column for column in columns if column is not names]
    rows = [k for k, cell in enumerate(names.cells) if _is_about_a_gene(gene_name(cell))]
    notes = ""
    for column in others:
        if _may_name_models(column):
            rows, model = _rows_of_one_model(column, rows, source, choice)
            notes += f" Only the rows of {model!r} are used." if model else ""
    others = [column for column in others if not _may_name_models(column)]
    others = [replace(column, cells=[column.cells[k] for k in rows]) for column in others]
    genes = [gene_name(names.cells[k]) for k in rows]

    if choice.find([names.heading.text]) is not None or all(map(_only_describes, others)):
        read_as = f"The genes of {source} are used as a list, without weights.{notes}"
        return unweighted(filter(None, genes), read_as)
    style = decimal_style((cell for column in others for cell in column.cells), delimiter, source)
    reader = WeightReader(genes, names.heading.text, others, style, source)
    pairs, read_as = reader.read(choice)
    _refuse_signs_apart(pairs, others, source)
    return weighted(pairs, read_as + notes)


def _is_about_a_gene(name: str) -> bool:
    """Not the model's intercept, nor a spreadsheet's sum."""
    return not is_constant_term(name) and fold_text(name) not in ("total", "sum")


def _counts_rows(column: Column) -> bool:
    numbers = [cell.removesuffix(".") for cell in column.cells]
    counts = any(numbers == [str(k + first) for k in range(len(numbers))] for first in (0, 1))
    return counts and column.heading.kind not in (Kind.WEIGHT, Kind.MODEL, Kind.STATISTIC)


def _only_describes(column: Column) -> bool:
    return column.heading.kind in (Kind.GENE, Kind.ANNOTATION) and not column.is_numeric


def _refuse_side_by_side(columns: list[Column], source: str) -> None:
    """The weights on the right must not go to the genes on the left."""
    holds_genes = []
    for column in columns:
        heading = column.heading
        if column.is_numeric and heading.kind not in (Kind.GENE, Kind.STATISTIC, Kind.ANNOTATION):
            holds_genes.append(False)
        elif _may_name_genes(column):
            holds_genes.append(True)
    runs = len(list(groupby(holds_genes)))
    gene_headings = [fold_text(c.heading.text) for c in columns if c.heading.kind is Kind.GENE]
    if runs >= _SIDE_BY_SIDE_RUNS or len(set(gene_headings)) < len(gene_headings):
        raise InputError(
            f"{source} seems to hold tables side by side. Keep one column of genes, with one "
            "column of their weights."
        )


def _may_name_genes(column: Column) -> bool:
    if column.heading.kind is Kind.UNNAMED:
        return any(cell[:1].isalpha() for cell in column.cells)
    return not {Word.GENE, Word.SYMBOL, Word.IDENTIFIER}.isdisjoint(column.heading.words)


def _gene_column(columns: list[Column], source: str) -> Column:
    def unfitness(column: Column) -> tuple[bool, bool, bool, bool, int]:
        filled = [cell for cell in column.cells if cell]
        is_named = column.heading.kind is Kind.GENE
        is_prose = 2 * sum(" " in cell for cell in filled) > len(filled)
        repeats = len(set(filled)) < len(filled) and not is_named
        return is_prose, repeats, not is_named, column.is_numeric, column.heading.gene_rank

    def is_possible(column: Column) -> bool:
        heading = column.heading
        # Entrez ids are whole numbers.
        if not any(column.cells) or (column.is_numeric and not column.is_whole_numbers):
            return False
        is_signature_genes = heading.kind is Kind.MODEL and Word.GENE in heading.words
        return is_signature_genes or heading.kind in (Kind.GENE, Kind.UNNAMED, Kind.UNKNOWN)

    possible = list(filter(is_possible, columns))
    if not possible:
        raise InputError(
            f"No column of {source} names the genes. Head one column 'gene', and another "
            "'coefficient' or 'hazard ratio'."
        )
    return min(possible, key=unfitness)


def _may_name_models(column: Column) -> bool:
    kind = column.heading.kind
    values = [cell for cell in column.cells if not is_missing(cell) and re.search(r"\w", cell)]
    if not values or (column.is_numeric and not column.is_whole_numbers):
        return False
    if all(_is_direction(value) for value in values):
        return False
    if kind is Kind.MODEL:
        return True
    if kind not in (Kind.UNKNOWN, Kind.UNNAMED, Kind.GENE):
        return False
    if column.is_numeric and kind is not Kind.UNKNOWN:
        return False  # ids, or row numbers
    return 1 < len(set(values)) <= _MOST_MODELS_PER_ROW * len(column.cells)


def _is_direction(cell: str) -> bool:
    return not DIRECTIONS.isdisjoint(re.findall(r"[a-z]+", cell.casefold())[:1])


def _rows_of_one_model(
    column: Column, rows: list[int], source: str, choice: Choice
) -> tuple[list[int], str | None]:
    # A merged cell names its model in the first row only.
    labels = list(column.cells)
    for row in range(1, len(labels)):
        labels[row] = labels[row] or labels[row - 1]
    models = list(dict.fromkeys(labels[k] for k in rows))
    if not models:
        return rows, None
    place = choice.one_of(
        models,
        f"The column {column.heading.text!r} of {source} seems to name several models",
        "If all the rows are one signature, delete that column.",
    )
    chosen = models[place]
    return [k for k in rows if labels[k] == chosen], chosen if len(models) > 1 else None


def _refuse_signs_apart(pairs: list[tuple[str, float]], others: list[Column], source: str) -> None:
    """Some tables give the size of each weight in one column, and its direction in another."""
    if any(weight < 0 for _, weight in pairs):
        return
    for column in others:
        negative = PROTECTIVE | DOWNWARD if column.heading.kind is Kind.DIRECTION else PROTECTIVE
        starts = {fold_text(plain_text(cell)).partition(" ")[0] for cell in column.cells}
        if starts & negative:
            raise InputError(
                f"In {source}, no weight is negative, but the column {column.heading.text!r} says "
                f"{examples(sorted(starts & negative))}. Give each weight its sign, or delete that "
                "column if the weights are right as they are."
            )
