"""Would random genes, put together in the same way, have done as well?"""

import numpy as np

from sigaudit.audits import stages
from sigaudit.audits.added_value import adjusted_z
from sigaudit.audits.validation.published import first_component
from sigaudit.audits.validation.transfer import find_genes
from sigaudit.cohort.cohort import Cohort
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.messages import InputError, examples
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature import Signature
from sigaudit.results.estimates import UNWORDED
from sigaudit.results.validated_cohort import Confounder, RandomGenes, RandomTest
from sigaudit.runner.runner import Key, Runner
from sigaudit.stats.concordance import harrell_c
from sigaudit.stats.cox import two_sided_p, weighted_sum
from sigaudit.stats.genes import GeneSurvey, survey_genes

RANDOM_SIGNATURES = 1000
_A_TRIAL = 25
_MOST_GENES = 2000


def _metagene(survey: GeneSurvey, genes: Ints) -> Floats:
    values = survey.values(genes)
    values -= values.mean(axis=0)
    return values @ first_component(values)


def against_random(
    model: Signature,
    cohort: Cohort,
    confounder: GeneSet | None,
    runner: Runner,
    *,
    has_direction: bool,
) -> RandomGenes | None:
    """None if the signature has no genes, or too many for random ones to differ from it.

    The test is exact only if a random signature is made as this one was. With a direction, it gives
    the same weights per standard deviation to random genes. A bare list is their first component.
    """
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

    per_sd = model.weights * survey.sd[cohort.patients.table.columns(model.genes)]

    def random_score(rng: np.random.Generator) -> Floats:
        genes = rng.choice(usable, size, replace=False)
        if not has_direction:
            return _metagene(survey, genes)
        return weighted_sum(survey.values(genes), per_sd / survey.sd[genes])

    def trial(key: Key, rng: np.random.Generator) -> list[tuple[float, float]]:
        return [both(random_score(rng)) for _ in range(_A_TRIAL)]

    keys = [(number,) for number in range(RANDOM_SIGNATURES // _A_TRIAL)]
    batches = runner.run(stages.RANDOM_SIGNATURES, trial, keys).records.values()
    random = np.concatenate([np.empty((0, 2)), *map(np.array, batches)])
    if not has_direction:  # A list may point either way, and so may a random one.
        random = 0.5 + np.abs(random - 0.5)
    risk = model.risk(cohort)
    plain, adjusted = (
        _among_random(c, others, has_direction=has_direction)
        for c, others in zip(both(risk), random.T, strict=True)
    )
    z = adjusted_z(risk, axis[:, None], outcome.risk_sets())
    return RandomGenes(
        summary=UNWORDED,
        plain=plain,
        adjusted=adjusted,
        same_weights=has_direction,
        adjusted_for=Confounder(
            what="the cohort's dominant component" if confounder is None else "your gene set",
            genes=len(dominant),
            correlation=float(axis @ risk / (np.linalg.norm(risk - risk.mean()) or 1.0)),
            z=z,
            p=float(two_sided_p(z)),
        ),
    )


def _among_random(c: float, random: Floats, *, has_direction: bool) -> RandomTest:
    observed = c if has_direction else 0.5 + abs(c - 0.5)
    as_good = int(np.count_nonzero(random >= observed - 1e-12))
    p = (1 + as_good) / (1 + len(random))
    return RandomTest(c=c, observed=observed, as_good=as_good, p=p, random=tuple(random.tolist()))
