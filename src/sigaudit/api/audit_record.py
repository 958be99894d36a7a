"""Every part of an audit, put together and worded."""

from dataclasses import asdict

import numpy as np

from sigaudit.api.record import cohort_summary, header
from sigaudit.api.settings import AuditSettings
from sigaudit.audits.accuracy import honest_accuracy
from sigaudit.audits.clinical import clinical_summary
from sigaudit.audits.final_models import final_signatures, winners
from sigaudit.audits.formula import formulas_of
from sigaudit.audits.given_signature import beside_the_recipe
from sigaudit.audits.groups import leave_one_group_out
from sigaudit.audits.hazard_ratio import group_hazard_ratios
from sigaudit.audits.performance import Performance
from sigaudit.audits.questions import answer_questions
from sigaudit.audits.user_split import score_test_set
from sigaudit.audits.whole_profile import global_tests
from sigaudit.cohort.cohort import Cohort
from sigaudit.recipes.signature import Signature
from sigaudit.report.audit.sentences import worded_audit
from sigaudit.results.audit import AuditAsked, AuditRecord, Trials
from sigaudit.results.by_model import Role


def audit_record(
    cohort: Cohort,
    settings: AuditSettings,
    performance: Performance,
    linear: dict[Role, Signature],
    given_signature: Signature | None,
) -> AuditRecord:
    """Runs the audit's remaining trials. `linear` has the final signatures, recalibrated."""
    plan, test = performance.plan, cohort.test()
    answers = answer_questions(performance, settings.questions)
    test_set = None if test is None else score_test_set(performance, test)
    groups, global_test = leave_one_group_out(performance), None
    if {"signal", "added_value"} & set(settings.questions):
        global_test = global_tests(plan.cohort, plan.effort.permutations, plan.runner)
    formulas = formulas_of(linear, np.array([plan.at]))
    record = AuditRecord(
        **header(plan.runner),
        kind="audit",
        settings=AuditAsked(
            **settings.model_dump(),
            recipe=plan.recipe.settings(),
            recipe_label=plan.recipe.label(),
            recipe_description=plan.recipe.describe(),
            trials=Trials(**asdict(plan.effort)),
        ),
        cohort=cohort_summary(cohort),
        concordance=performance.concordance_summaries(),
        rho2=performance.rho2_summary(),
        optimism=answers.optimism,
        signal=answers.signal,
        added_value=answers.added_value,
        fragility=answers.fragility,
        test_set=test_set,
        given_signature=beside_the_recipe(given_signature, performance)
        if given_signature
        else None,
        accuracy=honest_accuracy(performance),
        groups=groups,
        risk_groups=group_hazard_ratios(performance),
        global_test=global_test,
        winners=winners(performance),
        clinical_model=clinical_summary(performance),
        signature=final_signatures(performance, linear, formulas),
        formulas=formulas,
    )
    return worded_audit(record, answers.grounds)
