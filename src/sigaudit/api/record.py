"""The parts of `results.json` that every kind of result shares (docs/outputs.md)."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import accumulate
from typing import TypedDict

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Note
from sigaudit.results.cohort import (
    CohortSummary,
    FlowStep,
    LogEntry,
    PatientsSummary,
    Preparation,
    ReadingLog,
    SampleSize,
)
from sigaudit.results.record import FailedTrial
from sigaudit.runner.runner import Runner
from sigaudit.storage import RESULTS_FORMAT
from sigaudit.version import __version__


class Header(TypedDict):
    """The fields that every record has, apart from its kind."""

    format: int
    sigaudit: str
    failures: tuple[FailedTrial, ...]


def header(*runners: Runner) -> Header:
    """Call it when the last trial has run."""
    failures = (FailedTrial(**asdict(one)) for runner in runners for one in runner.failures)
    return Header(format=RESULTS_FORMAT, sigaudit=__version__, failures=tuple(failures))


def cohort_summary(cohort: Cohort) -> CohortSummary:
    training = cohort.training()
    return CohortSummary(
        patients=len(cohort),
        events=cohort.outcome.events,
        genes=len(cohort.genes),
        covariates=tuple(cohort.covariate_names),
        training=SampleSize(patients=len(training), events=training.outcome.events),
        missing_values=_missing_values(cohort.patients),
        preparation=Preparation(**asdict(cohort.patients.table.preparation)),
        **dict(_reading_log(cohort.log, len(cohort))),
    )


def patients_summary(patients: Patients, log: Sequence[Note]) -> PatientsSummary:
    return PatientsSummary(
        patients=len(patients),
        events=None,
        genes=len(patients.genes),
        **dict(_reading_log(log, len(patients))),
    )


def _missing_values(patients: Patients) -> int:
    if not patients.table.has_missing:
        return 0
    return sum(int(np.isnan(patients.table.matrix[row]).sum()) for row in patients.rows)


def _reading_log(log: Sequence[Note], patients: int) -> ReadingLog:
    steps = [note for note in log if note.change]
    remaining = list(accumulate(note.change for note in steps))
    flow = [
        FlowStep(text=note.text, change=note.change, remaining=count)
        for note, count in zip(steps, remaining, strict=True)
    ]
    if remaining and remaining[-1] != patients:
        change = patients - remaining[-1]
        flow.append(
            FlowStep(text="Patients were chosen in Python.", change=change, remaining=patients)
        )
    return ReadingLog(
        log=tuple(LogEntry(topic=note.topic, text=note.text) for note in log),
        methods=tuple(note.method for note in log if note.method),
        flow=tuple(flow) if steps and steps[0].change > 0 else (),
    )
