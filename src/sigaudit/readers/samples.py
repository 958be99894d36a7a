"""Which samples to keep: the user's filters, then tumours only, then one for each patient."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from sigaudit.cohort.covariates import level_key
from sigaudit.cohort.provenance import Note, left_out
from sigaudit.cohort.values import parse_number
from sigaudit.messages import InputError, examples, fold_text, mention
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable
from sigaudit.readers.patient_columns import PatientColumns

_RULE = re.compile(r"(.+?)\s*(==|!=|<=|>=|=|<|>)\s*(.+)")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PATIENT = re.compile(
    r"_?(bcr.)?(patient|subject|donor|case|individual|participant)(.?(id|barcode|number|no\.?))?",
    re.I,
)
_TISSUE = re.compile(r"(sample.?type|tissue(.?type)?|source.?name)(.ch1)?", re.I)
_NORMAL = re.compile(r"(?<![a-z])(normal(?!.(like|karyo|cyto))|adjacent|healthy)", re.I)
_NOT_TUMOUR = re.compile(
    r"non.?(tumou?r|cancer|malignant)|(tumou?r|cancer).adjacent|adjacent.to.(tum|canc)", re.I
)
_TUMOUR = re.compile(r"tumou?r|cancer|oma\b|leuka?emia|metasta", re.I)


def rule_column(rule: str) -> str:
    return _parsed(rule)[0]


def filtered(table: ClinicalTable, rule: str, options: CohortOptions) -> ClinicalTable:
    """The rows that meet a rule such as stage=II,III or age>=50. An unknown value meets none."""
    name, sign, wanted = _parsed(rule)
    if table.position(name) in map(
        table.position, filter(None, (options.time, options.event, options.censored_time))
    ):
        raise InputError(
            f"Choosing patients by {name!r}, their outcome, would bias every result. To end the "
            f"follow-up at a fixed time, use {mention('horizon')}."
        )
    cells = PatientColumns(table, [], options, [name]).cells(name)
    known = sorted({cell for cell in cells if cell is not None})
    meets: Callable[[str], bool]
    if sign in _ORDERS:
        numbers = {cell: parse_number(cell) for cell in (*known, wanted)}
        if text := [cell for cell, number in numbers.items() if number is None]:
            raise InputError(
                f"{mention('where', rule)} compares numbers, but {examples(text)} is not one."
            )

        def meets(cell: str) -> bool:
            return bool(_ORDERS[sign](numbers[cell] or 0.0, numbers[wanted] or 0.0))
    else:
        levels = set(map(level_key, known))
        keys = {
            level_key(v): v
            for v in ([wanted] if level_key(wanted) in levels else wanted.split(","))
        }
        if absent := [value for key, value in keys.items() if key not in levels]:
            raise InputError(
                f"{examples(absent)} is not in {name!r}, which holds {examples(known, 12)}."
            )

        def meets(cell: str) -> bool:
            return (level_key(cell) in keys) != (sign == "!=")

    rows = [
        row for row, cell in zip(table.rows, cells, strict=True) if cell is not None and meets(cell)
    ]
    return replace(table, rows=rows)


def _is_normal(tissue: str) -> bool:
    return bool(
        _NOT_TUMOUR.search(tissue) or (_NORMAL.search(tissue) and not _TUMOUR.search(tissue))
    )


def _parsed(rule: str) -> tuple[str, str, str]:
    if not (parts := _RULE.fullmatch(rule.strip())):
        raise InputError(
            f"{mention('where')} takes a rule such as stage=II,III or 'age>=50', not {rule!r}."
        )
    return parts[1], parts[2], parts[3]


def one_tumour_a_patient(
    table: ClinicalTable, ids: list[str], options: CohortOptions, log: list[Note]
) -> list[str]:
    """The ids that are kept, by what the table, a row for each id, says of tissue and patient."""
    kinds = dict.fromkeys(ids, "")
    for place, name in enumerate(table.names):
        if _TISSUE.fullmatch(name):
            cells = dict(zip(ids, table.column(place), strict=True))
            normal = {text for text in kinds if _is_normal(cells[text])}
            if 0 < len(normal) < len(kinds) and not options.keep_normals:
                why = f"whose {name!r} is {examples(sorted({cells[text] for text in normal}), 3)}"
                log.append(
                    left_out(len(normal), "normal sample", f"{why}; --keep-normals keeps them")
                )
                kinds = {text: kind for text, kind in kinds.items() if text not in normal}
            kinds = {text: f"{kind} {cells[text].casefold()}" for text, kind in kinds.items()}

    named = (
        [options.patient]
        if options.patient
        else filter(_PATIENT.fullmatch, dict.fromkeys(table.names))
    )
    columns = PatientColumns(table, ids, options)
    outcomes = dict(
        zip(ids, zip(ids, *map(columns.cells, options.outcome_columns), strict=True), strict=True)
    )
    for name in named:
        samples = defaultdict(list)
        for text, patient in zip(ids, columns.cells(name), strict=True):
            if text in kinds and patient is not None:
                samples[fold_text(patient)].append(text)
        if not options.patient and len(samples) < max(len(kinds) / 10, 3):
            continue  # Too few to be patients: a column named "case" may say case or control.
        extra = []
        for patient, own in samples.items():
            stated = {outcomes[text][1:] for text in own if any(outcomes[text][1:])}
            if len(stated) > 1:
                raise InputError(
                    f"{examples(own)} are all patient {patient!r} in {name!r}, but their outcomes "
                    f"differ. Keep one with {mention('where')} or, if they are different people, "
                    f"name the column that tells patients apart with {mention('patient')}."
                )
            extra += sorted(
                own, key=lambda t: (not any(outcomes[t][1:]), "primary" not in kinds[t], t)
            )[1:]
        if extra:
            why = f"with the same {name!r}, and kept the primary tumour or else the first id"
            log.append(left_out(len(extra), "further sample", f"{why}: {examples(extra, 3)}"))
            for text in extra:
                del kinds[text]
    return list(kinds)
