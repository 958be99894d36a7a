"""From the files to one expression row and one clinical row for each patient."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from sigaudit.cohort.provenance import InputFile, Note, left_out
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, counted, mention
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable, MissingColumnError
from sigaudit.readers.expression import Axis, ExpressionTable
from sigaudit.readers.formats import open_source
from sigaudit.readers.id_columns import find_link
from sigaudit.readers.ids import match, one_each
from sigaudit.readers.one_table import divide
from sigaudit.readers.parts import Contents, Part
from sigaudit.readers.samples import filtered, one_tumour_a_patient
from sigaudit.readers.text import TextFile


@dataclass
class Joined:
    matrix: Floats
    genes: list[str]
    ids: list[str]
    clinical: ClinicalTable
    files: dict[str, InputFile | None]


def join_sources(
    expression: object,
    clinical: object,
    options: CohortOptions,
    known_genes: Collection[str],
    log: list[Note],
) -> Joined:
    paths = [
        Path(source).resolve()
        for source in (expression, clinical)
        if isinstance(source, str | Path)
    ]
    alone = clinical is None or (len(paths) == 2 and paths[0] == paths[1])
    second = open_source(expression if alone else clinical, options)
    first = second if alone else open_source(expression, options)
    if not any(part.expression for part in first.parts):
        first.expression_part(options, None)  # Says what is lacking.
    described = second.clinical_part(
        options, required=not alone or bool(options.columns or options.where)
    )
    part = first.expression_part(options, described if alone else None)
    assert part.expression is not None

    notes: list[Note] = []
    if described is None or (described is part and part.is_plain):
        measured = part.expression()
        (axis, table), id_column = divide(measured, options, known_genes, notes), 0
        if options.columns and len(table.names) == 1:
            raise MissingColumnError(
                f"{first.name!r} has expression only. Name a clinical file after it.",
                options.columns[0],
            )
        used, joined = list(map(table.position, options.columns)), ""
    else:
        assert described.clinical is not None
        table = described.clinical()
        used, measured = list(map(table.position, options.columns)), part.expression()
        axis, id_column, _ = find_link(measured, table, used, options, aligned=described is part)
        title = "its clinical data" if described is part else _title(second, described)
        joined = (
            f" and {title} "
            f"({counted(len(table.rows), 'row')}), joined by {table.names[id_column]!r}"
        )
    samples = sum(map(bool, axis.ids))
    layout = f"{counted(samples, 'sample')}, genes in {axis.genes_in}"
    text = f"Read {_title(first, part)} ({layout}){joined}."
    log += [Note("files", text, samples), *notes]
    sources = {"expression": first.file} | ({} if alone else {"clinical": second.file})
    files = {role: s.file if isinstance(s, TextFile) else s for role, s in sources.items()}
    return Joined(*_kept(measured, axis, table, id_column, used, options, log), files)


def _title(contents: Contents, part: Part) -> str:
    return f"{part.name!r} of {contents.name!r}" if len(contents.parts) > 1 else repr(contents.name)


def _kept(
    measured: ExpressionTable,
    axis: Axis,
    table: ClinicalTable,
    id_column: int,
    used: list[int],
    options: CohortOptions,
    log: list[Note],
) -> tuple[Floats, list[str], list[str], ClinicalTable]:
    matched, whole = match(axis.ids, table.column(id_column), log), table
    for rule in options.where:
        met = {id(row) for row in filtered(whole, rule, options).rows}
        table = replace(table, rows=[row for row in table.rows if id(row) in met])
        remaining, before = set(table.column(id_column)), len(matched)
        matched = {place: text for place, text in matched.items() if text in remaining}
        note = left_out(before - len(matched), "sample", f"not known to meet {rule!r}")
        log.append(replace(note, method=f"Only patients with {rule} were included."))
    if not matched:
        raise InputError(
            "No sample is left" + (f" by {mention('where')}." if options.where else ".")
        )
    sample_of = one_each(axis.ids, matched, log)
    ids = [text for text in dict.fromkeys(table.column(id_column)) if text in sample_of]
    ids = one_tumour_a_patient(table.for_ids(id_column, ids, used), ids, options, log)
    matrix, genes = measured.matrix(axis, [sample_of[text] for text in ids], log)
    if axis.genes is None and (options.first_gene or options.last_gene):
        heading = ClinicalTable(measured.file, "", genes, [])
        first = heading.position(options.first_gene) if options.first_gene else 0
        span = slice(first, heading.position(options.last_gene) + 1 if options.last_gene else None)
        matrix, genes = matrix[:, span].copy(), genes[span]
    return matrix, genes, ids, table.for_ids(id_column, ids, used)
