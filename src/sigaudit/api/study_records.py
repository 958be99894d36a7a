"""The parts of a study plan or of a published study, put together and worded."""

from sigaudit.api.record import Header, cohort_summary
from sigaudit.cohort.cohort import Cohort
from sigaudit.report.design.sentences import worded_division, worded_target
from sigaudit.report.optimism.sentences import optimism_claim
from sigaudit.report.reanalysis.sentences import reanalysis_claim
from sigaudit.report.selection.sentences import selection_claim
from sigaudit.results.design import DesignRecord
from sigaudit.results.optimism import OptimismRecord
from sigaudit.results.reanalysis import Case, ReanalysisRecord, ReanalysisSettings
from sigaudit.results.selection import SelectionRecord
from sigaudit.studies.design.planner import PlannedStudy
from sigaudit.studies.optimism import OptimismFindings
from sigaudit.studies.reanalysis_claims import reanalysis_claims
from sigaudit.studies.selection import SelectionFindings


def design_record(plan: PlannedStudy, pilot: Cohort | None, header: Header) -> DesignRecord:
    return DesignRecord(
        **header,
        kind="design",
        settings=plan.settings,
        target=plan.target and worded_target(plan.target, plan.settings),
        division=plan.division and worded_division(plan.division, plan.settings),
        sizes=plan.sizes,
        population=plan.population,
        cohort=None if pilot is None else cohort_summary(pilot),
    )


def optimism_record(findings: OptimismFindings, header: Header) -> OptimismRecord:
    return OptimismRecord(
        **header,
        kind="optimism",
        settings=findings.settings,
        shown=findings.shown,
        population=findings.population,
        claims=tuple(map(optimism_claim, findings.claims)),
        cells=findings.cells,
        sets=findings.sets,
    )


def selection_record(findings: SelectionFindings, header: Header) -> SelectionRecord:
    return SelectionRecord(
        **header,
        kind="selection",
        settings=findings.settings,
        population=findings.population,
        cells=findings.cells,
        other_levels=findings.other_levels,
        edges=findings.edges,
        histograms=findings.histograms,
        claims=tuple(selection_claim(claim, findings.population) for claim in findings.claims),
    )


def reanalysis_record(
    cases: list[Case],
    settings: ReanalysisSettings,
    cohort: Cohort | None,
    skipped: str | None,
    header: Header,
) -> ReanalysisRecord:
    return ReanalysisRecord(
        **header,
        kind="reanalysis",
        settings=settings,
        cohort=None if cohort is None else cohort_summary(cohort),
        skipped=skipped,
        claims=tuple(reanalysis_claim(claim, cases) for claim in reanalysis_claims(cases)),
        cases=tuple(cases),
    )
