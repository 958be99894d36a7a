"""A published gene set as a score, and whether random genes would have done as well."""

from dataclasses import replace

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.added_value import adjusted_z
from sigaudit.audits.plan import Summary
from sigaudit.audits.validation.transfer import Transfer, find_genes, refuse_missing
from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError, counted, examples, p_value
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature import Block, Signature
from sigaudit.runner.runner import Key, Runner
from sigaudit.stats.components import Components
from sigaudit.stats.concordance import harrell_c
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.genes import GeneSurvey, survey_genes
from sigaudit.stats.permutation import ALPHA

RANDOM_SIGNATURES = 1000
_A_TRIAL = 25
_MOST_GENES = 2000


def as_score(
    genes: GeneSet, patients: Patients, *, standardise: bool, most_missing: float
) -> Transfer:
    """Without weights, the genes' first principal component, pointing the way of their mean."""
    survey, columns = survey_genes(patients), find_genes(genes.genes, patients.genes)
    present = (columns >= 0) & survey.usable[columns]
    absent = [gene for gene, there in zip(genes.genes, present, strict=True) if not there]
    size = np.ones(len(columns)) if genes.weights is None else np.abs(genes.weights)
    share = float(size[~present].sum() / size.sum()) if size.any() else 1.0
    refuse_missing(absent, share, most_missing)
    values = survey.values(columns[present])
    centres, sd = values.mean(axis=0), values.std(axis=0, ddof=1)
    if genes.weights is None:
        weights = _first_component(values - centres)
    else:
        weights = np.array(genes.weights)[present] / (
            sd if standardise or genes.signs_only else 1.0
        )
    nothing = np.empty(0)
    model = Signature(
        genes=tuple(patients.genes[column] for column in columns[present]),
        fill=survey.fill[columns[present]],
        gene_block=Block(weights, centres, sd, np.zeros(len(sd), np.bool_)),
        coding=ClinicalCoding(),
        clinical_block=Block(nothing, nothing, nothing, np.empty(0, np.bool_)),
        baseline_times=nothing,
        baseline_hazard=nothing,
        cutpoint=0.0,
        preparation=patients.table.preparation,
    )
    text = f"The data lack {counted(len(absent), 'gene')}, with {share:.0%} of the weight: "
    text += f"{examples(absent)}."
    return Transfer(
        replace(model, cutpoint=float(np.median(model.risk(patients)))),
        {"genes": len(columns), "missing": absent, "missing_weight": share, "shift": None},
        [text] * bool(absent),
    )


def _first_component(centred: Floats) -> Floats:
    weights = Components(centred, 1).weights(np.ones(1))
    return weights if (centred @ weights) @ centred.sum(axis=1) >= 0 else -weights


def _metagene(survey: GeneSurvey, genes: Ints) -> Floats:
    values = survey.values(genes)
    values -= values.mean(axis=0)
    return values @ _first_component(values)


def against_random(
    model: Signature,
    cohort: Cohort,
    confounder: GeneSet | None,
    runner: Runner,
    *,
    has_direction: bool,
) -> Summary | None:
    """None if the signature has no genes, or too many for random ones to differ from it."""
    survey, outcome = survey_genes(cohort.patients), cohort.outcome
    usable, size = np.flatnonzero(survey.usable), len(model.genes)
    if not 0 < size <= min(len(usable) // 2, _MOST_GENES):
        return None
    if confounder is None:
        dominant = usable[np.argsort(-survey.sd[usable], kind="stable")[:_MOST_GENES]]
    else:
        dominant = np.intersect1d(find_genes(confounder.genes, cohort.genes), usable)
        if len(dominant) == 0:
            raise InputError(
                f"The data have none of the genes to adjust for: {examples(confounder.genes)}."
            )
    axis = _metagene(survey, dominant)
    axis /= np.linalg.norm(axis)

    def residual(score: Floats) -> Floats:
        rest = score - axis * (axis @ score)
        return rest if rest.std() > 1e-9 * score.std() else np.zeros(len(score))

    def both(score: Floats) -> tuple[float, float]:
        return harrell_c(score, outcome).value, harrell_c(residual(score), outcome).value

    def trial(key: Key, rng: np.random.Generator) -> list[tuple[float, float]]:
        return [
            both(_metagene(survey, rng.choice(usable, size, replace=False)))
            for _ in range(_A_TRIAL)
        ]

    keys = [(number,) for number in range(RANDOM_SIGNATURES // _A_TRIAL)]
    batches = runner.run(stages.RANDOM_SIGNATURES, trial, keys).records.values()
    # A random signature may point either way, as its author would have chosen.
    random = 0.5 + np.abs(np.concatenate([np.empty((0, 2)), *map(np.array, batches)]) - 0.5)
    risk, found = model.risk(cohort), {}
    for name, c, others in zip(("plain", "adjusted"), both(risk), random.T, strict=True):
        observed = c if has_direction else 0.5 + abs(c - 0.5)
        as_good = int(np.count_nonzero(others >= observed - 1e-12))
        found[name] = {
            "c": c,
            "observed": observed,
            "as_good": as_good,
            "p": (1 + as_good) / (1 + len(others)),
            "random": others,
        }
    z = adjusted_z(risk, axis[:, None], outcome.risk_sets())
    what = "the cohort's dominant component" if confounder is None else "your gene set"
    plain, adjusted = found["plain"], found["adjusted"]
    return {
        "summary": (
            f"{'It beats' if plain['p'] <= ALPHA else 'It does not clearly beat'} random genes: "
            f"{plain['as_good']:,} of {len(random):,} random signatures of its size do as well "
            f"({p_value(plain['p'])}). With {what} taken out, its C is {adjusted['c']:.2f}, and "
            f"{adjusted['as_good']:,} do as well."
        ),
        **found,
        "adjusted_for": {
            "what": what,
            "genes": len(dominant),
            "correlation": float(axis @ risk / (np.linalg.norm(risk - risk.mean()) or 1.0)),
            "z": z,
            "p": two_sided_p(z),
        },
    }
