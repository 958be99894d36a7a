"""An expression file and a clinical file, joined into a cohort."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.leaks import refuse_leaks
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Expression, Patients
from sigaudit.cohort.provenance import Note, Preparation, Source
from sigaudit.cohort.split import flag_test_patients
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.messages import InputError, counted, examples
from sigaudit.readers.clinical import PatientColumns, read_clinical
from sigaudit.readers.delimited import open_table, open_text
from sigaudit.readers.expression import read_expression
from sigaudit.readers.genes import candidates, merge_duplicates, read_gene_list, real_genes
from sigaudit.readers.id_columns import find_link
from sigaudit.readers.ids import join
from sigaudit.readers.options import CohortOptions
from sigaudit.readers.scale import choose_fill, put_on_log_scale
from sigaudit.storage import validated


def read_cohort(
    expression: str | Path,
    clinical: str | Path,
    *,
    time: str,
    event: str,
    covariates: Sequence[str] | None = None,
    split: str | None = None,
    genes: str | Path | None = None,
    **options: Any,
) -> Cohort:
    """Read two CSV or TSV files, which may be gzipped, and join them by id.

    `time`, `event`, `covariates` and `split` name clinical columns. `genes` is a file that lists
    the genes to search. The other options (docs/inputs.md) settle what a file leaves ambiguous.
    `cohort.log` says what was read, recoded and left out.
    """
    given = {"time": time, "event": event, "covariates": covariates, "split": split, **options}
    settings = validated(CohortOptions, given, "Bad cohort option")
    if not all(isinstance(path, str | PathLike) for path in (expression, clinical, genes or "")):
        raise InputError(
            "read_cohort() takes files. For data in memory, use Cohort and with_genes."
        )
    clinical_file = open_table(Path(clinical))
    table = read_clinical(clinical_file, settings)
    names = (time, event, *settings.covariates, *([split] if split else ()))
    used = [table.position(name) for name in names]
    gene_list = None if genes is None else open_text(Path(genes))
    expression_file = open_table(Path(expression))
    measured = read_expression(expression_file, settings)

    link = find_link(measured, table, used)
    text = (
        f"Read {measured.file!r} (genes in {link.axis.genes_in}) and {table.file!r} "
        f"({counted(len(table.rows), 'row')}), joined by {table.names[link.id_column]!r}."
    )
    log = [Note("files", text)]
    sample_of = join(link.axis.ids, table.column(link.id_column), log)
    ids = list(sample_of)
    columns = PatientColumns(table.for_ids(link.id_column, ids, used), ids, settings)
    times, events, usable = columns.outcome(log)
    variables = columns.covariates(log)

    matrix, gene_names = measured.matrix(link.axis, list(sample_of.values()), log)
    rows = np.flatnonzero(usable & _has_expression(matrix, ids, log))
    matrix = matrix if len(rows) == len(ids) else matrix[rows]
    matrix, gene_names = real_genes(matrix, gene_names, log)
    kept_ids = tuple(ids[row] for row in rows)
    outcome = Outcome.checked(times[rows], events[rows])
    outcome.require_events()
    # A copy of the time would no longer look like one after a logarithm.
    refuse_leaks(Patients(Expression(matrix.view(), kept_ids, tuple(gene_names))), outcome)

    sides = _sides(columns, rows, log)
    training = slice(None) if sides is None else sides == "train"
    transform = put_on_log_scale(matrix, training, settings.transform, log)
    matrix, gene_names = merge_duplicates(matrix, gene_names, log)
    fill = choose_fill(matrix, training, settings.fill, log)
    preparation = Preparation(transform, fill, time_unit=columns.time_unit())
    cohort = Cohort(
        Expression(matrix, kept_ids, tuple(gene_names), preparation),
        outcome.time,
        outcome.event,
        [variable.take(rows) for variable in variables],
        split=sides,
    )
    files = {"expression": expression_file.text.file, "clinical": clinical_file.text.file}
    if gene_list is not None:
        cohort = cohort.with_genes(candidates(gene_names, read_gene_list(gene_list), log))
        files["genes"] = gene_list.file
    source = Source(files, settings.model_dump(mode="json", exclude_defaults=True))
    return cohort.with_provenance(log, source).complete_cases()


def _has_expression(matrix: Floats, ids: list[str], log: list[Note]) -> Flags:
    blank = np.asarray(np.isnan(matrix).all(axis=1))
    if blank.any():
        text = f"Left out {counted(int(blank.sum()), 'patient')} with no expression values"
        log.append(Note("patients", f"{text}: {examples(np.array(ids)[blank], 3)}."))
    return ~blank


def _sides(columns: PatientColumns, rows: Ints, log: list[Note]) -> NDArray[np.str_] | None:
    split = columns.options.split
    if not split:
        return None
    cells = np.array(columns.cells(split), object)[rows]
    is_test = flag_test_patients(cells.tolist(), split, columns.options.test_value)
    test, training = (examples(sorted(set(cells[side]))) for side in (is_test, ~is_test))
    log.append(
        Note("patients", f"In {split!r}, {test} marks test and {training} training patients.")
    )
    return np.where(is_test, "test", "train")
