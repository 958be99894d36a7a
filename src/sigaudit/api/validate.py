"""Validate a frozen signature in new patients."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sigaudit.api.frozen import as_frozen
from sigaudit.api.plans import analysed
from sigaudit.api.record import cohort_summary, record
from sigaudit.api.result import Result
from sigaudit.api.running import running
from sigaudit.audits.formula import formulas_of
from sigaudit.audits.validation import cohorts as validation
from sigaudit.audits.validation import verdicts
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.provenance import Note
from sigaudit.messages import InputError, counted, mention
from sigaudit.options.keywords import takes
from sigaudit.options.run import RunOptions
from sigaudit.options.validation import ValidationOptions
from sigaudit.readers.gene_sets import as_gene_set
from sigaudit.recipes.signature_file import Signatures


@takes(ValidationOptions, RunOptions)
def validate(
    signature: object, cohorts: Cohort | Mapping[str, Cohort] | Sequence[Cohort], **options: Any
) -> Result:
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
        results = validation.validate_all(given, prepared, settings.at, confounder, runner)
    for result, one in zip(results, prepared.values(), strict=True):
        result["cohort"] = cohort_summary(one.cohort)
    found, first = validation.pooled(results), next(iter(prepared.values()))
    role = next(iter(first.models))
    origin = given.main.origin if isinstance(given, Signatures) else None
    expected = {name: c.model_dump() for name, c in origin.audit.items()} if origin else {}
    form = (
        "signature"
        if isinstance(given, Signatures)
        else "list"
        if given.weights is None
        else "weights"
    )
    totals = {key: sum(one["cohort"][key] for one in results) for key in ("patients", "events")}
    has_direction = form != "list"
    findings = {
        "ranking": verdicts.ranking(
            found, role, results, expected.get(role), has_direction=has_direction
        ),
        "chances": verdicts.chances(results, has_baseline=form == "signature"),
        "added_value": verdicts.added_value(found, results, has_direction=has_direction),
    }
    models = first.models
    if isinstance(given, Signatures):  # As frozen, and not as carried over to one cohort.
        models = {name: getattr(given, name) for name in models}
    found |= {
        "verdicts": {name: finding.verdict for name, finding in findings.items()},
        "findings": {name: finding.sentence for name, finding in findings.items()},
        "summary": " ".join(finding.sentence for finding in findings.values() if finding.verdict),
        "formulas": formulas_of(models, np.array([results[0]["at"]]), 1 / first.time_factor),
        "read_as": None if isinstance(given, Signatures) else given.read_as,
        "form": form,
        "cautions": cautions,
        "warning": None if form == "signature" else validation.CHOSEN_HERE,
        "audit_predicted": expected or None,
        "cohort": results[0]["cohort"]
        if len(results) == 1
        else {**totals, "genes": min(one["cohort"]["genes"] for one in results)},
        "cohorts": results,
    }
    return Result(record("validate", settings.model_dump(), found, [runner]))


def _named(
    cohorts: Cohort | Mapping[str, Cohort] | Sequence[Cohort],
) -> tuple[dict[str, Cohort], list[str]]:
    """Each cohort or group by its name, and any cautions."""
    if isinstance(cohorts, Mapping):
        given = {str(name): cohort for name, cohort in cohorts.items()}
    else:
        listed = list(cohorts) if isinstance(cohorts, Sequence) else [cohorts]
        given = {f"cohort {number}": cohort for number, cohort in enumerate(listed, 1)}
    named, too_small = {}, []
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
            too_small.append(
                f"Left out {counted(few, 'patient')} of groups with fewer than two events."
            )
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
            f"together, say {mention('group', None)}."
        )
    return named, too_small
