"""Validate a frozen signature in new patients."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sigaudit.api.frozen import as_frozen
from sigaudit.api.plans import analysed
from sigaudit.api.record import cohort_summary, header
from sigaudit.api.result_kinds import Validation
from sigaudit.api.running import running
from sigaudit.api.validation_record import validation_record
from sigaudit.audits.validation import cohorts as validation
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.provenance import Note
from sigaudit.messages import InputError, mention
from sigaudit.options.keywords import takes
from sigaudit.options.run import RunOptions
from sigaudit.options.validation import ValidationOptions
from sigaudit.readers.gene_sets import as_gene_set
from sigaudit.recipes.signature_file import Signatures
from sigaudit.results.cautions import Caution, SmallGroupsLeftOut
from sigaudit.results.validate import ValidateAsked


@takes(ValidationOptions, RunOptions)
def validate(
    signature: object, cohorts: Cohort | Mapping[str, Cohort] | Sequence[Cohort], **options: Any
) -> Validation:
    """Score new patients with weights, direction and cut-point locked (docs/validation.md).

    Parameters
    ----------
    signature
        A signature, its file or its audit's folder. Or a gene list, GMT file, table of coefficients
        or formula, in a file or in memory.
    cohorts
        One or several. A cohort with groups counts as one for each. With a split, only the test
        patients are used.

    Returns
    -------
    Result
        With verdicts on the ranking, the chances and the added value.

    Examples
    --------
    >>> old, new = (sa.simulate(200, genes=30, real_genes=2, effect=1, seed=s) for s in (0, 1))
    >>> signature = sa.recipes.TopGenes(k=2).fit(old.cohort)
    >>> sa.validate(signature, new.cohort).to_dict()["verdicts"]["ranking"]
    'holds'
    """
    run = RunOptions.taken_from(options)
    settings = ValidationOptions.checked(options)
    given = as_frozen(signature, settings.gene_set)
    confounder = None if settings.adjust_for is None else as_gene_set(settings.adjust_for)
    (named, cautions), prepared = _named(cohorts), {}
    frozen = given.to_json() if isinstance(given, Signatures) and run.checkpoint else given
    depends_on = ["validate", settings.model_dump(), frozen, confounder, *named.values()]
    with running(run, settings.seed, depends_on=depends_on) as runner:
        for name, cohort in named.items():
            try:
                prepared[name] = validation.prepare(given, cohort, settings)
            except InputError as error:
                raise (error.within(name) if len(named) > 1 else error) from None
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
            f"together, read them with {mention('group', None)}."
        )
    return named, too_small
