"""The fragility question, from its parts."""

import numpy as np

from sigaudit.audits.fragility.learning_curve import learning_curve
from sigaudit.audits.fragility.specifications import (
    candidate_searches,
    choice_effects,
    specifications,
)
from sigaudit.audits.fragility.splits import ORIGINAL, SWAPPED, Splits
from sigaudit.audits.fragility.stability import gene_stability, group_changes, selects_genes
from sigaudit.audits.fragility.verdict import KEPT, FragilityRuling, Variations, judge
from sigaudit.audits.performance import Performance
from sigaudit.audits.signal import signal
from sigaudit.audits.verdicts import too_many_failures
from sigaudit.recipes.variants import variants_of
from sigaudit.results.base import nan_if_none
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.fragility import Finding, Fragility, LearningPoint, Specification, SplitScores
from sigaudit.results.grounds import FragilityGrounds, Withheld
from sigaudit.runner.runner import Results
from sigaudit.stats.genes import survey_genes

_FAIR_SWAP = 0.4  # the least share of the patients on the smaller side
_STABLE_OVERLAP = 0.5  # the least share of genes that the lists from two halves should share


def fragility(performance: Performance) -> tuple[Fragility, FragilityGrounds]:
    plan, final = performance.plan, performance.models["genes"]
    splits = Splits(plan, plan.everyone or plan.cohort, variants_of(plan.recipe, plan.grid))
    settings = specifications(splits)
    survey = survey_genes(splits.cohort.within_groups()[0].patients)
    selects = selects_genes(final, survey)
    finding, withheld = _finding(performance, splits)
    curve = learning_curve(splits, survey if selects else None)

    ruling, grounds = FragilityRuling("no finding"), FragilityGrounds(withheld)
    if finding is not None:
        variations = _variations(nan_if_none(finding.c), splits, settings)
        finding = Finding(source=finding.source, c=finding.c, power=variations.power)
        ruling = judge(variations)
        grounds = FragilityGrounds(
            lost_settings=ruling.lost_settings,
            swap_is_weak=_swap_is_weak(splits, variations.claim),
            unstable_overlap=_unstable_overlap(curve),
        )
    answer = Fragility(
        verdict=ruling.verdict,
        summary=UNWORDED,
        withheld=withheld is not None,
        checks=ruling.checks,
        right_way_needed=ruling.right_way_needed,
        finding=finding,
        splits=_split_scores(splits),
        settings=settings,
        choices=choice_effects([(row.choices, nan_if_none(row.median)) for row in settings]),
        candidates=candidate_searches(splits),
        stability=gene_stability(splits, final, survey) if selects else None,
        group_changes=group_changes(splits),
        learning_curve=curve,
    )
    return answer, grounds


def _finding(performance: Performance, splits: Splits) -> tuple[Finding | None, Withheld | None]:
    """The significant result to test, if there is one; or else any reason to give no verdict."""
    as_given = Results(
        {key: record for key, record in splits.results.records.items() if key[0] == 0},
        [failure for failure in splits.results.failures if failure.key[0] == 0],
    )
    withheld: Withheld | None = too_many_failures(as_given)
    original, finding = splits.rebuild(0, ORIGINAL), None
    if splits.is_own and original.significant:
        finding = Finding(source="test set", c=original.c, power=None)
    else:
        signal_answer, grounds = performance.answer(signal)
        if signal_answer.verdict == "holds":
            finding = Finding(source="signal", c=performance.honest("genes").value, power=None)
        elif isinstance(grounds, Withheld):
            withheld = grounds
    return None if withheld else finding, withheld


def _variations(claim: float, splits: Splits, settings: tuple[Specification, ...]) -> Variations:
    errors = [rebuild.se for rebuild in splits.fresh() if rebuild.se > 0]
    is_fair = splits.is_own and _FAIR_SWAP <= splits.held[ORIGINAL].mean() <= 1 - _FAIR_SWAP
    return Variations(
        claim=claim,
        fresh=splits.fresh_c(),
        se=float(np.median(errors)) if errors else np.nan,
        swapped=splits.rebuild(0, SWAPPED).c if is_fair else None,
        settings={row.label: nan_if_none(row.median) for row in settings[1:]},
        own=splits.rebuild(0, ORIGINAL).c if splits.is_own else None,
    )


def _swap_is_weak(splits: Splits, claim: float) -> bool:
    return splits.is_own and splits.rebuild(0, SWAPPED).c - 0.5 < KEPT * (claim - 0.5)


def _unstable_overlap(curve: tuple[LearningPoint, ...]) -> float | None:
    overlap = next((point.overlap for point in curve if point.half), None)
    return overlap if overlap is not None and overlap < _STABLE_OVERLAP else None


def _split_scores(splits: Splits) -> SplitScores:
    fresh, original = splits.fresh_c(), splits.rebuild(0, ORIGINAL)
    tested = int(splits.held[ORIGINAL].sum())
    return SplitScores(
        training=len(splits.cohort) - tested,
        test=tested,
        own=splits.is_own,
        original=original.summary(),
        swapped=splits.rebuild(0, SWAPPED).summary(),
        fresh=tuple(rebuild.summary() for rebuild in splits.fresh()),
        median=float(np.median(fresh)),
        right_way=int(np.count_nonzero(fresh > 0.5)),
        significant=sum(rebuild.significant for rebuild in splits.fresh()),
        no_model=sum(not rebuild.built for rebuild in splits.fresh()),
        rank=1 + int(np.count_nonzero(fresh >= original.c)) if splits.is_own else None,
    )
