"""The user's files, as a cohort or as patients to be scored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.groups import Groups
from sigaudit.cohort.leaks import refuse_leaks
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.patients import Expression, Patients
from sigaudit.cohort.provenance import InputFile, Note, Preparation, Source, left_out
from sigaudit.cohort.split import flag_test_patients
from sigaudit.interrupts import never_swallowed
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.messages import InputError, examples, fold_text
from sigaudit.options.cohort import CohortOptions, GeneFileOptions
from sigaudit.options.keywords import takes
from sigaudit.readers.clinical import read_clinical
from sigaudit.readers.clinical_names import refuse_endpoints
from sigaudit.readers.delimited import as_table
from sigaudit.readers.genes import candidates, merge_duplicates, read_gene_list, real_genes
from sigaudit.readers.joining import Joined, join_sources
from sigaudit.readers.limits import MOST_PATIENTS
from sigaudit.readers.patient_columns import PatientColumns
from sigaudit.readers.probes import SYMBOL_NAMES, name_genes
from sigaudit.readers.scale import choose_fill, look_of, put_on_log_scale, unevenness_of
from sigaudit.readers.text import open_text


@dataclass(frozen=True)
class Reading:
    """`columns` has every clinical column, for the patients before any lacked an outcome."""

    patients: Patients
    outcome: Outcome | None
    sides: NDArray[np.str_] | None
    groups: list[str | None] | None
    columns: PatientColumns
    log: list[Note]
    source: Source | None

    def cohort(self) -> Cohort:
        assert self.outcome is not None
        patients, outcome = self.patients, self.outcome
        cohort = Cohort(
            patients.table,
            outcome.time,
            outcome.event,
            patients.covariates,
            split=self.sides,
            group=None if self.groups is None else np.array(self.groups, object),
        )
        return cohort.with_provenance(self.log, self.source).complete_cases()


@takes(CohortOptions, GeneFileOptions)
def read_cohort(
    expression: object,
    clinical: object = None,
    *,
    time: str,
    event: str,
    covariates: Sequence[str] | None = None,
    split: str | None = None,
    genes: str | Path | None = None,
    **options: Any,
) -> Cohort:
    """Read expression and a clinical table, in any format of docs/inputs.md, and join them by id.

    Parameters
    ----------
    expression
        A file, a folder or an AnnData object. It may hold the clinical table too.
    clinical
        A file with a row for each patient.

    Returns
    -------
    Cohort
        Its `log` says what was read, recoded and left out.

    Examples
    --------
    >>> folder = sa.simulate(40, genes=30).save("data")
    >>> files = folder / "expression.csv", folder / "clinical.csv"
    >>> len(sa.read_cohort(*files, time="time", event="event"))
    40
    """
    if not time or not event:
        raise InputError("Name the outcome's clinical columns, as time and event.")
    named: dict[str, Any] = {"time": time, "event": event, "covariates": covariates, "split": split}
    return read(expression, clinical, genes=genes, **named, **options).cohort()


@takes(CohortOptions, GeneFileOptions)
def read_patients(expression: object, clinical: object = None, **options: Any) -> Patients:
    """As `read_cohort`, but with no outcome.

    Parameters
    ----------
    expression
        A file, a folder or an AnnData object. It may hold the clinical table too.
    clinical
        A file with a row for each patient.

    Returns
    -------
    Patients
        Ready for a signature's `score` or `survival`.

    Examples
    --------
    >>> folder = sa.simulate(40, genes=30).save("data")
    >>> len(sa.read_patients(folder / "expression.csv", genes_in="rows").genes)
    30
    """
    return read(expression, clinical, **options).patients


@never_swallowed()
def read(
    expression: object,
    clinical: object,
    known_genes: Collection[str] = (),
    /,
    *,
    genes: str | Path | None = None,
    probes: str | Path | None = None,
    **given: Any,
) -> Reading:
    """`known_genes`, which the data should have, show which way round a lone table is."""
    options = CohortOptions.checked(given, "Bad cohort option")
    if not all(isinstance(path, str | Path) for path in (genes or "", probes or "")):
        raise InputError("genes and probes are files. For a list in memory, use with_genes.")
    lists = {
        role: open_text(Path(path)) for role, path in (("genes", genes), ("probes", probes)) if path
    }
    log: list[Note] = []
    data = join_sources(expression, clinical, options, known_genes, log)
    if len(data.ids) > MOST_PATIENTS:
        raise InputError(
            f"There are {len(data.ids):,} patients, and the limit is {MOST_PATIENTS:,}."
        )
    columns = PatientColumns(data.clinical, data.ids, options)
    outcome, rows = _with_outcome(data, columns, known_genes, log)
    variables = [variable.take(rows) for variable in columns.covariates(log)]
    sides = _sides(columns, rows, log)
    groups = (
        np.array(columns.cells(options.group), object)[rows].tolist() if options.group else None
    )

    training = slice(None) if sides is None else sides == "train"
    looked = look_of(data.matrix)
    transform = put_on_log_scale(data.matrix, training, options.transform, log)
    if "probes" in lists:
        table = read_clinical(as_table(lists["probes"]), SYMBOL_NAMES)
        data.matrix, data.genes = name_genes(data.matrix, data.genes, table, log)
    data.matrix, data.genes = merge_duplicates(data.matrix, data.genes, log)
    fill = choose_fill(data.matrix, training, options.fill, log)
    preparation = Preparation(
        transform,
        fill,
        time_unit=columns.time_unit(),
        group_column=options.group,
        looked=looked,
        unevenness=unevenness_of(data.matrix) if transform == "log2-cpm" else None,
    )
    guessed = options.transform is None and transform != "none"
    patients = Patients(
        Expression(data.matrix, tuple(data.ids), tuple(data.genes), preparation, guessed), variables
    )
    if groups is not None:
        patients = patients.with_groups(Groups.from_labels(groups))
    if "genes" in lists:
        patients = patients.with_genes(candidates(data.genes, read_gene_list(lists["genes"]), log))

    files = data.files | {role: text.file for role, text in lists.items()}
    stored = {role: file for role, file in files.items() if isinstance(file, InputFile)}
    source = Source(stored, options.model_dump(mode="json", exclude_defaults=True))
    return Reading(
        patients, outcome, sides, groups, columns, log, source if stored == files else None
    )


def _with_outcome(
    data: Joined, columns: PatientColumns, known_genes: Collection[str], log: list[Note]
) -> tuple[Outcome | None, Ints]:
    """Narrows `data` to the real genes, and the rows with values and any outcome asked for."""
    named = columns.options.outcome_columns
    # T is a real gene symbol. Under a name that short, a leak is found by its values.
    leaking = {fold_text(name) for name in named if name[1:]}
    if leaks := [gene for gene in data.genes if gene.casefold() in leaking]:
        raise InputError(
            f"The expression file has {examples(leaks)} among its genes. The outcome as "
            f"a predictor "
            "is a leak: remove it from that file, or give the one table alone."
        )
    times, events, usable = (
        columns.outcome(log) if named else (None, None, np.ones(len(data.ids), bool))
    )
    if named and (group := columns.options.group):
        lacking = usable & np.array([cell is None for cell in columns.cells(group)])
        log += [left_out(int(lacking.sum()), "patient", f"with no {group!r}")] * bool(lacking.any())
        usable = usable & ~lacking
    rows = np.flatnonzero(_has_expression(data.matrix, data.ids, usable, log))
    if len(rows) < len(data.ids):
        data.matrix, data.ids = data.matrix[rows], [data.ids[row] for row in rows]
    data.matrix, data.genes = real_genes(data.matrix, data.genes, log, known_genes)
    if times is None or events is None:
        return None, rows
    outcome = Outcome.checked(times[rows], events[rows])
    outcome.require_events()
    # A copy of the time would no longer look like one after a logarithm.
    refuse_leaks(
        Patients(Expression(data.matrix.view(), tuple(data.ids), tuple(data.genes))), outcome
    )
    refuse_endpoints(data.matrix, data.genes, outcome.time, log)
    return outcome, rows


def _has_expression(matrix: Floats, ids: list[str], usable: Flags, log: list[Note]) -> Flags:
    blank = usable & np.isnan(np.fmax.reduce(matrix, axis=1, initial=np.nan))
    if blank.any():
        why = f"with no expression values: {examples(np.array(ids)[blank], 3)}"
        log.append(left_out(int(blank.sum()), "patient", why))
    return np.asarray(usable & ~blank)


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
