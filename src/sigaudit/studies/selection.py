"""Selection and regression to the mean: what picking genes does to their estimates."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sigaudit.audits.gene_effects import gene_effects
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.options.base import EffortName, Level, Replicates, Sizes
from sigaudit.recipes.recipe import Count
from sigaudit.recipes.training import strongest
from sigaudit.results.claim_grounds import CheckedClaim
from sigaudit.results.selection import (
    Histograms,
    SelectionAsked,
    SelectionCell,
    SelectionPopulation,
)
from sigaudit.runner.runner import Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.assumptions import Assumptions, require_room
from sigaudit.sampling.population import Population
from sigaudit.stats.genes import GeneScreen, survey_genes
from sigaudit.storage import Listed, Settings
from sigaudit.studies.grids import divide_settings, run_all
from sigaudit.studies.selection_claims import selection_claims
from sigaudit.studies.simulation import population_truth

# Neither the printed Weibull nor its transpose censors the stated 40%, so the follow-up is set to.
PAPER = Assumptions(censored=0.4)
_REPLICATES = {"quick": (30, 10), "standard": (200, 50), "thorough": (1000, 50)}
_BINS = 80


class SelectionSettings(Settings):
    patients: Sizes = (100, 200, 400, 1000)
    top: Count = 20
    fdr: Annotated[tuple[Level, ...], Listed, Field(min_length=1, max_length=10)] = (0.2, 0.1, 0.05)
    sets: Replicates | None = None
    test_sets: Replicates | None = None


@dataclass(frozen=True, eq=False)
class _Design:
    settings: SelectionSettings
    population: Population
    is_real: Flags
    marginal: Floats
    edges: Floats
    tests: int

    def validation_sizes(self, patients: int) -> list[int]:
        """The study's own size and, for the smallest and the largest, the other of the two."""
        first, last = self.settings.patients[0], self.settings.patients[-1]
        return sorted({patients, {first: last, last: first}.get(patients, patients)})


@dataclass(frozen=True)
class _Tally:
    """Sums over the genes of one list. Only the list of top genes has histograms."""

    sums: dict[str, float]
    histograms: dict[str, Ints]

    def __add__(self, other: "_Tally") -> "_Tally":
        return _Tally(
            {name: value + other.sums[name] for name, value in self.sums.items()},
            {name: counts + other.histograms[name] for name, counts in self.histograms.items()},
        )


@dataclass(frozen=True)
class SelectionFindings:
    settings: SelectionAsked
    population: SelectionPopulation
    cells: tuple[SelectionCell, ...]
    other_levels: tuple[SelectionCell, ...]
    edges: tuple[float, ...]
    histograms: tuple[Histograms, ...]
    claims: list[CheckedClaim]


def selection_study(given: dict[str, Any], effort: EffortName, runner: Runner) -> SelectionFindings:
    settings, changes = divide_settings(SelectionSettings, given, PAPER)
    assumed, (sets, tests) = PAPER.changed(**changes), _REPLICATES[effort]
    sets, tests = settings.sets or sets, settings.test_sets or tests
    require_room(settings.patients[-1], assumed.genes)
    population, coef = assumed.population(), assumed.coefficients()
    truth, marginal = population_truth(population), population.marginal
    reach = np.abs(marginal).max() + 5 / np.sqrt(
        settings.patients[0] * (1 - population.censored_share)
    )
    edges = np.linspace(-reach, reach, _BINS + 1)
    design = _Design(settings, population, coef != 0, marginal, edges, tests)

    keys = [(n, number) for n in settings.patients for number in range(sets)]
    records = run_all(
        runner,
        Stage("identification sets", stream="identification sets"),
        lambda key, rng: _one_set(design, key[0], rng),
        keys,
    )
    totals: dict[tuple[int, int, float], _Tally] = {}
    for (n, _), tallies in records.items():
        for (size, level), tally in tallies.items():
            key = n, size, level
            totals[key] = totals[key] + tally if key in totals else tally
    cells = [_cell(*key, tally.sums, design) for key, tally in totals.items()]
    real, first_levels = design.is_real, (None, settings.fdr[0])
    described = SelectionPopulation(
        **dict(truth),
        coef=np.abs(coef[real]).mean() if real.any() else None,
        marginal_coef=(np.sign(coef) * marginal)[real].mean() if real.any() else None,
    )
    asked = assumed.model_dump() | settings.model_dump() | {"sets": sets, "test_sets": tests}
    return SelectionFindings(
        settings=SelectionAsked.model_validate({**asked, "effort": effort, "seed": runner.seed}),
        population=described,
        cells=tuple(cell for cell in cells if cell.level in first_levels),
        other_levels=tuple(cell for cell in cells if cell.level not in first_levels),
        edges=tuple(edges.tolist()),
        histograms=tuple(
            Histograms.model_validate({"n": n, "n_validation": size, **tally.histograms})
            for (n, size, _), tally in totals.items()
            if tally.histograms
        ),
        claims=selection_claims(cells, described.coef, settings.fdr),
    )


def _one_set(
    design: _Design, patients: int, rng: np.random.Generator
) -> dict[tuple[int, float], _Tally]:
    """Sums over the genes, by the validation sets' size and the FDR, which for the top is 0."""
    cohort = design.population.draw(patients, rng).cohort().without_covariates()
    table = gene_effects(cohort, "efron")
    coef, shrunk, z, q = (table[name].to_numpy() for name in ("coef", "coef_shrunk", "z", "q"))
    lists = {0.0: strongest(z, design.settings.top)}
    lists |= {level: np.flatnonzero(q <= level) for level in design.settings.fdr}
    lists = {level: genes[~np.isnan(coef[genes])] for level, genes in lists.items()}
    measured = np.unique(np.concatenate(list(lists.values())))
    # An effect of either sign is counted in its own direction.
    side = np.where(design.marginal < 0, -1.0, 1.0)
    coef, shrunk, truth = side * coef, side * shrunk, side * design.marginal
    is_null = (truth == 0) & ~design.is_real

    tallies = {}
    for size in design.validation_sizes(patients):
        again = side[measured] * _validation_estimates(design, measured, size, rng)
        for level, genes in lists.items():
            true, false = genes[design.is_real[genes]], genes[is_null[genes]]
            later = again[:, np.searchsorted(measured, genes)]
            later, forward = (
                later[~np.isnan(later)],
                np.nanmean(later, axis=0) * np.sign(coef[genes]),
            )
            sums = {
                "sets": 1,
                "selected": len(genes),
                "true_positives": len(true),
                "false_positives": len(false),
                "fdr": len(false) / max(len(genes), 1),
                "true_estimate": coef[true].sum(),
                "true_truth": truth[true].sum(),
                "true_corrected": shrunk[true].sum(),
                "false_estimate": np.abs(coef[false]).sum(),
                "false_corrected": np.abs(shrunk[false]).sum(),
                "estimate": np.abs(coef[genes]).sum(),
                "corrected": np.abs(shrunk[genes]).sum(),
                "validation": forward.sum(),
                "error": np.sum((coef - truth)[genes] ** 2),
                "corrected_error": np.sum((shrunk - truth)[genes] ** 2),
                "real_estimate": np.nanmean(coef[design.is_real])
                if design.is_real.any()
                else np.nan,
                "null_variance": np.nanmean(coef[is_null] ** 2) if is_null.any() else np.nan,
            }
            groups = {
                "null": coef[is_null],
                "real": coef[design.is_real],
                "false_positives": coef[false],
                "true_positives": coef[true],
                "selected": coef[genes],
                "corrected": shrunk[genes],
                "validation": later,
            }
            histograms = {
                name: np.histogram(values, design.edges)[0]
                for name, values in (() if level else groups.items())
            }
            tallies[size, level] = _Tally(sums, histograms)
    return tallies


def _validation_estimates(
    design: _Design, genes: Ints, size: int, rng: np.random.Generator
) -> Floats:
    """Validation sets × genes."""
    population = design.population.only(genes)

    def estimates(cohort: Cohort) -> Floats:
        survey, none = survey_genes(cohort.patients), np.empty((size, 0))
        return GeneScreen(survey, cohort.outcome.risk_sets(), none).fits().coef

    return np.array([estimates(population.draw(size, rng).cohort()) for _ in range(design.tests)])


def _cell(
    n: int, size: int, level: float, sums: dict[str, float], design: _Design
) -> SelectionCell:
    def ratio(above: str, below: str) -> float:
        return float(sums[above] / sums[below]) if sums[below] else np.nan

    true, false = ratio("true_positives", "sets"), ratio("false_positives", "sets")
    real = int(design.is_real.sum())
    null = int(np.count_nonzero((design.marginal == 0) & ~design.is_real))
    return SelectionCell(
        n=n,
        n_validation=size,
        selector="fdr" if level else "top-genes",
        level=level or None,
        selected=ratio("selected", "sets"),
        true_positives=true,
        false_positives=false,
        false_negatives=real - true,
        true_negatives=null - false,
        fdr=ratio("fdr", "sets"),
        power=true / real if real else None,
        mean_true_positive_estimate=ratio("true_estimate", "true_positives"),
        mean_true_positive_truth=ratio("true_truth", "true_positives"),
        mean_true_positive_corrected=ratio("true_corrected", "true_positives"),
        mean_false_positive_estimate=ratio("false_estimate", "false_positives"),
        mean_false_positive_corrected=ratio("false_corrected", "false_positives"),
        mean_selected_estimate=ratio("estimate", "selected"),
        mean_selected_corrected=ratio("corrected", "selected"),
        mean_selected_validation=ratio("validation", "selected"),
        corrected_error_share=ratio("corrected_error", "error"),
        mean_real_estimate=ratio("real_estimate", "sets"),
        null_sd=np.sqrt(ratio("null_variance", "sets")),
    )
