"""A signature that is already in memory. Names and column labels count as headings."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import pandas as pd

from sigaudit.messages import InputError
from sigaudit.readers.frames import cell_text, column_text, labelled
from sigaudit.readers.gene_sets.cells import gene_name, is_number
from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.headings import Kind, read_heading
from sigaudit.readers.gene_sets.layout import Column
from sigaudit.readers.gene_sets.model import GeneSet, unweighted
from sigaudit.readers.gene_sets.tables import from_columns, from_rows


def from_object(given: object, choice: Choice) -> GeneSet:
    if isinstance(given, pd.DataFrame):
        return _from_frame(given, choice)
    if isinstance(given, pd.Series):
        return _from_series(given, choice)
    if isinstance(given, Mapping):
        return _from_pairs(given.keys(), given.values(), "coefficient", "the mapping", choice)
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise InputError(
            f"{given!r} is no signature, file, list of genes or mapping to coefficients."
        )
    return _from_names(given)


def _from_names(names: Iterable[object]) -> GeneSet:
    genes = []
    for name in names:
        # Entrez ids are whole numbers.
        if isinstance(name, bool) or not isinstance(name, str | Integral):
            raise InputError(
                f"The list of genes holds {name!r}, which is no gene's name. For weights, give a "
                "mapping from gene to coefficient."
            )
        genes.append(gene_name(str(name)))
    return unweighted(filter(None, genes))


def _from_pairs(
    genes: Iterable[object], numbers: Iterable[object], heading: str, source: str, choice: Choice
) -> GeneSet:
    columns = [
        Column(read_heading("gene"), list(map(cell_text, genes))),
        Column(read_heading(heading), list(map(cell_text, numbers))),
    ]
    return from_columns(columns, "", source, choice)


def _from_series(series: "pd.Series[Any]", choice: Choice) -> GeneSet:
    heading = _label(series.name)
    kind = read_heading(heading).kind
    cells = column_text(series)
    has_numbers = any(map(is_number, cells))
    has_names = not pd.api.types.is_numeric_dtype(series.index)
    is_entrez = not has_names and kind is not Kind.WEIGHT and all(map(str.isdigit, cells))
    if kind is Kind.GENE or is_entrez or not (has_numbers or has_names):
        return _from_names(cells)
    if isinstance(series.index, pd.RangeIndex):
        raise InputError("The Series holds numbers, but its index names no genes.")
    # With no name at all it is a mapping, whose values the caller gives as coefficients.
    heading = "coefficient" if series.name is None else heading
    return _from_pairs(series.index, cells, heading, "the Series", choice)


def _from_frame(frame: pd.DataFrame, choice: Choice) -> GeneSet:
    has_gene_column = any(
        read_heading(_label(label)).kind is Kind.GENE or not all(map(is_number, column_text(cells)))
        for label, cells in frame.items()
    )
    # Sorting or filtering leaves row numbers that are no longer a range.
    if has_gene_column and frame.index.name is None and pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(drop=True)
    frame = labelled(frame.set_axis([_label(label) for label in frame.columns], axis=1))
    header = [str(label) for label in frame.columns]
    body = [list(map(cell_text, row)) for row in frame.itertuples(index=False)]
    source = "the DataFrame"
    if len(body) == 1 or any(read_heading(row[0]).kind is Kind.WEIGHT for row in body if row):
        return from_rows([header, *body], "", source, choice)  # The genes may run across.
    columns = [
        Column(read_heading(heading), [row[place] for row in body])
        for place, heading in enumerate(header)
    ]
    return from_columns(columns, "", source, choice)


def _label(label: object) -> str:
    """A label that is a number, as pandas gives by default, says nothing."""
    if isinstance(label, tuple):
        return " ".join(filter(None, map(_label, label)))
    return label.strip() if isinstance(label, str) else ""
