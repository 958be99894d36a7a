"""Validation in one cohort or several, from the guards to the pooled estimate."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from sigaudit.audits.plan import ROLES, Role, Summary
from sigaudit.audits.validation.carrying import filled_in, leading_role, moved_models, usable_models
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
from sigaudit.runner.runner import Runner
from sigaudit.stats.accuracy import checked_horizon, usual_time
from sigaudit.stats.intervals import Interval
from sigaudit.stats.pooling import random_effects

CHOSEN_HERE = (
    "If these genes were chosen, even in part, on these same patients, nothing here "
    "validates them. "
    "A list cannot show where it came from. For that case, run sigaudit audit --signature."
)


@dataclass(frozen=True)
class Prepared:
    """`models` are ready for `cohort`, with their times multiplied by `time_factor`."""

    models: dict[Role, Signature]
    cohort: Cohort
    found: Summary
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
        filled = filled_in([score], cohort.patients)
        found = {**score.found, "filled": filled, "new_group": False, "shared": None}
        return Prepared({"genes": score.model}, cohort, {**found, "cautions": score.cautions})
    main, unit = given.main, cohort.patients.table.preparation.time_unit
    own_unit = settings.signature_time_unit or main.preparation.time_unit
    cohort, shared, of_patients = without_shared(main, cohort, conversion(own_unit, unit) or 1.0)
    factor, of_times = time_factor(main, own_unit, cohort.outcome, unit)
    usable = usable_models(given, cohort.patients)
    if usable.is_strange.any():
        why = "with a clinical value that the signature cannot weigh"
        note = left_out(int(usable.is_strange.sum()), "patient", why)
        cohort = cohort.take(~usable.is_strange).with_provenance((*cohort.log, note), None)
        of_patients.append(" ".join((note.text, *usable.strange_values)))
    models, found = moved_models(usable.models, cohort.patients, settings)
    models = {
        role: replace(model, baselines=model.baselines.in_other_unit(factor))
        for role, model in models.items()
    }
    cautions = [*of_patients, *usable.cautions, *found["cautions"], *of_times]
    return Prepared(models, cohort, {**found, "shared": shared, "cautions": cautions}, factor)


def validate_all(
    given: Signatures | GeneSet,
    prepared: dict[str, Prepared],
    at: float | None,
    confounder: GeneSet | None,
    runner: Runner,
) -> list[Summary]:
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
        found = measure(one.models, one.cohort, horizon, has_scale=has_scale)
        genes, random = one.models.get("genes"), None
        if genes is not None:
            random = against_random(
                genes, one.cohort, confounder, runner, has_direction=has_direction
            )
        results.append(
            {
                "name": name,
                "at": horizon.at,
                "time_unit": unit,
                "leading_model": leading_role(one.models),
                **one.found,
                **found,
                "random": random,
            }
        )
    return results


def pooled(results: list[Summary]) -> Summary:
    """C and AUC on the logit scale. With one cohort, its own values."""

    def pool(
        estimates: list[Summary | None], *, bounded: bool, limit: float = math.inf
    ) -> Summary | None:
        known = [one for one in estimates if one and one["se"] > 0]
        if len(known) < 2:
            return known[0] if known else estimates[0]
        values, se = (np.array([one[key] for one in known]) for key in ("value", "se"))
        if bounded:
            values, se = logit(values), se / (values * (1 - values))
        found = random_effects(values, se)
        interval = Interval(*expit(found.interval)) if bounded else found.interval
        interval = interval.within(-limit, limit)
        return {**interval._asdict(), "cohorts": len(known), "inconsistency": found.inconsistency}

    summary: Summary = {
        name: {role: pool([one[name][role] for one in results], bounded=True) for role in ROLES}
        for name in ("concordance", "auc")
    }
    summary["calibration_slope"] = {
        role: pool(
            [(one["calibration"][role] or {}).get("slope") for one in results], bounded=False
        )
        for role in ROLES
    }
    summary["gain"] = pool(
        [(one["gain"] or {}).get("concordance") for one in results], bounded=False, limit=1.0
    )
    return summary
