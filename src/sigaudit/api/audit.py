"""Audit a recipe on a cohort."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sigaudit.api.audit_record import audit_record
from sigaudit.api.frozen import as_frozen
from sigaudit.api.plans import analysed, make_plan
from sigaudit.api.result_kinds import AuditResult
from sigaudit.api.running import running
from sigaudit.api.settings import AuditSettings
from sigaudit.api.study import Study, checksum, load_study, study_cohort, versions
from sigaudit.audits.given_signature import as_built
from sigaudit.audits.performance import Performance
from sigaudit.audits.recalibration import Recalibration
from sigaudit.audits.validation.published import refuse_guessed_scale
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes import Recipe, ScreenLasso, as_recipe
from sigaudit.recipes.origin import Estimate, origin_of
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures
from sigaudit.recipes.training_patients import training_patients_of
from sigaudit.runner.runner import Progress
from sigaudit.stats.concordance import harrell_c
from sigaudit.storage import validated


def audit(
    cohort: Cohort,
    recipe: object = None,
    *,
    questions: Sequence[str] | None = None,
    effort: str = "standard",
    seed: int = 0,
    jobs: int | None = None,
    useful_c: float = 0.60,
    useful_gain: float = 0.02,
    grid: Mapping[str, Sequence[object]] | None = None,
    signature: object = None,
    gene_set: str | None = None,
    at: float | None = None,
    progress: Callable[[Progress], None] | None = None,
    scheduler: object = None,
    checkpoint: str | Path | None = None,
) -> AuditResult:
    """Rebuild a signature many times, to learn what it is worth.

    `recipe` is a recipe or its name, a function that builds a model, or a survival estimator; by
    default `ScreenLasso()`. `questions` are all of "optimism", "signal", "added_value" and
    "fragility" by default. The last tries the recipe's neighbouring settings, or every combination
    in a `grid` such as {"k": [10, 20, 50]}.
    `effort` is "quick", "standard" or "thorough". `jobs`, every core by default, never
    changes a number. `useful_c` and `useful_gain` are the least that would matter in practice, and
    divide "fails" from "inconclusive". `signature` is one that you built on this cohort, in any
    form that `validate` takes, and `gene_set` picks one where its file has several. `at` is
    the time for AUC, Brier score and calibration.

    `scheduler` is a Dask client or address. Finished trials are kept in the folder `checkpoint`,
    and the same call goes on from them.
    """
    given = {"effort": effort, "seed": seed, "useful_c": useful_c, "useful_gain": useful_gain}
    asked = {} if questions is None else {"questions": questions}
    settings = validated(
        AuditSettings,
        given
        | asked
        | {"grid": grid or {}, "at": at, "signature": _as_gene_set(signature, gene_set, cohort)},
        "Bad audit setting",
    )
    recipe = ScreenLasso() if recipe is None else as_recipe(recipe)
    return _audit(cohort, recipe, settings, jobs, progress, scheduler, checkpoint)


def _audit(
    cohort: Cohort,
    recipe: Recipe,
    settings: AuditSettings,
    jobs: int | None,
    progress: Callable[[Progress], None] | None,
    scheduler: object,
    checkpoint: str | Path | None,
) -> AuditResult:
    given_cohort, cohort = cohort, analysed(cohort)
    study = Study(given_cohort.source or checksum(given_cohort), recipe, settings)
    test = cohort.test()
    if test is not None:
        test.outcome.require_events(2, "a test set")
        if harrell_c(np.zeros(len(test)), test.outcome).pairs == 0:
            raise InputError("No test patient outlives another's event, so none can be compared.")

    how = settings.seed, jobs, progress, scheduler, checkpoint
    with running(*how, depends_on=["audit", settings, recipe, cohort]) as runner:
        plan = make_plan(cohort, recipe, settings, runner)
        own = as_built(settings.signature, plan.cohort, recipe.ties) if settings.signature else None
        performance = Performance(plan)
        linear = {
            role: Recalibration(performance, role).final_model()
            for role, model in performance.models.items()
            if isinstance(model, Signature)
        }
        record = audit_record(cohort, settings, performance, linear, own)
    if "genes" not in linear:
        return AuditResult(record, None, study)
    estimates = {
        str(role): concordance.model_dump(include=set(Estimate.model_fields))
        for role, concordance in record.concordance
        if role in linear
    }
    origin = origin_of(plan.cohort, estimates)
    patients = training_patients_of(plan.cohort, linear["genes"].genes)
    models = {r: replace(m, origin=origin, training_patients=patients) for r, m in linear.items()}
    return AuditResult(record, Signatures(**models), study)


def _as_gene_set(signature: object, name: str | None, cohort: Cohort) -> GeneSet | None:
    if signature is None:
        return None
    given, table = as_frozen(signature, name), analysed(cohort).patients.table
    if not isinstance(given, Signatures):
        refuse_guessed_scale(given, table)
        return given
    model = given.main
    if not model.genes:
        raise InputError("That signature has no genes.")
    if model.preparation.transform != table.preparation.transform:
        raise InputError(
            f"That signature was built with --transform {model.preparation.transform}, but this "
            f"cohort was read with {table.preparation.transform}."
        )
    return GeneSet(genes=model.genes, weights=tuple(model.weights.tolist()))


def rerun(
    study: str | Path,
    cohort: Cohort | None = None,
    *,
    recipe: object = None,
    jobs: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    scheduler: object = None,
    checkpoint: str | Path | None = None,
) -> AuditResult:
    """Run the audit that a `study.toml` describes.

    Pass `cohort` if it was made in memory, and `recipe` if that was your own code.
    """
    stored = load_study(Path(study))
    recipe, now = stored.built_recipe(recipe), versions()
    cohort = study_cohort(stored, Path(study).parent, cohort)
    changed = [
        f"{name} {then} (now {now[name]})"
        for name, then in stored.versions.items()
        if name in ("sigaudit", "numpy") and then != now[name]
    ]
    if changed:  # These two decide the methods and the random streams.
        warnings.warn(
            f"The study was run with {', '.join(changed)}; numbers may differ.", stacklevel=2
        )
    return _audit(cohort, recipe, stored.audit, jobs, progress, scheduler, checkpoint)
