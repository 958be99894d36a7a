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
from sigaudit.audits.fragility.verdict import KEPT, Variations, judge, no_finding
from sigaudit.audits.performance import Performance
from sigaudit.audits.plan import Summary
from sigaudit.audits.signal import signal
from sigaudit.audits.verdicts import too_many_failures
from sigaudit.recipes.variants import variants_of
from sigaudit.runner.runner import Results
from sigaudit.stats.genes import survey_genes

_FAIR_SWAP = 0.4  # the least share of the patients on the smaller side


def fragility(performance: Performance) -> Summary:
    plan, final = performance.plan, performance.models["genes"]
    splits = Splits(plan, plan.everyone or plan.cohort, variants_of(plan.recipe, plan.grid))
    settings, survey = (
        specifications(splits),
        survey_genes(splits.cohort.within_groups()[0].patients),
    )
    selects = selects_genes(final, survey)
    verdict, curve = (
        _verdict(performance, splits, settings),
        learning_curve(splits, survey if selects else None),
    )
    if verdict["verdict"] == "robust":
        verdict["summary"] += _reservations(splits, verdict, curve)
    return {
        **verdict,
        "splits": _split_summary(splits),
        "settings": settings,
        "choices": choice_effects(settings),
        "candidates": candidate_searches(splits),
        "stability": gene_stability(splits, final, survey) if selects else None,
        "group_changes": group_changes(splits),
        "learning_curve": curve,
    }


def _verdict(performance: Performance, splits: Splits, settings: list[Summary]) -> Summary:
    fresh, original = splits.fresh_c(), splits.rebuild(0, ORIGINAL)
    as_given = Results(
        {key: record for key, record in splits.results.records.items() if key[0] == 0},
        [failure for failure in splits.results.failures if failure.key[0] == 0],
    )
    withheld = too_many_failures(as_given)
    finding: Summary | None = None
    if splits.is_own and original.significant:
        finding = {"source": "test set", "c": original.c}
    elif (tested := performance.answer(signal))["verdict"] == "holds":
        finding = {"source": "signal", "c": performance.honest("genes").value}
    elif tested["withheld"]:
        withheld = tested["summary"]
    if finding is None or withheld:
        return {**no_finding(fresh, has_split=splits.is_own, withheld=withheld), "finding": None}

    errors = [rebuild.se for rebuild in splits.fresh() if rebuild.se > 0]
    fair = splits.is_own and _FAIR_SWAP <= splits.held[ORIGINAL].mean() <= 1 - _FAIR_SWAP
    found = Variations(
        claim=float(finding["c"]),
        fresh=fresh,
        se=float(np.median(errors)) if errors else np.nan,
        swapped=splits.rebuild(0, SWAPPED).c if fair else None,
        settings={row["label"]: float(row["median"]) for row in settings[1:]},
        own=original.c if splits.is_own else None,
    )
    return {**judge(found), "finding": {**finding, "power": found.power}}


def _reservations(splits: Splits, verdict: Summary, curve: list[Summary]) -> str:
    """What does not count in the verdict, but would mislead if "robust" stood alone."""
    text, swapped = "", splits.rebuild(0, SWAPPED).c
    if splits.is_own and swapped - 0.5 < KEPT * (verdict["finding"]["c"] - 0.5):
        patients = splits.held[ORIGINAL].sum()
        text += f" Built on your {patients:,} test patients instead, it has C = {swapped:.2f}."
    overlap = next((point["overlap"] for point in curve if point["half"]), None)
    if overlap is not None and overlap < 0.5:
        text += f" The gene list is not stable: two halves of the patients share {overlap:.0%}."
    return text


def _split_summary(splits: Splits) -> Summary:
    fresh, original = splits.fresh_c(), splits.rebuild(0, ORIGINAL)
    tested = int(splits.held[ORIGINAL].sum())
    return {
        "training": len(splits.cohort) - tested,
        "test": tested,
        "own": splits.is_own,
        "original": original.summary(),
        "swapped": splits.rebuild(0, SWAPPED).summary(),
        "fresh": [rebuild.summary() for rebuild in splits.fresh()],
        "median": np.median(fresh),
        "right_way": np.count_nonzero(fresh > 0.5),
        "significant": sum(rebuild.significant for rebuild in splits.fresh()),
        "no_model": sum(not rebuild.built for rebuild in splits.fresh()),
        "rank": 1 + np.count_nonzero(fresh >= original.c) if splits.is_own else None,
    }
