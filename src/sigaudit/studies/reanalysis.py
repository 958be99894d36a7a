"""Tibshirani's re-analysis of the supergenes of Dave and others (2004)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sigaudit.audits.fragility.candidates import score_candidates
from sigaudit.audits.fragility.splits import scored
from sigaudit.audits.plan import EFFORTS, Summary
from sigaudit.audits.whole_profile import sam
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError, counted, p_value
from sigaudit.options.base import EffortName
from sigaudit.recipes import Supergenes, SuperPC
from sigaudit.runner.runner import Key, Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.assumptions import Assumptions, require_room
from sigaudit.sampling.folds import hold_out, stratified_order
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.permutation import ALPHA
from sigaudit.studies.claims import claim
from sigaudit.studies.grids import run_all

DAVE_PATIENTS = 191
DAVE = Assumptions(
    genes=49_000,
    real_genes=0,
    effect=(0.9,),
    module_size=40,
    modules=150,
    correlation=0.5,
    together=True,
)
_SAM_POINTS = 2000


def simulated_cases(changes: dict[str, Any]) -> dict[str, tuple[str, Assumptions]]:
    """`effect` is that of a whole module's activity, per standard deviation."""
    if "real_genes" in changes:
        raise InputError("The real genes of this study are whole modules. Set module_size instead.")
    shape = DAVE.changed(**changes)
    size, strength = shape.module_size, shape.effect[0]
    each = strength / (size * np.sqrt(shape.correlation or 1 / size))
    opposed = {"real_genes": 2 * size, "effect": (each,) * size + (-each,) * size}
    opposed["pair_correlation"] = shape.pair_correlation or 0.6 * bool(shape.correlation)
    return {
        "no_effect": ("no effect", shape.changed(real_genes=0)),
        "real_effect": ("one real module", shape.changed(real_genes=size, effect=each)),
        "synergy": ("two correlated modules with opposite effects", shape.changed(**opposed)),
    }


def simulated_cohort(assumed: Assumptions, patients: int, rng: np.random.Generator) -> Cohort:
    require_room(patients, assumed.genes)
    sample = assumed.population().draw(patients, rng)
    split = np.where(np.arange(patients) < patients // 2, "train", "test")
    return Cohort(sample.expression, sample.time, sample.event, split=split)


def reanalyse(
    name: str, cohort: Cohort, recipe: Supergenes, effort: EffortName, runner: Runner
) -> Summary:
    is_test, cohort, sizes = (
        cohort.is_test,
        cohort.without_covariates().without_split(),
        EFFORTS[effort],
    )
    assert is_test is not None
    wider = recipe.resized(1.2)
    labels = f"sizes {wider.smallest} to {wider.largest}"
    variants = [
        ("as given", recipe, False),
        ("as given", recipe, True),
        (labels, wider, False),
        (labels, wider, True),
        ("maximal clusters only", recipe.changed(nested=False), True),
    ]

    def search(key: Key, rng: np.random.Generator) -> Summary:
        label, variant, swapped = variants[key[0]]
        training, test = hold_out(cohort, is_test ^ swapped)
        model = variant.rebuild(training)
        found = score_candidates(model, training, test, recipe.ties, sizes.permutations, rng) or {}
        frozen = scored(model, variant, training, test).summary()
        return {"label": label, "swapped": swapped, **found, "frozen": frozen}

    searches = run_all(
        runner,
        Stage(f"{name}: searches", stream=f"{name}: searches"),
        search,
        [(k,) for k in range(len(variants))],
    )
    training, test = hold_out(cohort, is_test)
    published = recipe.rebuild(training)

    def resplit(key: Key, rng: np.random.Generator) -> Summary:
        held = np.isin(np.arange(len(cohort)), stratified_order(cohort.event, rng)[: len(test)])
        sides = hold_out(cohort, held)
        return {
            "frozen": scored(published, recipe, *sides).summary(),
            "rebuilt": scored(recipe.rebuild(sides[0]), recipe, *sides).summary(),
        }

    resplits = run_all(
        runner,
        Stage(f"{name}: new splits", stream=f"{name}: new splits"),
        resplit,
        [(k,) for k in range(sizes.splits)],
    )
    components = SuperPC(ties=recipe.ties)
    survey = survey_genes(cohort.within_groups()[0].patients)
    found = sam(survey, cohort.outcome, sizes.permutations + 1, runner)[1]
    # The middle of the plot is a smooth line, so it is thinned. The tails are kept whole.
    ranked = np.argsort(found.observed, kind="stable")
    step = -(-len(ranked) // _SAM_POINTS)
    kept = np.unique(np.concatenate((ranked[:200], ranked[::step], ranked[-200:])))
    return {
        "name": name,
        "patients": len(cohort),
        "events": cohort.outcome.events,
        "genes": len(cohort.genes),
        "test_patients": len(test),
        "recipe": recipe.label(),
        "searches": list(searches.values()),
        "resplits": list(resplits.values()),
        "superpc": scored(
            components.rebuild(training, seed=runner.seed), components, training, test
        ).summary(),
        "sam": {
            "discoveries": np.count_nonzero(found.q <= ALPHA),
            "least_q": found.q.min(),
            "expected": found.expected[kept],
            "observed": found.observed[kept],
            "q": found.q[kept],
        },
    }


def reanalysis_claims(cases: list[Summary]) -> list[Summary]:
    """They are about Dave's cohort. Here each says whether the same is seen in another."""

    def best_pair(case: Summary, variant: int, significant: bool) -> tuple[str, bool | None]:
        chosen = case["searches"][variant]["pairs"]["chosen"]
        text = p_value(chosen[0]["test_p"]) if chosen else "no pair could be built"
        if variant and not best_pair(case, 0, True)[1]:
            return f"{text}, with no finding to lose", None
        return text, bool(chosen and chosen[0]["test_p"] < ALPHA) == significant

    def count(case: Summary, variant: int, kind: str = "pairs") -> tuple[str, bool | None]:
        found = case["searches"][variant][kind]
        text = f"{found['significant']:,} of {found['count']:,}, against {found['expected']:,.0f}"
        text += f"; by shuffling, {p_value(found['p'])}"
        if not found["count"]:
            return "none could be built", None
        return text, bool(found["significant"] < found["expected"])

    def frozen(case: Summary) -> tuple[str, bool | None]:
        fixed, rebuilt = (
            sum(s[kind]["significant"] for s in case["resplits"]) for kind in ("frozen", "rebuilt")
        )
        total = len(case["resplits"])
        return f"{fixed} of {total} frozen, {rebuilt} rebuilt", fixed > total / 2

    def components(case: Summary) -> tuple[str, bool | None]:
        found = case["superpc"]
        text = (
            f"C = {found['c']:.2f}, {p_value(found['p'])}" if found["built"] else "no gene was kept"
        )
        return text, not found["significant"]

    lost, fewer = (
        "The best pair's test p is not under 0.05.",
        "Fewer than 5% have a test p under 0.05.",
    )
    statements: list[tuple[str, str, Callable[[Summary], tuple[str, bool | None]]]] = [
        (
            "The best training pair is significant in the test set.",
            "Its p is under 0.05.",
            lambda c: best_pair(c, 0, True),
        ),
        (
            "Yet fewer pairs are significant there than chance gives: 239 against 735.",
            fewer,
            lambda c: count(c, 0),
        ),
        ("With the halves swapped, the finding vanishes.", lost, lambda c: best_pair(c, 1, False)),
        ("Then 5 pairs are significant, against 447.", fewer, lambda c: count(c, 1)),
        ("And no single cluster is.", fewer, lambda c: count(c, 1, "singles")),
        (
            "With slightly larger clusters, the finding vanishes.",
            lost,
            lambda c: best_pair(c, 2, False),
        ),
        ("Then 85 pairs are significant, against 581.", fewer, lambda c: count(c, 2)),
        (
            "It vanishes with larger clusters and the halves swapped.",
            lost,
            lambda c: best_pair(c, 3, False),
        ),
        (
            "Swapped, with maximal clusters only, no pair is significant.",
            fewer,
            lambda c: count(c, 4),
        ),
        (
            "SAM finds little or nothing, and would miss two clusters that only work together.",
            "It calls no gene at q ≤ 0.05, in all the patients.",
            lambda c: (counted(int(c["sam"]["discoveries"]), "gene"), not c["sam"]["discoveries"]),
        ),
        (
            "Supervised principal components find little or nothing.",
            "Their score is not significant in the test set.",
            components,
        ),
        (
            "The frozen model is significant on new random halves, which proves nothing.",
            "It is significant on most of them, though they hold its own training patients.",
            frozen,
        ),
    ]
    return [
        claim(text, test, {case["name"]: find(case) for case in cases})
        for text, test, find in statements
    ]
