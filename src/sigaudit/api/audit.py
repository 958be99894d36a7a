"""Audit a recipe on a cohort."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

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
from sigaudit.messages import InputError, mention
from sigaudit.options.audit import AuditOptions
from sigaudit.options.keywords import takes
from sigaudit.options.run import RunOptions
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes import Recipe, ScreenLasso, as_recipe
from sigaudit.recipes.origin import Estimate, origin_of
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures
from sigaudit.recipes.training_patients import training_patients_of
from sigaudit.stats.concordance import harrell_c


@takes(AuditOptions, RunOptions)
def audit(cohort: Cohort, recipe: object = None, **options: Any) -> AuditResult:
    """Rebuild a signature many times, to learn what it is worth.

    Parameters
    ----------
    cohort
        The patients, from `read_cohort` or `Cohort`.
    recipe
        A recipe or its name, a function that builds a model, or a survival estimator. By default,
        `ScreenLasso()`.

    Returns
    -------
    AuditResult
        It prints, shows itself in a notebook and saves. `signature` has the final models.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> result = sa.audit(cohort, "top-genes:k=5", questions="optimism", effort="quick")
    >>> len(result.signature.genes.genes)
    5
    """
    run = RunOptions.taken_from(options)
    signature = _as_gene_set(options.pop("signature", None), options.pop("gene_set", None), cohort)
    settings = AuditSettings.checked({**options, "signature": signature}, "Bad audit setting")
    return _audit(cohort, ScreenLasso() if recipe is None else as_recipe(recipe), settings, run)


def _audit(cohort: Cohort, recipe: Recipe, settings: AuditSettings, run: RunOptions) -> AuditResult:
    given_cohort, cohort = cohort, analysed(cohort)
    study = Study(given_cohort.source or checksum(given_cohort), recipe, settings)
    test = cohort.test()
    if test is not None:
        test.outcome.require_events(2, "a test set")
        if harrell_c(np.zeros(len(test)), test.outcome).pairs == 0:
            raise InputError("No test patient outlives another's event, so none can be compared.")

    with running(run, settings.seed, depends_on=["audit", settings, recipe, cohort]) as runner:
        plan = make_plan(cohort, recipe, settings, runner)
        given_signature = None
        if settings.signature:
            given_signature = as_built(settings.signature, plan.cohort, recipe.ties)
        performance = Performance(plan)
        linear = {
            role: Recalibration(performance, role).final_model()
            for role, model in performance.models.items()
            if isinstance(model, Signature)
        }
        record = audit_record(cohort, settings, performance, linear, given_signature)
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
            f"That signature was built with {mention('transform', model.preparation.transform)}, "
            f"but this cohort was read with {table.preparation.transform}."
        )
    return GeneSet(genes=model.genes, weights=tuple(model.weights.tolist()))


@takes(RunOptions)
def rerun(
    study: str | Path, cohort: Cohort | None = None, *, recipe: object = None, **options: Any
) -> AuditResult:
    """Run the audit that a `study.toml` describes.

    Parameters
    ----------
    study
        The file.
    cohort
        The cohort, if it was made in memory. Otherwise it is read from the study's files.
    recipe
        The recipe, if it was your own code, which a study file cannot start.

    Returns
    -------
    AuditResult
        With the same versions, it has the same numbers.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> first = sa.audit(cohort, "top-genes:k=5", questions="optimism", effort="quick")
    >>> sa.rerun(first.save("first") / "study.toml", cohort).to_dict() == first.to_dict()
    True
    """
    run = RunOptions.checked(options)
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
    return _audit(cohort, recipe, stored.audit, run)
