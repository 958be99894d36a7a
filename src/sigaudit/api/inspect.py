"""What the files hold, before any analysis."""

import shlex
from pathlib import Path
from typing import Any

import numpy as np

from sigaudit.api.record import cohort_summary, header, patients_summary
from sigaudit.api.result_kinds import Inspection
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.status import event_meanings
from sigaudit.messages import InputError
from sigaudit.options.cohort import CohortOptions, GeneFileOptions
from sigaudit.options.keywords import takes
from sigaudit.readers.files import Reading, read
from sigaudit.readers.guesses import likely_outcomes
from sigaudit.results.inspect import (
    FollowUp,
    InspectAsked,
    InspectedCohort,
    InspectRecord,
    LikelyOutcome,
)
from sigaudit.stats.curves import survival_curve


@takes(CohortOptions, GeneFileOptions)
def inspect(expression: object, clinical: object = None, **options: Any) -> Inspection:
    """Read the files as `read_cohort` does, and say what came of it and what to run next.

    Without `time` and `event`, it lists the columns that look like them.

    Parameters
    ----------
    expression
        A file, a folder or an AnnData object. It may hold the clinical table too.
    clinical
        A file with a row for each patient.

    Returns
    -------
    Result
        Print it to see what was read, and the command for an audit.

    Examples
    --------
    >>> folder = sa.simulate(40, genes=30).save("data")
    >>> files = folder / "expression.csv", folder / "clinical.csv"
    >>> sa.inspect(*files).to_dict()["cohort"]["genes"]
    30
    """
    reading = read(expression, clinical, **options)
    patients: InspectedCohort
    guesses: tuple[LikelyOutcome, ...]
    if reading.outcome is None:
        patients, follow_up = patients_summary(reading.patients, reading.log), None
        guesses = tuple(_counted(reading, guess) for guess in likely_outcomes(reading.columns))
        outcome = guesses[0].options if guesses else None
    else:
        cohort, guesses, outcome = reading.cohort(), (), {}
        patients = cohort_summary(cohort)
        follow_up = _follow_up(cohort.outcome, cohort.patients.table.preparation.time_unit)
    files = [source for source in (expression, clinical) if source is not None]
    runnable = outcome is not None and all(isinstance(source, str | Path) for source in files)
    record = InspectRecord(
        **header(),
        kind="inspect",
        settings=InspectAsked(),
        columns=tuple(reading.columns.table.names),
        follow_up=follow_up,
        likely_outcomes=guesses,
        cohort=patients,
        command=_command(files, options | (outcome or {})) if runnable else None,
    )
    return Inspection(record)


def _counted(reading: Reading, options: dict[str, str]) -> LikelyOutcome:
    cells = [cell for cell in reading.columns.cells(options["event"]) if cell is not None]
    try:
        events = sum(map(event_meanings(cells, options["event"]).__getitem__, cells))
    except InputError:  # The audit will ask which value is the event.
        events = None
    return LikelyOutcome(options=options, patients=len(cells), events=events)


def _follow_up(outcome: Outcome, unit: str | None) -> FollowUp:
    def median(of: Outcome) -> float | None:
        curve = survival_curve(of)
        reached = np.flatnonzero(curve.survival <= 0.5 + 1e-12)
        return float(curve.time[reached[0]]) if len(reached) else None

    return FollowUp(
        median=median(Outcome(outcome.time, ~outcome.event)),  # by the reverse Kaplan–Meier curve
        longest=outcome.time.max(),
        median_survival=median(outcome),
        unit=unit,
    )


def _command(files: list[object], options: dict[str, Any]) -> str:
    def path(source: object) -> str:
        return f"./{source}" if str(source).startswith("-") else str(source)

    words = ["sigaudit", "audit", *map(path, files)]
    for name, value in options.items():
        flag, listed = "--" + name.replace("_", "-"), isinstance(value, list | tuple)
        values = (
            value
            if listed and name == "where"
            else [",".join(map(str, value)) if listed else value]
        )
        for one in values:
            if one is True:
                words.append(flag)
            elif one is not None and one is not False and one != "":
                words += [f"{flag}={one}"] if str(one).startswith("-") else [flag, str(one)]
    return shlex.join([*words, "--out", "audit"])
