"""A cBioPortal study folder."""

import hashlib
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from sigaudit.cohort.provenance import InputFile
from sigaudit.messages import InputError, examples
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable, read_clinical
from sigaudit.readers.delimited import Delimited
from sigaudit.readers.expression import ExpressionTable
from sigaudit.readers.matrices import read_expression, with_genes_in_rows
from sigaudit.readers.parts import Contents, Part
from sigaudit.readers.text import input_file, open_text

_PATIENT, _SAMPLE = "PATIENT_ID", "SAMPLE_ID"
_EXPRESSION = re.compile(r"data_(mrna|expression|rna_seq)", re.I)
_OTHER_PROFILES = re.compile(r"data_(mirna|rppa|protein|methylation|(log2_|linear_)?cna\.)", re.I)
_Z_SCORES = re.compile(r"z.?score", re.I)


def open_study_folder(folder: Path, options: CohortOptions) -> Contents:
    files = sorted(path for path in folder.glob("data_*") if path.is_file())
    clinical = [
        path for path in files if path.name.startswith("data_clinical") and "supp" not in path.name
    ]
    if not files:
        raise InputError(
            f"{str(folder)!r} is a folder, but not a cBioPortal study: it has no data_*.txt files."
        )
    profiles = [path for path in files if _EXPRESSION.match(path.name)]
    others = [path for path in files if _OTHER_PROFILES.match(path.name)]
    if options.table:
        chosen = [path for path in files if options.table in (path.name, path.name.split(".")[0])]
        profiles = chosen or profiles + others
    else:  # Z-scores were standardised over all patients, so the values themselves come first.
        profiles = [path for path in profiles if not _Z_SCORES.search(path.name)] or profiles
    name = folder.resolve().name
    parts = [
        Part(
            options.table if options.table and chosen else path.name,
            partial(_profile, path, options),
        )
        for path in profiles
    ]
    if clinical:
        parts.append(Part("clinical", clinical=partial(_joined, name, clinical)))
    used = "".join(input_file(path).sha256 for path in (*clinical, *profiles))
    lacks = (
        f"has {examples((path.name for path in files), 3)}, but no expression file, such as "
        "data_mrna_seq_v2_rsem.txt. "
    ) + (
        f"Choose another profile with --table: {examples(p.name for p in others)}."
        if others
        else "Download the whole study."
    )
    return Contents(
        name,
        InputFile(folder.resolve(), hashlib.sha256(used.encode()).hexdigest()),
        parts,
        lacks,
        "has no data_clinical_patient.txt, which holds the survival. Download the whole study.",
    )


def _profile(path: Path, options: CohortOptions) -> ExpressionTable:
    table = read_expression(Delimited(open_text(path), "\t"), options)
    if table.names[1:2] != ["Entrez_Gene_Id"]:
        return with_genes_in_rows(table)
    symbols = [
        symbol or entrez for symbol, entrez in zip(table.labels(0), table.labels(1), strict=True)
    ]
    return with_genes_in_rows(replace(table, text={**table.text, 0: symbols}), 2)


def _joined(study: str, paths: list[Path]) -> ClinicalTable:
    """A row for each sample, with its patient's columns, where the study has both tables."""
    tables = [read_clinical(Delimited(open_text(path), "\t"), [_PATIENT]) for path in paths]
    samples = next((table for table in tables if _SAMPLE in table.names), None)
    patients = next((table for table in tables if _SAMPLE not in table.names), None)
    if samples is None or patients is None:
        only = tables[0]
        return replace(only, own_ids=only.position(_PATIENT if samples is None else _SAMPLE))
    ids, key = samples.column(samples.position(_PATIENT)), patients.position(_PATIENT)
    known = sorted(set(ids) & set(patients.column(key)))
    row_of = dict(
        zip(known, patients.for_ids(key, known, list(range(len(patients.names)))).rows, strict=True)
    )
    added = [place for place, name in enumerate(patients.names) if name not in samples.names]
    rows = [
        row + [row_of[patient][place] if patient in row_of else "" for place in added]
        for row, patient in zip(samples.rows, ids, strict=True)
    ]
    names = samples.names + [patients.names[place] for place in added]
    return ClinicalTable(study, "\t", names, rows, samples.position(_SAMPLE))
