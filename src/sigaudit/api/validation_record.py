"""Every part of a validation, put together and worded."""

import numpy as np

from sigaudit.api.record import Header
from sigaudit.audits.formula import formulas_of
from sigaudit.audits.validation.cohorts import Prepared
from sigaudit.audits.validation.pooling import pool_cohorts
from sigaudit.audits.validation.verdicts import judge_validation
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature_file import Signatures
from sigaudit.report.guard_cautions import worded_cautions
from sigaudit.report.validate.sentences import worded_validation
from sigaudit.results.by_model import ROLES
from sigaudit.results.cautions import Caution
from sigaudit.results.cohort import CohortSize
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.validate import (
    AllPatients,
    AuditPrediction,
    AuditPredictions,
    Findings,
    Form,
    ValidateAsked,
    ValidateRecord,
)
from sigaudit.results.validated_cohort import ValidatedCohort


def validation_record(
    header: Header,
    asked: ValidateAsked,
    given: Signatures | GeneSet,
    prepared: dict[str, Prepared],
    cohorts: tuple[ValidatedCohort, ...],
    cautions: list[Caution],
) -> ValidateRecord:
    """`cautions` are those that belong to no single cohort."""
    first = prepared[cohorts[0].name]
    cohorts = tuple(
        cohort.model_copy(update={"cautions": worded_cautions(prepared[cohort.name].cautions)})
        for cohort in cohorts
    )
    form, pooled, models = _form(given), pool_cohorts(cohorts), first.models
    verdicts, grounds = judge_validation(
        pooled, cohorts, next(iter(models)), has_direction=form != "list"
    )
    if isinstance(given, Signatures):  # As frozen, and not as carried over to one cohort.
        models = {role: getattr(given, role) for role in models}
    record = ValidateRecord(
        **header,
        kind="validate",
        settings=asked,
        concordance=pooled.concordance,
        auc=pooled.auc,
        calibration_slope=pooled.calibration_slope,
        gain=pooled.gain,
        verdicts=verdicts,
        findings=Findings(ranking=UNWORDED, chances=UNWORDED, added_value=UNWORDED),
        summary=UNWORDED,
        formulas=formulas_of(models, np.array([cohorts[0].at]), 1 / first.time_factor),
        read_as=None if isinstance(given, Signatures) else given.read_as,
        form=form,
        cautions=worded_cautions(cautions),
        warning=UNWORDED,
        audit_predicted=_audit_predicted(given),
        cohort=_all_patients(cohorts),
        cohorts=cohorts,
    )
    return worded_validation(record, grounds)


def _form(given: Signatures | GeneSet) -> Form:
    if isinstance(given, Signatures):
        return "signature"
    return "list" if given.weights is None else "weights"


def _audit_predicted(given: Signatures | GeneSet) -> AuditPredictions | None:
    origin = given.main.origin if isinstance(given, Signatures) else None
    audited = origin.audit if origin else {}
    by_model = {role: AuditPrediction(**dict(audited[role])) for role in ROLES if role in audited}
    return AuditPredictions(**by_model) if by_model else None


def _all_patients(cohorts: tuple[ValidatedCohort, ...]) -> AllPatients:
    if len(cohorts) == 1:
        return cohorts[0].cohort
    return CohortSize(
        patients=sum(one.cohort.patients for one in cohorts),
        events=sum(one.cohort.events for one in cohorts),
        genes=min(one.cohort.genes for one in cohorts),
    )
