"""A study plan: what each size would find, the size for a target, and how to divide a total."""

import math
from typing import Any

import numpy as np
import pandas as pd

from sigaudit.audits.plan import Summary
from sigaudit.cohort.cohort import Cohort
from sigaudit.messages import InputError
from sigaudit.options.base import EffortName
from sigaudit.options.studies import DesignOptions
from sigaudit.recipes.recipe import Recipe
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


def plan_study(
    given: dict[str, Any], pilot: Cohort | None, recipe: Recipe, effort: EffortName, runner: Runner
) -> tuple[Summary, Summary]:
    """The settings in full, and what was found."""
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
    refuse_unreachable(settings.target, prospect, truth["c_ceiling"])

    found: Summary = {"target": None, "division": None}
    if settings.target:
        found["target"] = size_for(settings.target, settings.assurance, prospect, studies, runner)
    sizes = sorted({*settings.patients, *([] if pilot is None else [len(pilot)])})
    found["sizes"] = [_size(prospect, patients, studies, runner) for patients in sizes]
    if settings.total:
        found["division"] = _division(prospect, settings.total, settings.assurance, studies, runner)
    found["population"] = {
        **truth,
        "genes": population.genes,
        "real_genes": is_real.sum(),
        "pilot": matched,
        "correlated_genes": np.count_nonzero(~is_real & ~prospect.is_null),
        "factors": len(population.factor_effect),
        "one_gene": _one_gene(prospect, settings.assurance),
    }
    asked = settings.model_dump() | {"sets": studies, "top": top, "recipe": recipe.label()}
    return assumptions | asked, found


def _size(prospect: Prospect, patients: int, studies: int, runner: Runner) -> Summary:
    found = prospect.simulate(
        runner,
        Stage(f"{patients:,} patients", stream=f"{patients:,} patients"),
        patients,
        studies,
        with_model=True,
    )
    means = found.mean().to_dict()
    truth = means["top_truth"]
    means["inflation"] = (
        means["top_estimate"] / truth
        if truth > 0 and prospect.population.lifetimes.step is None
        else None
    )
    for name in _RANGES:
        means[f"{name}_low"], means[f"{name}_high"] = found[name].quantile([0.1, 0.9])
    events = patients * (1 - prospect.population.censored_share)
    formulas = {f"{name}_formula": v for name, v in expected_screen(prospect, events).items()}
    return {"patients": patients, **{str(name): v for name, v in means.items()}, **formulas}


def _one_gene(prospect: Prospect, power: float) -> Summary | None:
    """The events that a typical real gene needs: named beforehand, and as one among them all."""
    sizes = np.abs(prospect.marginal[prospect.is_real])
    if len(sizes) == 0 or (coef := float(np.median(sizes))) == 0:
        return None
    levels = {"named": 0.05, "searched": 0.05 / prospect.population.genes}
    events = {name: math.ceil(events_for_one_gene(coef, a, power)) for name, a in levels.items()}
    return {"coef": coef, **events}


def _division(
    prospect: Prospect, total: int, assurance: float, studies: int, runner: Runner
) -> Summary:
    rows = []
    for share in _DISCOVERY_SHARES:
        discovery = round(share * total)
        found = prospect.simulate(
            runner,
            Stage("dividing", stream="dividing"),
            discovery,
            studies,
            with_model=True,
            validation=total - discovery,
        )
        means = found[["c", "confirmed", "confirmed_simulated", "c_margin"]].mean()
        sides = {"discovery": discovery, "validation": total - discovery}
        rows.append(sides | {str(name): value for name, value in means.items()})
    table = pd.DataFrame(rows)
    enough = table.index[table["confirmed"] >= assurance]
    best = rows[int(enough[-1] if len(enough) else table["confirmed"].argmax())]
    lead = (
        f"That is the largest discovery set that leaves a chance of {assurance:.0%} or more"
        if len(enough)
        else f"No division has a chance of {assurance:.0%}; this one has the best chance"
    )
    return {
        "summary": (
            f"Of {total:,} patients, use {best['discovery']:,} for discovery and "
            f"{best['validation']:,} for validation. {lead} that the validation is significant: "
            f"{best['confirmed']:.0%}. Expect a true C of {best['c']:.2f}."
        ),
        **best,
        "divisions": rows,
    }
