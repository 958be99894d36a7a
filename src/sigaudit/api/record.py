"""The content of `results.json` (docs/outputs.md)."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from sigaudit.api.settings import AuditSettings
from sigaudit.audits.clinical import clinical_summary
from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import ROLES, Plan, Summary
from sigaudit.cohort.cohort import Cohort
from sigaudit.recipes.best_of import Won
from sigaudit.recipes.signature import Model, Signature
from sigaudit.storage import FORMAT
from sigaudit.version import __version__


def audit_record(
    cohort: Cohort, settings: AuditSettings, performance: Performance, answers: Summary
) -> Summary:
    recipe, models, rho2 = performance.plan.recipe, performance.models, performance.rho2_summary()
    asked = {
        **settings.model_dump(),
        "recipe": recipe.settings(),
        "recipe_label": recipe.label(),
        "recipe_description": recipe.describe(),
    }
    found = {
        "concordance": performance.concordance_summaries(),
        "rho2": {role: rho2.get(role) for role in ROLES},
        **answers,
        "winners": {role: won for role, model in models.items() if (won := _winner(model))},
        "clinical_model": clinical_summary(performance),
        "signature": {role: _signature(models.get(role)) for role in ("genes", "combined")},
    }
    return _record("audit", cohort, asked, [performance.plan], found)


def comparison_record(
    cohort: Cohort, settings: AuditSettings, plans: list[Plan], answers: Summary
) -> Summary:
    return _record(
        "compare", cohort, settings.model_dump(include={"effort", "seed"}), plans, answers
    )


def _record(
    kind: str, cohort: Cohort, asked: Summary, plans: list[Plan], found: Summary
) -> Summary:
    training = plans[0].cohort
    record = {
        "format": FORMAT,
        "kind": kind,
        "sigaudit": __version__,
        "settings": {**asked, "trials": asdict(plans[0].effort)},
        "cohort": {
            "patients": len(cohort),
            "events": cohort.outcome.events,
            "genes": len(cohort.genes),
            "covariates": cohort.covariate_names,
            "training": {"patients": len(training), "events": training.outcome.events},
            "preparation": asdict(cohort.patients.table.preparation),
            "log": [asdict(note) for note in cohort.log],
        },
        **found,
        "failures": [asdict(failure) for plan in plans for failure in plan.runner.failures],
    }
    plain: Summary = _plain(record)
    return plain


def _winner(model: Model) -> object:
    if isinstance(model, Signature):
        return model.details.get("winner")
    return model.winner if isinstance(model, Won) else None


def _signature(model: Model | None) -> Summary | None:
    if not isinstance(model, Signature):
        return None
    strongest_first = np.argsort(-np.abs(model.weights * model.gene_block.sd), kind="stable")
    return {
        "genes": model.to_frame().iloc[strongest_first].reset_index().to_dict("records"),
        "cutpoint": model.cutpoint,
        "unbounded": model.is_unbounded,
        "details": model.details,
    }


def _plain(value: object) -> Any:
    """As strict JSON would give it back: lists, built-in numbers, and None for NaN."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
