"""Comparative optimism of genes and clinical variables (Truntzer, Maucort-Boulch and Roy, 2008)."""

import itertools
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from pydantic import Field

from sigaudit.cohort.outcome import Outcome
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.kernels.cox import UNBOUNDED, Maximum
from sigaudit.kernels.risk_sets import RiskSets
from sigaudit.options.base import Counts, EffortName, Positive, Replicates, Sizes
from sigaudit.recipes import TGD, TopGenes
from sigaudit.recipes.recipe import Count, SignatureRecipe
from sigaudit.results.claim_grounds import CheckedClaim
from sigaudit.results.optimism import GridPoint, OptimismAsked, OptimismCell, TrainingSets
from sigaudit.results.population import Truth
from sigaudit.runner.runner import Key, Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.assumptions import Assumptions, require_room
from sigaudit.sampling.population import Population
from sigaudit.stats.cox import maximise
from sigaudit.stats.rho2 import rho2, whole_rho2
from sigaudit.storage import Listed, Settings
from sigaudit.studies.claims import nearest
from sigaudit.studies.grids import divide_settings, run_all
from sigaudit.studies.optimism_claims import optimism_claims
from sigaudit.studies.simulation import population_truth

# The text prints shape 5 and scale 2, which censor 20% and not the 40% that it states.
PAPER = Assumptions(covariates=(0.5, 0.4), shape=2, scale=5, follow_up=8)
_REPLICATES = {"quick": (20, 10), "standard": (60, 50), "thorough": (200, 50)}

_Row: TypeAlias = dict[str, float | str]  # of the table of training sets


class OptimismSettings(Settings):
    patients: Sizes = (50, 100, 200, 400)
    genes: Counts = (500, 1000, 2000, 4000)
    real_genes: Counts = (5, 10, 20)
    selectors: Annotated[
        tuple[Literal["top-genes", "tgd", "tgd-30"], ...], Listed, Field(min_length=1)
    ] = ("top-genes", "tgd", "tgd-30")
    top: Count = 20
    tau: Annotated[float, Field(ge=0, le=1)] = 0.8
    rate: Positive = 0.03
    tgd_genes: Count = 30
    sets: Replicates | None = None
    test_sets: Replicates | None = None

    def recipes(self) -> dict[str, SignatureRecipe]:
        descent = TGD(tau=self.tau, rate=self.rate)
        recipes = {
            "top-genes": TopGenes(k=self.top),
            "tgd": descent,
            "tgd-30": descent.changed(genes=self.tgd_genes, most_steps=10_000),
        }
        return {name: recipes[name] for name in self.selectors}


@dataclass(frozen=True)
class OptimismFindings:
    settings: OptimismAsked
    shown: GridPoint
    population: Truth
    claims: list[CheckedClaim]
    cells: tuple[OptimismCell, ...]
    sets: TrainingSets


def optimism_study(given: dict[str, Any], effort: EffortName, runner: Runner) -> OptimismFindings:
    settings, changes = divide_settings(OptimismSettings, given, PAPER)
    sets, tests = _REPLICATES[effort]
    sets, tests, recipes = settings.sets or sets, settings.test_sets or tests, settings.recipes()
    grid = settings.patients, settings.genes, settings.real_genes
    require_room(settings.patients[-1], settings.genes[-1])
    assumed = {
        (p, p1): PAPER.changed(**changes, genes=p, real_genes=p1)
        for p, p1 in itertools.product(*grid[1:])
    }
    populations = {cell: (a.population(), a.coefficients() != 0) for cell, a in assumed.items()}
    shown = tuple(map(nearest, grid, (100, 1000, 10)))
    cells = list(itertools.product(*grid))
    if effort == "quick":  # The figures and the claims vary one thing at a time.
        cells = [cell for cell in cells if np.count_nonzero(np.array(cell) != shown) <= 1]

    def trial(key: Key, rng: np.random.Generator) -> list[_Row]:
        return one_training_set(*populations[key[1], key[2]], key[0], recipes, tests, rng)

    keys = [(*cell, number) for cell in cells for number in range(sets)]
    records = run_all(runner, Stage("training sets", stream="training sets"), trial, keys)
    table = pd.DataFrame(
        {**dict(zip(("n", "p", "p1", "set"), key, strict=True)), **row}
        for key, rows in records.items()
        for row in rows
    )
    truths = {cell: population_truth(population) for cell, (population, _) in populations.items()}
    _add_differences(table, truths)
    medians = table.drop(columns="set").groupby(["n", "p", "p1", "selector"], sort=False)
    summary = (
        medians.median()
        .assign(
            empty=medians["selected"].agg(lambda sizes: (sizes == 0).mean()),
            unbounded=medians["unbounded"].mean(),
        )
        .reset_index()
    )
    usual = assumed[shown[1], shown[2]]
    asked = usual.model_dump() | settings.model_dump() | {"sets": sets, "test_sets": tests}
    point = GridPoint(n=shown[0], p=shown[1], p1=shown[2])
    return OptimismFindings(
        settings=OptimismAsked.model_validate({**asked, "effort": effort, "seed": runner.seed}),
        shown=point,
        population=truths[point.p, point.p1],
        claims=optimism_claims(summary, point),
        cells=tuple(map(OptimismCell.model_validate, summary.to_dict("records"))),
        sets=TrainingSets.model_validate(dict(table)),
    )


def one_training_set(
    population: Population,
    is_real: Flags,
    patients: int,
    recipes: dict[str, SignatureRecipe],
    tests: int,
    rng: np.random.Generator,
) -> list[_Row]:
    """A row for each way of selecting genes. They share the training set and the test sets."""
    training = population.draw(patients, rng)
    cohort = training.cohort().without_covariates()
    chosen = {
        name: np.array(recipe.rebuild(cohort, seed=rng).genes, np.int64)
        for name, recipe in recipes.items()
    }
    measured = np.unique(np.concatenate(list(chosen.values())))
    new = population.only(measured).draw(tests * patients, rng)
    parts = [slice(first, first + patients) for first in range(0, tests * patients, patients)]
    test_sets = [Outcome(new.time[part], new.event[part]).risk_sets() for part in parts]

    rows: list[_Row] = []
    width = training.clinical.shape[1]
    for name, genes in chosen.items():
        design = np.hstack((training.clinical, training.expression[:, genes]))
        fit, real = maximise(design, cohort.outcome.risk_sets()), is_real[genes]
        predictor = design @ fit.coef
        later = np.hstack((new.clinical, new.expression[:, np.searchsorted(measured, genes)]))
        frozen = np.column_stack((new.clinical, later[:, width:] @ fit.coef[width:]))
        on_tests = [
            (*_blocks(later[part], maximise(later[part], sets), real), _frozen(frozen[part], sets))
            for part, sets in zip(parts, test_sets, strict=True)
        ]
        blocks = ("genes", "clinical", "true_positives", "genes_frozen")
        rows.append(
            {
                "selector": name,
                "selected": len(genes),
                "true_positives": int(real.sum()),
                "unbounded": UNBOUNDED in fit.status,
                **{
                    f"rho2_train_{b}": v
                    for b, v in zip(blocks, _blocks(design, fit, real), strict=False)
                },
                "rho2_train_genes_partial": rho2(predictor, given=design[:, :width]),
                "rho2_train_clinical_partial": rho2(predictor, given=design[:, width:]),
                **{
                    f"rho2_test_{b}": v
                    for b, v in zip(blocks, np.mean(on_tests, axis=0), strict=True)
                },
            }
        )
    return rows


def _blocks(design: Floats, fit: Maximum, is_real: Flags) -> tuple[float, ...]:
    """rho² of the own linear predictor of the genes, of the covariates and of the real genes."""
    width = design.shape[1] - len(is_real)
    weights = np.zeros((3, design.shape[1]))
    weights[0, width:], weights[1, :width] = fit.coef[width:], fit.coef[:width]
    weights[2, width:] = fit.coef[width:] * is_real
    return tuple(map(whole_rho2, weights @ design.T))


def _frozen(design: Floats, sets: RiskSets) -> float:
    """The last column is the training model's gene score, which gets one slope and no more."""
    return whole_rho2(max(maximise(design, sets).coef[-1], 0.0) * design[:, -1])


def _add_differences(table: pd.DataFrame, truths: dict[tuple[int, int], Truth]) -> None:
    for block in ("genes", "clinical"):
        cells = zip(table["p"], table["p1"], strict=True)
        truth = np.array([getattr(truths[cell], f"rho2_{block}") for cell in cells], np.float64)
        train, test = table[f"rho2_train_{block}"], table[f"rho2_test_{block}"]
        table[f"rho2_population_{block}"] = truth
        table[f"delta_train_test_{block}"] = train - test
        truth[truth < 1e-12] = np.nan  # The other two differences are relative.
        table[f"delta_train_population_{block}"] = train / truth - 1
        table[f"delta_test_population_{block}"] = test / truth - 1
