"""The content of `results.json` (docs/outputs.md)."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import accumulate
from typing import TypeVar, get_args

import numpy as np
import pandas as pd

from sigaudit.api.settings import AuditSettings
from sigaudit.audits.clinical import clinical_summary
from sigaudit.audits.formula import formulas_of
from sigaudit.audits.gene_effects import gene_effects
from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import Plan, Summary
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Note
from sigaudit.recipes.best_of import Won
from sigaudit.recipes.signature import Model, Signature
from sigaudit.recipes.within_groups import WithinGroups
from sigaudit.results.audit import AuditRecord
from sigaudit.results.by_model import ROLES, Role
from sigaudit.results.compare import CompareRecord
from sigaudit.results.record import Record
from sigaudit.runner.runner import Runner
from sigaudit.storage import RESULTS_FORMAT
from sigaudit.version import __version__

RecordT = TypeVar("RecordT", bound=Record)

_OWN_EFFECT = {
    "hazard_ratio": "marginal_hazard_ratio",
    "hazard_ratio_shrunk": "marginal_hazard_ratio_shrunk",
    "replication": "replication",
}


def audit_record(
    cohort: Cohort,
    settings: AuditSettings,
    performance: Performance,
    linear: dict[Role, Signature],
    answers: Summary,
) -> AuditRecord:
    """`linear` has the final models that are signatures, recalibrated."""
    recipe, models, rho2 = performance.plan.recipe, performance.models, performance.rho2_summary()
    asked = {
        **settings.model_dump(),
        "recipe": recipe.settings(),
        "recipe_label": recipe.label(),
        "recipe_description": recipe.describe(),
    }
    effects = gene_effects(performance.plan.cohort.without_covariates(), recipe.ties)
    formulas = formulas_of(linear, np.array([performance.plan.at]))
    found = {
        "concordance": performance.concordance_summaries(),
        "rho2": {role: rho2.get(role) for role in ROLES},
        **answers,
        "winners": {role: won for role, model in models.items() if (won := _winner(model))},
        "clinical_model": clinical_summary(performance),
        "signature": {
            role: _signature(linear[role], effects, formulas[role]) if role in linear else None
            for role in ("genes", "combined")
        },
        "formulas": formulas,
    }
    return _record(AuditRecord, cohort, asked, [performance.plan], found)


def comparison_record(
    cohort: Cohort, settings: AuditSettings, plans: list[Plan], answers: Summary
) -> CompareRecord:
    return _record(
        CompareRecord, cohort, settings.model_dump(include={"effort", "seed"}), plans, answers
    )


def _record(
    model: type[RecordT], cohort: Cohort, asked: Summary, plans: list[Plan], found: Summary
) -> RecordT:
    settings = {**asked, "trials": asdict(plans[0].effort)}
    found = {"cohort": cohort_summary(cohort), **found}
    return record(model, settings, found, [plan.runner for plan in plans])


def record(
    model: type[RecordT], settings: Summary, found: Summary, runners: Sequence[Runner]
) -> RecordT:
    """What every kind of result has, around what this one found."""
    (kind,) = get_args(model.model_fields["kind"].annotation)
    failures = [asdict(failure) for runner in runners for failure in runner.failures]
    head = {"format": RESULTS_FORMAT, "kind": kind, "sigaudit": __version__, "settings": settings}
    return model.model_validate({**head, **found, "failures": failures})


def cohort_summary(cohort: Cohort) -> Summary:
    training = cohort.training()
    return {
        "patients": len(cohort),
        "events": cohort.outcome.events,
        "genes": len(cohort.genes),
        "covariates": cohort.covariate_names,
        "training": {"patients": len(training), "events": training.outcome.events},
        "missing_values": _missing_values(cohort.patients),
        "preparation": asdict(cohort.patients.table.preparation),
        **log_summary(cohort.log, len(cohort)),
    }


def _missing_values(patients: Patients) -> int:
    if not patients.table.has_missing:
        return 0
    return sum(int(np.isnan(patients.table.matrix[row]).sum()) for row in patients.rows)


def log_summary(log: Sequence[Note], patients: int) -> Summary:
    steps = [note for note in log if note.change]
    remaining = list(accumulate(note.change for note in steps))
    flow = [
        {"text": note.text, "change": note.change, "remaining": count}
        for note, count in zip(steps, remaining, strict=True)
    ]
    if remaining and remaining[-1] != patients:
        change = patients - remaining[-1]
        flow.append(
            {"text": "Patients were chosen in Python.", "change": change, "remaining": patients}
        )
    return {
        "log": [{"topic": note.topic, "text": note.text} for note in log],
        "methods": [note.method for note in log if note.method],
        "flow": flow if steps and steps[0].change > 0 else [],
    }


def _winner(model: Model) -> object:
    if isinstance(model, WithinGroups):
        return _winner(model.model)
    if isinstance(model, Signature):
        return model.details.get("winner")
    return model.winner if isinstance(model, Won) else None


def _signature(model: Signature, effects: pd.DataFrame, formula: Summary) -> Summary:
    strongest_first = np.argsort(-np.abs(model.weights * model.gene_block.sd), kind="stable")
    own = effects[list(_OWN_EFFECT)].rename(columns=_OWN_EFFECT)
    return {
        "covariates": formula["terms"][: model.coding.width],
        "shrinkage": model.shrinkage,
        "baseline_survival": formula["baseline_survival"][0],
        "genes": model.to_frame().join(own).iloc[strongest_first].reset_index().to_dict("records"),
        "cutpoint": model.cutpoint,
        "unbounded": model.is_unbounded,
        "details": model.details,
    }
