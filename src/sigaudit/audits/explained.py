"""rho² of the genes, of the clinical variables and of both: apparent, and honest."""

import numpy as np

from sigaudit.audits.scoring import standardised
from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Floats
from sigaudit.kernels.cox import UNBOUNDED
from sigaudit.recipes.signature import Model, Signature, risk_of
from sigaudit.results.by_model import Role
from sigaudit.stats.cox import maximise
from sigaudit.stats.rho2 import rho2


def apparent_rho2(joint: Model, patients: Patients, outcome: Outcome) -> dict[Role, float]:
    """Each block's partial rho² in the joint model. An unbounded model has none."""
    if not isinstance(joint, Signature) or joint.is_unbounded:
        return {}
    risk, events = outcome.within_groups(joint.risk(patients)), outcome.events
    if not patients.covariates:
        return {"genes": rho2(risk)}
    # More genes than events could mimic any clinical score, so then their own score is the block.
    genes = (
        joint.gene_values(patients) if len(joint.genes) <= events else joint.gene_score(patients)
    )
    return {
        "genes": rho2(risk, given=outcome.within_groups(joint.coding.design(patients))),
        "clinical": rho2(risk, given=outcome.within_groups(genes)),
        "combined": rho2(risk),
    }


def block_scores(joint: Model, training: Patients, test: Patients) -> Floats:
    """Test patients × (genes, then clinical if there is any). NaN if they do not exist."""
    if not test.covariates:
        return standardised(risk_of(joint, test), risk_of(joint, training))[:, None]
    # An unbounded level would put a few patients so far from the rest that rho² neared 1.
    if not isinstance(joint, Signature) or joint.clinical_block.unbounded.any():
        return np.full((len(test), 2), np.nan)
    blocks = (joint.gene_score, joint.clinical_score)
    return np.column_stack([standardised(block(test), block(training)) for block in blocks])


def honest_rho2(scores: Floats, outcome: Outcome, ties: Ties) -> dict[Role, float]:
    """From one Cox model on the held-out block scores. A negative slope counts as 0."""
    rows = np.flatnonzero(~np.isnan(scores[:, 0]))
    if 2 * len(rows) <= len(scores):
        return {}
    scores, outcome = scores[rows], outcome.take(rows)
    scores, sets = outcome.within_groups(scores), outcome.risk_sets(ties)
    fit = maximise(scores, sets)
    if UNBOUNDED in fit.status:
        return {}
    predictor, right_way = scores @ fit.coef, fit.coef > 0
    genes = rho2(predictor, given=scores[:, 1:]) if right_way[0] else 0.0
    if scores.shape[1] == 1:
        return {"genes": genes}
    clinical = rho2(predictor, given=scores[:, :1]) if right_way[1] else 0.0
    useful = scores[:, right_way]
    both = rho2(useful @ np.maximum(maximise(useful, sets).coef, 0.0))
    return {"genes": genes, "clinical": clinical, "combined": both}
