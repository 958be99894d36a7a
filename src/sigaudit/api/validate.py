"""Validate a frozen signature in new patients."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from sigaudit.api.frozen import as_frozen
from sigaudit.api.plans import analysed
from sigaudit.api.record import cohort_summary, header
from sigaudit.api.result_kinds import Validation
from sigaudit.api.settings import Seed, Time
from sigaudit.api.validation_record import validation_record
from sigaudit.audits.validation import cohorts as validation
from sigaudit.audits.validation.carrying import Transferring
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.provenance import Note
from sigaudit.messages import InputError
from sigaudit.readers.gene_sets import as_gene_set
from sigaudit.results.cautions import Caution, SmallGroupsLeftOut
from sigaudit.results.validate import ValidateAsked
from sigaudit.runner.runner import Progress, Runner, single_threaded
from sigaudit.storage import validated


class _Validating(Transferring):
    at: Time | None
    seed: Seed


def validate(
    signature: object,
    cohorts: Cohort | Mapping[str, Cohort] | Sequence[Cohort],
    *,
    at: float | None = None,
    standardise: bool = False,
    max_missing: float = 0.2,
    signature_time_unit: str | None = None,
    adjust_for: object = None,
    gene_set: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Validation:
    """Score new patients with weights, direction and cut-point locked (docs/validation.md).

    `signature` is a signature or its file; or a gene list, GMT file or table of coefficients, in a
    file or in memory. `at` is the time for AUC, Brier score and calibration. A cohort with groups
    counts as one cohort for each. With a split, only the test patients are used.
    """
    asked = {"standardise": standardise, "max_missing": max_missing, "at": at, "seed": seed}
    settings = validated(
        _Validating, asked | {"signature_time_unit": signature_time_unit}, "Bad setting"
    )
    given, runner = as_frozen(signature, gene_set), Runner(settings.seed, jobs, progress)
    confounder = None if adjust_for is None else as_gene_set(adjust_for)
    (named, cautions), prepared = _named(cohorts), {}
    with single_threaded():
        for name, cohort in named.items():
            try:
                prepared[name] = validation.prepare(given, cohort, settings)
            except InputError as error:
                raise InputError(f"{name}: {error}" if len(named) > 1 else str(error)) from None
        summaries = {name: cohort_summary(one.cohort) for name, one in prepared.items()}
        results = validation.validate_all(
            given, prepared, summaries, settings.at, confounder, runner
        )
    stored = ValidateAsked(**settings.model_dump())
    return Validation(validation_record(header(runner), stored, given, prepared, results, cautions))


def _named(
    cohorts: Cohort | Mapping[str, Cohort] | Sequence[Cohort],
) -> tuple[dict[str, Cohort], list[Caution]]:
    """Each cohort or group by its name, and any cautions."""
    if isinstance(cohorts, Mapping):
        given = {str(name): cohort for name, cohort in cohorts.items()}
    else:
        listed = list(cohorts) if isinstance(cohorts, Sequence) else [cohorts]
        given = {f"cohort {number}": cohort for number, cohort in enumerate(listed, 1)}
    named = {}
    too_small: list[Caution] = []
    for name, cohort in given.items():
        cohort = analysed(cohort)
        if (test := cohort.test()) is not None:
            note = Note(
                "patients", "Kept only the test patients of the split.", len(test) - len(cohort)
            )
            cohort = test.with_provenance((*cohort.log, note), None)
        outcome = cohort.outcome
        parts = [rows for rows in outcome.by_group() if outcome.event[rows].sum() >= 2]
        if few := len(cohort) - sum(map(len, parts)) if parts else 0:
            too_small.append(SmallGroupsLeftOut(few))
        for rows in parts or outcome.by_group():
            label, part = name, cohort
            if outcome.group is not None:
                group = outcome.group_names[outcome.group[rows[0]]]
                label = group if len(given) == 1 else f"{name}: {group}"
                note = Note("patients", f"Kept only the group {group!r}.", len(rows) - len(cohort))
                part = cohort.take(rows).with_provenance((*cohort.log, note), None)
            named[label] = part.with_outcome(replace(part.outcome, group=None))
    if not 0 < len(named) <= 30:
        raise InputError(
            f"Give from 1 to 30 cohorts or groups, not {len(named):,}. To take the groups "
            "together, say --group none."
        )
    return named, too_small
