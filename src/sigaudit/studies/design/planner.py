"""A study plan: what each size would find, the size for a target, and how to divide a total."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError
from sigaudit.options.base import EffortName
from sigaudit.options.studies import DesignOptions
from sigaudit.recipes.recipe import Recipe
from sigaudit.results.base import nan_if_none
from sigaudit.results.design import (
    AssumedDesignAsked,
    BestDivision,
    DesignAsked,
    DesignPopulation,
    Division,
    OneGene,
    StudySize,
    Target,
)
from sigaudit.results.estimates import UNWORDED
from sigaudit.runner.runner import Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.assumptions import Assumptions, require_room
from sigaudit.studies.design.closed_forms import events_for_one_gene, expected_screen
from sigaudit.studies.design.pilot import population_like, usable_names
from sigaudit.studies.design.targets import refuse_unreachable, size_for
from sigaudit.studies.design.trials import Prospect
from sigaudit.studies.grids import divide_settings
from sigaudit.studies.simulation import population_truth

_STUDIES = {"quick": 20, "standard": 100, "thorough": 400}
_DISCOVERY_SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_RANGES = ("discoveries", "top_false", "overlap", "c", "apparent_c")


@dataclass(frozen=True)
class PlannedStudy:
    settings: DesignAsked
    target: Target | None
    division: BestDivision | None
    sizes: tuple[StudySize, ...]
    population: DesignPopulation


def plan_study(
    given: dict[str, Any], pilot: Cohort | None, recipe: Recipe, effort: EffortName, runner: Runner
) -> PlannedStudy:
    settings, changes = divide_settings(DesignOptions, given, Assumptions())
    studies, assumptions, matched = settings.sets or _STUDIES[effort], {}, None
    if pilot is None:
        assumed = Assumptions().changed(**changes)
        population, assumptions = assumed.population(), assumed.model_dump()
        is_real = assumed.coefficients() != 0
    elif changes.keys() - {"censored"}:
        name = min(changes.keys() - {"censored"})
        raise InputError(f"The pilot settles {name}. Of its population, only censored can be set.")
    else:
        population, matched = population_like(pilot, runner)
        if (share := Assumptions().changed(**changes).censored) is not None:
            population = population.censoring(share)
        is_real = np.abs(population.marginal) >= settings.smallest_effect
    require_room(max(settings.patients[-1], settings.total or 0), population.genes)
    names = None if pilot is None else usable_names(pilot)
    top = min(settings.top, population.genes)
    prospect = Prospect(population, population.marginal, is_real, recipe, settings.fdr, top, names)
    truth = population_truth(population)
    refuse_unreachable(settings.target, prospect, nan_if_none(truth.c_ceiling))

    target, division = None, None
    if settings.target:
        target = size_for(settings.target, settings.assurance, prospect, studies, runner)
    sizes = sorted({*settings.patients, *([] if pilot is None else [len(pilot)])})
    by_size = tuple(_size(prospect, patients, studies, runner) for patients in sizes)
    if settings.total:
        division = _division(prospect, settings.total, settings.assurance, studies, runner)
    described = DesignPopulation(
        **dict(truth),
        genes=population.genes,
        real_genes=int(is_real.sum()),
        pilot=matched,
        correlated_genes=int(np.count_nonzero(~is_real & ~prospect.is_null)),
        factors=len(population.factor_effect),
        one_gene=_one_gene(prospect, settings.assurance),
    )
    asked = settings.model_dump() | {"sets": studies, "top": top, "recipe": recipe.label()}
    settings_model = AssumedDesignAsked if pilot is None else DesignAsked
    in_full = settings_model.model_validate(
        {**assumptions, **asked, "effort": effort, "seed": runner.seed}
    )
    return PlannedStudy(in_full, target, division, by_size, described)


def _size(prospect: Prospect, patients: int, studies: int, runner: Runner) -> StudySize:
    simulated = prospect.simulate(
        runner,
        Stage(f"{patients:,} patients", stream=f"{patients:,} patients"),
        patients,
        studies,
        with_model=True,
    )
    means = simulated.mean().to_dict()
    truth = means["top_truth"]
    means["inflation"] = (
        means["top_estimate"] / truth
        if truth > 0 and prospect.population.lifetimes.step is None
        else None
    )
    for name in _RANGES:
        means[f"{name}_low"], means[f"{name}_high"] = simulated[name].quantile([0.1, 0.9])
    events = patients * (1 - prospect.population.censored_share)
    formulas = {f"{name}_formula": v for name, v in expected_screen(prospect, events).items()}
    return StudySize.model_validate({"patients": patients, **means, **formulas})


def _one_gene(prospect: Prospect, power: float) -> OneGene | None:
    """The events that a typical real gene needs: named beforehand, and as one among them all."""
    sizes = np.abs(prospect.marginal[prospect.is_real])
    if len(sizes) == 0 or (coef := float(np.median(sizes))) == 0:
        return None
    levels = {"named": 0.05, "searched": 0.05 / prospect.population.genes}
    events = {name: math.ceil(events_for_one_gene(coef, a, power)) for name, a in levels.items()}
    return OneGene(coef=coef, **events)


def _division(
    prospect: Prospect, total: int, assurance: float, studies: int, runner: Runner
) -> BestDivision:
    divisions = []
    for share in _DISCOVERY_SHARES:
        discovery = round(share * total)
        simulated = prospect.simulate(
            runner,
            Stage("dividing", stream="dividing"),
            discovery,
            studies,
            with_model=True,
            validation=total - discovery,
        )
        means = simulated[["c", "confirmed", "confirmed_simulated", "c_margin"]].mean()
        sides = {"discovery": discovery, "validation": total - discovery}
        divisions.append(Division.model_validate({**sides, **means.to_dict()}))
    confirmed = np.array([division.confirmed for division in divisions], np.float64)
    enough = np.flatnonzero(confirmed >= assurance)
    best = divisions[enough[-1] if len(enough) else np.nanargmax(confirmed)]
    return BestDivision(summary=UNWORDED, **dict(best), divisions=tuple(divisions))
