"""Where each table keeps its ids. That also settles which way round the expression table is."""

from typing import NamedTuple

from sigaudit.messages import InputError, examples, mention
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable
from sigaudit.readers.expression import Axis, ExpressionTable
from sigaudit.readers.ids import IdIndex, Samples, id_key
from sigaudit.readers.tables import is_row_counter


class Link(NamedTuple):
    axis: Axis
    id_column: int
    shared: int


def find_link(
    expression: ExpressionTable,
    clinical: ClinicalTable,
    used: list[int],
    options: CohortOptions,
    *,
    aligned: bool,
) -> Link:
    """The pair of places that shares the most ids. `used` columns have another role.

    Row numbers are no ids, unless both tables are `aligned` as parts of one object.
    """
    named = options.id
    columns = [clinical.position(named)] if named else _id_like(clinical, used)
    axes = [
        axis
        for axis in expression.axes(options.genes_in)
        if named or aligned or not axis.is_counter
    ]
    # Where some axis plainly has the ids, 20,000 gene names are not worth respelling.
    known = {text for column in columns for text in clinical.column(column)}
    exact = [known.intersection(axis.ids) for axis in axes]
    plain = [len(found) > 0.9 * len(axis.ids) for axis, found in zip(axes, exact, strict=True)]
    keyed = [
        Samples(list(found) if any(plain) and len(axis.ids) > 5000 and not own else axis.ids)
        for axis, found, own in zip(axes, exact, plain, strict=True)
    ]
    links = []
    for column in columns:
        index = IdIndex(clinical.column(column))
        for axis, samples in zip(axes, keyed, strict=True):
            shared = index.shared(samples)
            links.append(Link(axis, column, len(shared)))
    # What is left of row numbers after filtering looks like ids, but never beats real ones.
    real = [
        link for link in links if link.shared > 1 and not _is_numbering(clinical, link.id_column)
    ]
    most = max((link.shared for link in links), default=0)
    links = real if any(2 * link.shared >= most for link in real) and not aligned else links
    best = max(
        links, key=lambda link: (link.shared, link.id_column == clinical.own_ids), default=None
    )
    if best is None or best.shared < min(
        2, len(clinical.rows), *(sum(map(bool, axis.ids)) or 2 for axis in axes)
    ):
        ids = clinical.column(columns[0] if columns else 0)
        raise InputError(
            f"The two files share no patient ids. {clinical.file!r} has {examples(ids[:3])}; "
            f"{expression.file!r} has {examples(expression.names[1:4])} in its header and "
            f"{examples(expression.labels(0)[:3])} in its first column. Rows are never matched by "
            f"position. If the ids are in another clinical column, name it with {mention('id')}."
        )
    for rival in links if best.shared > 1 else ():
        _refuse_rival(best, rival, expression, clinical)
    header_id = expression.names[best.axis.column] if best.axis.column is not None else ""
    if header_id and header_id in clinical.column(best.id_column):
        raise InputError(f"{expression.file!r} has no header: it starts with {header_id!r}.")
    return best


def _is_numbering(clinical: ClinicalTable, place: int) -> bool:
    unnamed = clinical.names[place] in (f"column {place + 1}", "X", "index", "Unnamed: 0")
    return unnamed and all(cell.isdigit() for cell in clinical.column(place))


def _refuse_rival(
    best: Link, rival: Link, expression: ExpressionTable, clinical: ClinicalTable
) -> None:
    if rival.axis.genes_in != best.axis.genes_in and 2 * rival.shared > best.shared:
        if rival.id_column == best.id_column or rival.shared == best.shared:
            raise InputError(
                f"Both the rows and the columns of {expression.file!r} match the clinical ids. Say "
                f"where the genes are with {mention('genes_in', 'rows')} or "
                f"{mention('genes_in', 'columns')}.",
                choices=("rows", "columns"),
            )
    elif (
        rival.axis is best.axis
        and rival.shared == best.shared
        and best.id_column != clinical.own_ids
    ):
        own, other = (map(id_key, clinical.column(link.id_column)) for link in (best, rival))
        if list(own) != list(other) and not best.axis.ids[-1].casefold().startswith("tcga"):
            names = [clinical.names[link.id_column] for link in (best, rival)]
            raise InputError(
                f"Either of {examples(names)} could hold the patient ids. Choose with "
                f"{mention('id')}.",
                choices=names,
            )


def _id_like(clinical: ClinicalTable, used: list[int]) -> list[int]:
    """Columns in which most values occur once. Row numbers would be a join by position."""
    columns = []
    for place, name in enumerate(clinical.names):
        cells = clinical.column(place)
        counter = is_row_counter("" if name == f"column {place + 1}" else name, cells)
        distinct = 2 * len(set(cells)) >= len(cells)
        if place == clinical.own_ids or (
            place not in used and not counter and (distinct or place == 0)
        ):
            columns.append(place)
    return columns
