"""The number of patients that reaches a stated target."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from sigaudit.messages import InputError
from sigaudit.results.design import Target
from sigaudit.results.estimates import UNWORDED
from sigaudit.runner.runner import Runner
from sigaudit.runner.stage import Stage
from sigaudit.studies.design.trials import Prospect

FEWEST_PATIENTS = 30
_MOST_PATIENTS, _MOST_CELLS = 20_000, 100_000_000


class Measure(NamedTuple):
    at_least: bool
    low: float
    high: float
    needs_model: bool = False


MEASURES = {
    "power": Measure(at_least=True, low=0, high=1),
    "discoveries": Measure(at_least=True, low=0, high=math.inf),
    "top_false": Measure(at_least=False, low=0, high=1),
    "inflation": Measure(at_least=False, low=1, high=math.inf),
    "overlap": Measure(at_least=True, low=0, high=1),
    "c": Measure(at_least=True, low=0.5, high=1, needs_model=True),
    "optimism": Measure(at_least=False, low=0, high=0.5, needs_model=True),
}


def refuse_unreachable(targets: Mapping[str, float], prospect: Prospect, best_c: float) -> None:
    real, linked = int(prospect.is_real.sum()), int((~prospect.is_null).sum())
    is_tied = prospect.population.lifetimes.step is not None
    for name, value in targets.items():
        if name not in MEASURES:
            raise InputError(f"There is no target {name!r}. Choose from {', '.join(MEASURES)}.")
        measure = MEASURES[name]
        if not measure.low <= value <= measure.high or (
            value == measure.low and name != "top_false"
        ):
            span = f"above {measure.low:g}" + f" and at most {measure.high:g}" * (
                measure.high < math.inf
            )
            raise InputError(f"The target {name} must be {span}, not {value:g}.")
        few = f"only {linked:,} genes go with the outcome, and the top list has {prospect.top:,}"
        ceilings = {
            "c": (value >= best_c, f"the true log hazard itself has C = {best_c:.3f}"),
            "discoveries": (value > real, f"there are {real:,} real genes"),
            "power": (real == 0, "there is no real gene"),
            "top_false": (value < 1 - linked / prospect.top - 1e-9, few),
            "inflation": (
                linked == 0 or is_tied,
                "tied times shrink the estimates" if is_tied else few,
            ),
            "overlap": (
                2 * prospect.top > prospect.population.genes,
                "the top list is most of the genes; lower top",
            ),
        }
        beyond, why = ceilings.get(name, (False, ""))
        if beyond:
            raise InputError(f"No study reaches {name} = {value:g}: {why}.")


def size_for(
    targets: Mapping[str, float], assurance: float, prospect: Prospect, studies: int, runner: Runner
) -> Target:
    """The size at which the share `assurance` of simulated studies reach every target."""
    with_model = any(MEASURES[name].needs_model for name in targets)
    most = min(_MOST_PATIENTS, _MOST_CELLS // prospect.population.genes)

    def probe(stage: Stage, patients: int, count: int) -> tuple[float, pd.DataFrame]:
        simulated = prospect.simulate(runner, stage, patients, count, with_model=with_model)
        reached = [
            simulated[name] >= value - 1e-12
            if MEASURES[name].at_least
            else simulated[name] <= value + 1e-12
            for name, value in targets.items()
        ]
        return float(np.all(reached, axis=0).sum() / count), simulated

    def out_of_reach(simulated: pd.DataFrame) -> InputError:
        means = ", ".join(f"{name} = {simulated[name].median():.3g}" for name in targets)
        return InputError(
            f"The target is out of reach. Studies of {most:,} patients, the most that is tried, "
            f"have {means}, and under {assurance:.0%} of them reach it."
        )

    share, simulated = probe(Stage("largest study", stream="largest study"), most, 4)
    if share == 0:
        raise out_of_reach(simulated)
    low, high = FEWEST_PATIENTS, most
    while high > 1.06 * low:  # Far from the answer, a few studies tell which way it lies.
        middle = round(math.sqrt(low * high))
        count = studies if high < 2.5 * low else max(studies // 5, 10)
        if probe(Stage("searching", stream="searching"), middle, count)[0] >= assurance:
            high = middle
        else:
            low = middle
    # The search stops where luck favoured it, so fresh studies must bear the size out.
    patients = high
    while True:
        patients = min(_round_up(patients), most)
        share, simulated = probe(Stage("confirming", stream="confirming"), patients, 2 * studies)
        if share >= assurance:
            break
        if patients == most:
            raise out_of_reach(simulated)
        patients = math.ceil(patients * (1.04 + (assurance - share) / 2))

    events = math.ceil(patients * (1 - prospect.population.censored_share))
    return Target(
        summary=UNWORDED,
        patients=patients,
        events=events,
        reached=share,
        studies=2 * studies,
        medians={name: simulated[name].median() for name in targets},
    )


def _round_up(patients: int) -> int:
    unit = 5 if patients < 200 else 10 if patients < 2000 else 100
    return -(-patients // unit) * unit
