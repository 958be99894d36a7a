"""Validation in one cohort or several, from the guards to every measure."""

from dataclasses import dataclass, replace

import numpy as np

from sigaudit.audits.validation.carrying import (
    gene_check,
    leading_role,
    moved_models,
    usable_models,
)
from sigaudit.audits.validation.measures import measure
from sigaudit.audits.validation.published import as_score, refuse_guessed_scale
from sigaudit.audits.validation.random_genes import against_random
from sigaudit.audits.validation.shared import without_shared
from sigaudit.audits.validation.time_units import conversion, time_factor
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.provenance import left_out
from sigaudit.messages import InputError, mention
from sigaudit.options.validation import TransferOptions
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures
from sigaudit.results.by_model import Role
from sigaudit.results.cautions import Caution, StrangeValuesLeftOut
from sigaudit.results.cohort import CohortSummary
from sigaudit.results.transfer import GeneCheck
from sigaudit.results.validated_cohort import ValidatedCohort
from sigaudit.runner.runner import Runner
from sigaudit.stats.accuracy import checked_horizon, usual_time


@dataclass(frozen=True)
class Prepared:
    """`models` are ready for `cohort`, with their times multiplied by `time_factor`."""

    models: dict[Role, Signature]
    cohort: Cohort
    check: GeneCheck
    cautions: list[Caution]
    shared: int | None = None
    time_factor: float = 1.0


def prepare(given: Signatures | GeneSet, cohort: Cohort, settings: TransferOptions) -> Prepared:
    cohort.outcome.require_events(2, "a validation")
    if isinstance(given, GeneSet):
        refuse_guessed_scale(given, cohort.patients.table)
        score = as_score(
            given,
            cohort.patients,
            standardise=settings.standardise,
            most_missing=settings.max_missing,
        )
        check = gene_check([score], cohort.patients)
        return Prepared({"genes": score.model}, cohort, check, score.cautions)
    main, unit = given.main, cohort.patients.table.preparation.time_unit
    own_unit = settings.signature_time_unit or main.preparation.time_unit
    cohort, shared, of_patients = without_shared(main, cohort, conversion(own_unit, unit) or 1.0)
    factor, of_times = time_factor(main, own_unit, cohort.outcome, unit)
    usable = usable_models(given, cohort.patients)
    if usable.is_strange.any():
        why = "with a clinical value that the signature cannot weigh"
        note = left_out(int(usable.is_strange.sum()), "patient", why)
        cohort = cohort.take(~usable.is_strange).with_provenance((*cohort.log, note), None)
        of_patients.append(StrangeValuesLeftOut(note.text, tuple(usable.strange_values)))
    models, check, of_genes = moved_models(usable.models, cohort.patients, settings)
    models = {
        role: replace(model, baselines=model.baselines.in_other_unit(factor))
        for role, model in models.items()
    }
    cautions = [*of_patients, *usable.cautions, *of_genes, *of_times]
    return Prepared(models, cohort, check, cautions, shared, factor)


def validate_all(
    given: Signatures | GeneSet,
    prepared: dict[str, Prepared],
    summaries: dict[str, CohortSummary],
    at: float | None,
    confounder: GeneSet | None,
    runner: Runner,
) -> tuple[ValidatedCohort, ...]:
    """`at` is in the first cohort's unit of time."""
    units = [one.cohort.patients.table.preparation.time_unit for one in prepared.values()]
    factors = [conversion(units[0], unit) or 1.0 for unit in units]
    if at is None:
        outcomes = [
            replace(one.cohort.outcome, time=one.cohort.time / f)
            for one, f in zip(prepared.values(), factors, strict=True)
        ]
        reaches = [
            model.baselines.overall.reach / factor
            for one, factor in zip(prepared.values(), factors, strict=True)
            for model in one.models.values()
        ]
        at = usual_time(outcomes, units[0], min((r for r in reaches if r > 0), default=np.inf))
    has_direction = isinstance(given, Signatures) or given.weights is not None
    has_scale = isinstance(given, Signatures) or (has_direction and not given.signs_only)
    results = []
    for (name, one), factor, unit in zip(prepared.items(), factors, units, strict=True):
        try:
            horizon = checked_horizon(one.cohort.outcome, at * factor)
        except InputError as error:
            raise error.within(name, f"Set it with {mention('at')}.") from None
        measures = measure(one.models, one.cohort, horizon, has_scale=has_scale)
        genes, random = one.models.get("genes"), None
        if genes is not None:
            random = against_random(
                genes, one.cohort, confounder, runner, has_direction=has_direction
            )
        results.append(
            ValidatedCohort(
                name=name,
                at=horizon.at,
                time_unit=unit,
                leading_model=leading_role(one.models),
                **dict(one.check),
                cautions=(),  # until the report has worded them
                shared=one.shared,
                **dict(measures),
                random=random,
                cohort=summaries[name],
            )
        )
    return tuple(results)
