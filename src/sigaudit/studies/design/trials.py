"""Simulated studies of one size, and what each would have found."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from sigaudit.audits.user_split import held_out_z
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.signature import Model, Signature, risk_of
from sigaudit.recipes.training import strongest
from sigaudit.runner.runner import Key, Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.population import Population, Sample
from sigaudit.stats.concordance import harrell_c
from sigaudit.stats.cox import maximise, two_sided_p
from sigaudit.stats.genes import GeneScreen, false_discovery_rates, survey_genes
from sigaudit.studies.grids import run_all

NEW_PATIENTS = 3000
_FEWEST_EVENTS = 3
_NEGLIGIBLE = 0.02  # a coefficient per standard deviation


@dataclass(frozen=True, eq=False)
class Prospect:
    """The population that a study will draw on, and how it will be analysed."""

    population: Population
    marginal: Floats
    is_real: Flags
    recipe: Recipe
    fdr: float
    top: int
    names: tuple[str, ...] | None = None

    @property
    def is_null(self) -> Flags:
        return ~self.is_real & (np.abs(self.marginal) < _NEGLIGIBLE)

    def simulate(
        self,
        runner: Runner,
        stage: Stage,
        patients: int,
        studies: int,
        *,
        with_model: bool,
        validation: int = 0,
    ) -> pd.DataFrame:
        """A row for each study. A `validation` of that many patients needs the model."""

        def trial(key: Key, rng: np.random.Generator) -> tuple[dict[str, float], Ints]:
            sample = self.population.draw(patients, rng)
            found, top = self._screen(sample)
            return found | (self._model(sample, validation, rng) if with_model else {}), top

        keys = [(patients, number) for number in range(studies)]
        rows, lists = zip(*run_all(runner, stage, trial, keys).values(), strict=True)
        # Each list is compared with the next study's.
        shared = [
            len(np.intersect1d(a, b)) for a, b in zip(lists, (*lists[1:], lists[0]), strict=True)
        ]
        return pd.DataFrame(rows).assign(overlap=np.array(shared) / self.top)

    def _screen(self, sample: Sample) -> tuple[dict[str, float], Ints]:
        cohort, none = sample.cohort(), np.empty((len(sample.time), 0))
        sets = cohort.outcome.risk_sets()
        z = GeneScreen(survey_genes(cohort.patients), sets, none).z()
        right_way = z * self.marginal > 0
        true, false = self.is_real & right_way, self.is_null | ~right_way
        called, top = false_discovery_rates(two_sided_p(z)) <= self.fdr, strongest(z, self.top)
        best = cohort.with_genes([cohort.genes[gene] for gene in top])
        estimates = np.abs(GeneScreen(survey_genes(best.patients), sets, none).fits().coef)
        known = ~np.isnan(estimates)
        seen, truth = estimates[known].sum(), (np.sign(z) * self.marginal)[top][known].sum()
        found = {
            "events": cohort.outcome.events,
            "discoveries": np.count_nonzero(called & true),
            "false_discoveries": np.count_nonzero(called & false),
            "fdr": np.count_nonzero(called & false) / max(int(called.sum()), 1),
            "power": np.count_nonzero(called & true) / max(int(self.is_real.sum()), 1),
            "top_false": np.count_nonzero(false[top]) / self.top,
            "top_estimate": seen / max(known.sum(), 1),
            "top_truth": truth / max(known.sum(), 1),
            "inflation": seen / truth if truth > 0 else np.inf,
        }
        return found, top

    def _model(self, sample: Sample, validation: int, rng: np.random.Generator) -> dict[str, float]:
        cohort = sample.cohort(self.names).without_covariates()
        if cohort.outcome.events < _FEWEST_EVENTS:  # Such a study finds nothing, and still counts.
            nothing = {"confirmed": 0.0, "confirmed_simulated": 0.0, "c_margin": np.nan}
            return {"apparent_c": 0.5, "c": 0.5, "optimism": 0.0, **(nothing if validation else {})}
        model = self.recipe.rebuild(cohort, seed=rng)
        apparent = harrell_c(risk_of(model, cohort.patients), cohort.outcome).value
        risk, new = self._new_patients(model, cohort, NEW_PATIENTS, rng)
        outcome = new.cohort().outcome
        true = harrell_c(risk, outcome)
        found = {"apparent_c": apparent, "c": true.value, "optimism": apparent - true.value}
        if not validation:
            return found
        # Hsieh and Lavori: z has the mean coefficient × standard deviation × root of the events.
        effect = maximise(risk[:, None], outcome.risk_sets()).coef[0] * risk.std()
        mean_z = effect * np.sqrt(validation * outcome.events / NEW_PATIENTS)
        risk, new = self._new_patients(model, cohort, validation, rng)
        z = held_out_z(risk, new.cohort().outcome.risk_sets())
        return found | {
            "confirmed": float(ndtr(mean_z - ndtri(0.975))) if effect else 0.0,
            "confirmed_simulated": float(z > ndtri(0.975)),
            "c_margin": float(ndtri(0.975) * true.se * np.sqrt(NEW_PATIENTS / validation))
            or np.nan,
        }

    def _new_patients(
        self, model: Model, cohort: Cohort, count: int, rng: np.random.Generator
    ) -> tuple[Floats, Sample]:
        names = model.genes if isinstance(model, Signature) else cohort.genes
        population = self.population.only(cohort.patients.table.columns(names))
        new = population.draw(count, rng)
        return risk_of(model, new.cohort(names).patients.without_covariates()), new
