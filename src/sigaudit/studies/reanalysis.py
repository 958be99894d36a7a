"""Tibshirani's re-analysis of the supergenes of Dave and others (2004)."""

from typing import Any

import numpy as np

from sigaudit.audits.fragility.candidates import score_candidates
from sigaudit.audits.fragility.splits import scored
from sigaudit.audits.plan import EFFORTS
from sigaudit.audits.whole_profile import sam
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError
from sigaudit.options.base import EffortName
from sigaudit.recipes import Supergenes, SuperPC
from sigaudit.results.reanalysis import Case, Resplit, SamPlot, ScoredSearch
from sigaudit.runner.runner import Key, Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.assumptions import Assumptions, require_room
from sigaudit.sampling.folds import hold_out, stratified_order
from sigaudit.stats.genes import survey_genes
from sigaudit.stats.permutation import ALPHA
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
    name: str, title: str, cohort: Cohort, recipe: Supergenes, effort: EffortName, runner: Runner
) -> Case:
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

    def search(key: Key, rng: np.random.Generator) -> ScoredSearch:
        label, variant, swapped = variants[key[0]]
        training, test = hold_out(cohort, is_test ^ swapped)
        model = variant.rebuild(training)
        tried = score_candidates(model, training, test, recipe.ties, sizes.permutations, rng)
        assert tried is not None  # Supergenes always lists its candidates.
        frozen = scored(model, variant, training, test).summary()
        return ScoredSearch(label=label, swapped=swapped, **dict(tried), frozen=frozen)

    searches = run_all(
        runner,
        Stage(f"{name}: searches", stream=f"{name}: searches"),
        search,
        [(k,) for k in range(len(variants))],
    )
    training, test = hold_out(cohort, is_test)
    published = recipe.rebuild(training)

    def resplit(key: Key, rng: np.random.Generator) -> Resplit:
        held = np.isin(np.arange(len(cohort)), stratified_order(cohort.event, rng)[: len(test)])
        sides = hold_out(cohort, held)
        return Resplit(
            frozen=scored(published, recipe, *sides).summary(),
            rebuilt=scored(recipe.rebuild(sides[0]), recipe, *sides).summary(),
        )

    resplits = run_all(
        runner,
        Stage(f"{name}: new splits", stream=f"{name}: new splits"),
        resplit,
        [(k,) for k in range(sizes.splits)],
    )
    components = SuperPC(ties=recipe.ties)
    survey = survey_genes(cohort.within_groups()[0].patients)
    by_sam = sam(survey, cohort.outcome, sizes.permutations + 1, runner)[1]
    # The middle of the plot is a smooth line, so it is thinned. The tails are kept whole.
    ranked = np.argsort(by_sam.observed, kind="stable")
    step = -(-len(ranked) // _SAM_POINTS)
    kept = np.unique(np.concatenate((ranked[:200], ranked[::step], ranked[-200:])))
    component_model = components.rebuild(training, seed=runner.seed)
    return Case(
        name=name,
        patients=len(cohort),
        events=cohort.outcome.events,
        genes=len(cohort.genes),
        test_patients=len(test),
        recipe=recipe.label(),
        searches=tuple(searches.values()),
        resplits=tuple(resplits.values()),
        superpc=scored(component_model, components, training, test).summary(),
        sam=SamPlot(
            discoveries=int(np.count_nonzero(by_sam.q <= ALPHA)),
            least_q=by_sam.q.min(),
            expected=tuple(by_sam.expected[kept].tolist()),
            observed=tuple(by_sam.observed[kept].tolist()),
            q=tuple(by_sam.q[kept].tolist()),
        ),
        title=title,
    )
