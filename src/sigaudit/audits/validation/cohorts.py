"""Validation in one cohort or several, from the guards to the pooled estimate."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit, logit

from sigaudit.audits.plan import ROLES, Role, Summary
from sigaudit.audits.validation.measures import measure
from sigaudit.audits.validation.referee import against_random, as_score
from sigaudit.audits.validation.shared import without_shared
from sigaudit.audits.validation.time_units import conversion, time_factor
from sigaudit.audits.validation.transfer import check_covariates, transfer
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.messages import InputError, examples
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures
from sigaudit.runner.runner import Runner
from sigaudit.stats.accuracy import checked_horizon, usual_time
from sigaudit.stats.intervals import Interval
from sigaudit.stats.pooling import random_effects
from sigaudit.storage import Settings

CHOSEN_HERE = (
    "If these genes were chosen, even in part, on these same patients, nothing here "
    "validates them. "
    "A list cannot show where it came from. For that case, run sigaudit audit --signature."
)


class Transferring(Settings):
    standardise: bool = False
    max_missing: Annotated[float, Field(ge=0, le=1)] = 0.2
    signature_time_unit: str | None = None


@dataclass(frozen=True)
class Prepared:
    """`models` are ready for `cohort`, with their times in its unit."""

    models: dict[Role, Signature]
    cohort: Cohort
    found: Summary


def usable_models(
    signatures: Signatures, patients: Patients
) -> tuple[dict[Role, Signature], list[str]]:
    """Those whose covariates the patients have."""
    models: dict[Role, Signature] = {role: m for role in ROLES if (m := getattr(signatures, role))}
    given = {covariate.name for covariate in patients.covariates}
    lacking = {
        role: [t.name for t in m.coding.terms if t.name not in given] for role, m in models.items()
    }
    names = list(dict.fromkeys(name for own in lacking.values() for name in own))
    models = {role: model for role, model in models.items() if not lacking[role]}
    if not models:
        raise InputError(f"The signature needs the covariates {examples(names)}.")
    for model in models.values():
        check_covariates(model, patients)
    return models, [
        f"Only the genes are used, since the data do not give {examples(names)}."
    ] * bool(names)


def moved_models(
    signatures: Signatures, patients: Patients, settings: Transferring
) -> tuple[dict[Role, Signature], Summary]:
    models, cautions = usable_models(signatures, patients)
    moved = {
        role: transfer(
            model, patients, standardise=settings.standardise, most_missing=settings.max_missing
        )
        for role, model in models.items()
    }
    main = next(iter(moved.values()))
    cautions += main.cautions
    if (
        "combined" in moved
        and moved["combined"] is not main
        and (lacking := moved["combined"].found["missing"])
    ):
        share = moved["combined"].found["missing_weight"]
        cautions.append(
            f"The combined model lacks {examples(lacking)}, with {share:.0%} of its genes' weight."
        )
    return {role: one.model for role, one in moved.items()}, {**main.found, "cautions": cautions}


def prepare(given: Signatures | GeneSet, cohort: Cohort, settings: Transferring) -> Prepared:
    cohort.outcome.require_events(2, "a validation")
    if isinstance(given, GeneSet):
        score = as_score(
            given,
            cohort.patients,
            standardise=settings.standardise,
            most_missing=settings.max_missing,
        )
        return Prepared(
            {"genes": score.model},
            cohort,
            {**score.found, "shared": None, "cautions": score.cautions},
        )
    main, unit = given.main, cohort.patients.table.preparation.time_unit
    own_unit = settings.signature_time_unit or main.preparation.time_unit
    cohort, shared, of_patients = without_shared(main, cohort, conversion(own_unit, unit) or 1.0)
    factor, of_times = time_factor(main, own_unit, cohort.outcome, unit)
    models, found = moved_models(given, cohort.patients, settings)
    models = {
        role: replace(model, baseline_times=model.baseline_times * factor, group_baselines={})
        for role, model in models.items()
    }
    cautions = [*of_patients, *found["cautions"], *of_times]
    return Prepared(models, cohort, {**found, "shared": shared, "cautions": cautions})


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
        reach = [
            m.baseline_times[-1]
            for m in next(iter(prepared.values())).models.values()
            if len(m.baseline_times)
        ]
        at = usual_time(outcomes, units[0], min(reach, default=np.inf))
    has_direction = isinstance(given, Signatures) or given.weights is not None
    has_scale = isinstance(given, Signatures) or (has_direction and not given.signs_only)
    results = []
    for (name, one), factor, unit in zip(prepared.items(), factors, units, strict=True):
        try:
            horizon = checked_horizon(one.cohort.outcome, at * factor)
        except InputError as error:
            raise InputError(f"{name}: {error} Set it with --at.") from None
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
                **one.found,
                **found,
                "random": random,
            }
        )
    return results


def pooled(results: list[Summary]) -> Summary:
    """C and AUC on the logit scale. With one cohort, its own values."""

    def pool(estimates: list[Summary | None], *, bounded: bool) -> Summary | None:
        known = [one for one in estimates if one and one["se"] > 0]
        if len(known) < 2:
            return known[0] if known else estimates[0]
        values, se = (np.array([one[key] for one in known]) for key in ("value", "se"))
        if bounded:
            values, se = logit(values), se / (values * (1 - values))
        found = random_effects(values, se)
        interval = Interval(*expit(found.interval)) if bounded else found.interval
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
    return summary


def validation_sentence(
    found: Summary, role: Role, cohorts: int, expected: Summary | None, *, has_direction: bool
) -> str:
    c = found["concordance"][role]
    where = "In the new patients" if cohorts == 1 else f"Pooled over {cohorts} cohorts"
    if not c["low"] <= c["high"]:
        return f"{where}, the frozen score has C = {c['value']:.2f}, with no interval."
    text = f"{where}, the frozen score has C = {c['value']:.2f}"
    text += f" (95% interval {c['low']:.2f} to {c['high']:.2f})"
    if c["high"] < 0.5:
        text += (
            ": it predicts in the wrong direction."
            if has_direction
            else ": higher expression goes with lower risk."
        )
    else:
        text += ", which is better than chance." if c["low"] > 0.5 else ", which could be chance."
    if expected and expected["honest"] is not None:
        text += f" Its audit predicted {expected['honest']:.2f}"
        if expected["low"] is not None:
            text += f" ({expected['low']:.2f} to {expected['high']:.2f})"
        text += f", where the apparent C was {expected['apparent']:.2f}."
    return text
