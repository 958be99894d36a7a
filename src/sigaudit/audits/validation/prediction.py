"""Scores, risk groups and chances for patients whose outcome is not known."""

from dataclasses import dataclass, field

import numpy as np

from sigaudit.audits.validation.carrying import moved_models, usable_models
from sigaudit.audits.validation.scale import off_the_scale, spread_unlike_training
from sigaudit.cohort.groups import FEWEST_TO_COMPARE
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.messages import InputError, examples, mention
from sigaudit.options.validation import TransferOptions
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures
from sigaudit.results.base import nan_if_none
from sigaudit.results.by_model import Role
from sigaudit.results.cautions import (
    Caution,
    InGroup,
    MuchWeightMissing,
    ScoredByGenesOnly,
    TrainingPatientsScored,
    Unscored,
)
from sigaudit.results.transfer import GeneCheck


@dataclass
class Predictions:
    """For one model. A patient whom it cannot score has NaN."""

    risk: Floats
    survival: Floats
    cutpoint: float

    def risk_groups(self) -> list[str | None]:
        return [None if np.isnan(r) else "high" if r > self.cutpoint else "low" for r in self.risk]


@dataclass
class Predicted:
    by_model: dict[Role, Predictions]
    missing_weight: Floats
    checks: list[GeneCheck] = field(default_factory=list)  # one for each group
    cautions: list[Caution] = field(default_factory=list)


def predict_patients(
    signatures: Signatures, patients: Patients, times: Floats, settings: TransferOptions
) -> Predicted:
    """`times` are in the signature's unit."""
    usable, size = usable_models(signatures, patients), len(patients)
    blank = {
        role: Predictions(
            np.full(size, np.nan), np.full((size, len(times)), np.nan), model.cutpoint
        )
        for role, model in usable.models.items()
    }
    result, ids = Predicted(blank, np.zeros(size), cautions=usable.cautions), np.array(patients.ids)
    if usable.is_strange.any():
        strange_ids = tuple(ids[usable.is_strange].tolist())
        result.cautions.append(ScoredByGenesOnly(tuple(usable.strange_values), strange_ids))
    parts = _parts(signatures.main, patients, standardise=settings.standardise)
    for group, rows in parts:
        members = patients.take(rows)
        models, check, cautions = moved_models(usable.models, members, settings)
        for role, model in models.items():
            unscorable, why = _unscorable(model, members, standardise=settings.standardise)
            cautions += [Unscored(finding, role) for finding in why]
            if model.coding.terms:
                unscorable |= usable.is_strange[rows]
            scored, predictions = rows[~unscorable], result.by_model[role]
            predictions.risk[scored] = model.risk(members)[~unscorable]
            predictions.survival[scored] = model.survival(members, times)[~unscorable]
        absent, filled = (
            nan_if_none(check.missing_weight),
            next(iter(models.values())).missing_weight(members),
        )
        result.missing_weight[rows] = absent + (1 - absent) * filled
        result.cautions += [InGroup(group, one) if len(parts) > 1 else one for one in cautions]
        result.checks.append(check)
    result.cautions += _cautions(signatures.main, patients, result, settings.max_missing)
    return result


def _parts(
    model: Signature, patients: Patients, *, standardise: bool
) -> list[tuple[str | None, Ints]]:
    """The patients by group, if the signature has groups, or else all together."""
    if model.group_means is None and not model.baselines.by_group:
        return [(None, np.arange(len(patients)))]
    parts = patients.groups_or_one.members()
    if model.group_means is None or standardise:
        return parts
    for group, rows in parts:
        if model.group_means.of(group) is None:
            ids = examples(patients.take(rows).ids, 3)
            problem = f"{group!r} is not one of them" if group else f"No group is given for {ids}"
            raise InputError(
                "The signature measures each gene from its mean in the patient's group, and knows "
                f"the groups {examples(model.group_means.means, 8)}. {problem}. Read the "
                f"patients with {mention('group')}, to name each one's group. For "
                f"{FEWEST_TO_COMPARE} typical patients or more of a new group, "
                f"{mention('standardise', True)} uses their own means."
            )
    return parts


def _unscorable(
    model: Signature, patients: Patients, *, standardise: bool
) -> tuple[Flags, list[str]]:
    """Who would be refused as a cohort. Among only a few patients, they are refused too."""
    values = patients.values(patients.table.columns(model.genes))
    problems = {
        "Most genes are far off the signature's scale": off_the_scale(model.gene_block, values)
    }
    if model.genes and not standardise:
        text = "Expression as a whole is spread unlike that on the signature's scale"
        problems[text] = spread_unlike_training(model, patients)
    if model.preparation.fill == "mean" and len(model.genes) > 1:
        problems["None of the signature's genes is measured"] = np.asarray(
            np.isnan(values).all(axis=1)
        )
    ids = np.array(patients.ids)
    why = [f"{text} for {examples(ids[who])}." for text, who in problems.items() if who.any()]
    unscorable = np.any(list(problems.values()), axis=0)
    if why and (len(patients) < FEWEST_TO_COMPARE or unscorable.mean() > 0.5):
        raise InputError(
            f"{why[0]} Check their data and {mention('transform')}. For {FEWEST_TO_COMPARE} "
            f"patients or more on another platform, there is {mention('standardise', True)}."
        )
    return unscorable, why


def _cautions(
    model: Signature, patients: Patients, result: Predicted, most: float
) -> list[Caution]:
    cautions: list[Caution] = []
    if any(np.isnan(one.survival[~np.isnan(one.risk)]).any() for one in result.by_model.values()):
        cautions.append("beyond the baseline")
    if model.preparation.fill == "mean" and (gaps := int((result.missing_weight > most).sum())):
        cautions.append(MuchWeightMissing(most, gaps))
    known = model.training_patients.recognises(patients) if model.training_patients else None
    if known is not None and known.any():
        cautions.append(TrainingPatientsScored(int(known.sum())))
    return cautions
