"""Use a frozen signature: validate it, or predict with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from sigaudit.api.plans import analysed
from sigaudit.api.record import cohort_summary, log_summary, record
from sigaudit.api.result import Prediction, Result
from sigaudit.api.settings import Seed
from sigaudit.audits.plan import Summary
from sigaudit.audits.validation import cohorts as validation
from sigaudit.audits.validation.time_units import conversion
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Note
from sigaudit.messages import InputError, counted
from sigaudit.readers.gene_sets import GeneSet, as_gene_set
from sigaudit.recipes.signature import Signature, as_patients
from sigaudit.recipes.signature_file import Signatures, load_signature
from sigaudit.runner.runner import Progress, Runner, single_threaded
from sigaudit.storage import Listed, validated

_Time = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Validating(validation.Transferring):
    at: _Time | None
    seed: Seed


class _Predicting(validation.Transferring):
    at: Annotated[tuple[_Time, ...], Listed, Field(max_length=100)]
    time_unit: str | None


def as_frozen(signature: object, gene_set: str | None = None) -> Signatures | GeneSet:
    """From a signature, its file or an audit's folder; or from any form of a gene set."""
    if isinstance(signature, Signature):
        return Signatures.of(signature)
    if isinstance(signature, Signatures):
        return signature
    if isinstance(signature, str | Path) and Path(signature).is_dir():
        signature = Path(signature) / "signature.json"
    if isinstance(signature, str | Path) and Path(signature).suffix.casefold() == ".json":
        return load_signature(signature)
    return as_gene_set(signature, gene_set)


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
) -> Result:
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
    named, prepared = _named(cohorts), {}
    with single_threaded():
        for name, cohort in named.items():
            try:
                prepared[name] = validation.prepare(given, cohort, settings)
            except InputError as error:
                raise InputError(f"{name}: {error}" if len(named) > 1 else str(error)) from None
        results = validation.validate_all(given, prepared, settings.at, confounder, runner)
    for result, one in zip(results, prepared.values(), strict=True):
        result["cohort"] = cohort_summary(one.cohort)
    found, role = validation.pooled(results), next(iter(next(iter(prepared.values())).models))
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
    found |= {
        "summary": validation.validation_sentence(
            found, role, len(results), expected.get(role), has_direction=form != "list"
        ),
        "form": form,
        "warning": None if form == "signature" else validation.CHOSEN_HERE,
        "audit_predicted": expected or None,
        "cohort": results[0]["cohort"]
        if len(results) == 1
        else {**totals, "genes": min(one["cohort"]["genes"] for one in results)},
        "cohorts": results,
    }
    return Result(record("validate", settings.model_dump(), found, [runner]))


def _named(cohorts: Cohort | Mapping[str, Cohort] | Sequence[Cohort]) -> dict[str, Cohort]:
    if isinstance(cohorts, Mapping):
        given = {str(name): cohort for name, cohort in cohorts.items()}
    else:
        listed = list(cohorts) if isinstance(cohorts, Sequence) else [cohorts]
        given = {f"cohort {number}": cohort for number, cohort in enumerate(listed, 1)}
    named = {}
    for name, cohort in given.items():
        cohort = analysed(cohort)
        if (test := cohort.test()) is not None:
            note = Note(
                "patients", "Kept only the test patients of the split.", len(test) - len(cohort)
            )
            cohort = test.with_provenance((*cohort.log, note), None)
        outcome = cohort.outcome
        for rows in outcome.by_group():
            label, part = name, cohort
            if outcome.group is not None:
                group = outcome.group_names[outcome.group[rows[0]]]
                label = group if len(given) == 1 else f"{name}: {group}"
                note = Note("patients", f"Kept only the group {group!r}.", len(rows) - len(cohort))
                part = cohort.take(rows).with_provenance((*cohort.log, note), None)
            named[label] = part.with_outcome(replace(part.outcome, group=None))
    if not 0 < len(named) <= 30:
        raise InputError(f"Give from 1 to 30 cohorts or groups, not {len(named):,}.")
    return named


def predict(
    signature: object,
    patients: Patients | Cohort | pd.DataFrame,
    *,
    at: float | Sequence[float] | str = (),
    time_unit: str | None = None,
    standardise: bool = False,
    max_missing: float = 0.2,
    signature_time_unit: str | None = None,
    groups: Sequence[str | None] | None = None,
    log: Sequence[Note] = (),
) -> Prediction:
    """Each patient's risk score, risk group and chances of being free of the event `at` times.

    Those are in `time_unit`, by default the signature's. Unless `standardise` is set, no patient's
    result depends on the others. `groups` picks each one's baseline, for a signature that has some.
    """
    asked = {
        "standardise": standardise,
        "max_missing": max_missing,
        "at": at,
        "time_unit": time_unit,
    }
    settings = validated(
        _Predicting, asked | {"signature_time_unit": signature_time_unit}, "Bad setting"
    )
    given, people = as_frozen(signature), as_patients(patients)
    if isinstance(given, GeneSet):
        raise InputError("Prediction needs a signature.json. A gene list can only be validated.")
    own_unit = settings.signature_time_unit or given.main.preparation.time_unit
    factor = conversion(time_unit, own_unit) if time_unit else 1.0
    if factor is None:
        raise InputError(
            f"Cannot turn {time_unit!r} into the signature's unit of time. Name that "
            f"with --signature-time-unit."
        )
    times = np.array(settings.at or _round_times(given.main, time_unit or own_unit, factor))
    models, found = validation.moved_models(given, people, settings)
    columns: dict[str, Any] = {"patient": people.ids}
    for role, model in models.items():
        prefix, risk = "" if role == next(iter(models)) else f"{role}_", model.risk(people)
        columns[f"{prefix}risk"] = risk
        columns[f"{prefix}group"] = [
            None if np.isnan(r) else "high" if r > model.cutpoint else "low" for r in risk
        ]
        for time, chances in zip(
            times, model.survival(people, times * factor, groups).T, strict=True
        ):
            columns[f"{prefix}survival_{time:g}"] = chances
    columns["missing_weight"] = found["missing_weight"] + (1 - found["missing_weight"]) * next(
        iter(models.values())
    ).missing_weight(people)
    cautions = found.pop("cautions") + _prediction_cautions(
        given.main, people, columns, times * factor, settings.max_missing
    )
    found |= {
        "cohort": {
            "patients": len(people),
            "events": None,
            "genes": len(people.genes),
            **log_summary(log, len(people)),
        },
        "cautions": cautions,
        "times": times,
        "time_unit": time_unit or own_unit,
        "patients": columns,
    }
    return Prediction(record("predict", settings.model_dump(), found, []))


def _round_times(model: Signature, unit: str | None, factor: float) -> list[float]:
    """One, three and five years where the signature reaches them, else the median event time."""
    events, year = model.baseline_times / factor, conversion("years", unit)
    if len(events) == 0:
        return []
    years = [round(count * year) for count in (1, 3, 5) if year and count * year <= events[-1]]
    return [*years] or [float(f"{np.median(events):.2g}")]


def _prediction_cautions(
    model: Signature, patients: Patients, columns: Summary, times: Any, most: float
) -> list[str]:
    cautions = []
    if len(model.baseline_times) and (times > model.baseline_times[-1]).any():
        cautions.append(
            "A time after the signature's last event has no survival chance, and is left blank."
        )
    if model.preparation.fill == "mean" and (gaps := int((columns["missing_weight"] > most).sum())):
        cautions.append(
            f"Over {most:.0%} of the weight is missing for {counted(gaps, 'patient')}, "
            f"whose scores are drawn to the average."
        )
    known = None if model.origin is None else model.origin.recognises(patients)
    if known is not None and known.any():
        cautions.append(
            f"The signature was built on {known.sum():,} of these patients, so their "
            f"predictions look better than they are."
        )
    return cautions
