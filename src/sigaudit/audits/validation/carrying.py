"""Which of a signature's models new patients allow, and each of those carried over to them."""

from dataclasses import dataclass

import numpy as np

from sigaudit.audits.plan import ROLES, Role, Summary
from sigaudit.audits.validation.covariates import strange_values
from sigaudit.audits.validation.transfer import Transfer, transfer
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Flags
from sigaudit.messages import InputError, examples
from sigaudit.options.validation import TransferOptions
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures

_NOT_RECALIBRATED = (
    "The chances are as fitted, and so overstate the differences between patients. An audit with "
    "this version of sigaudit gives a signature whose chances allow for that."
)


@dataclass(frozen=True)
class Usable:
    """`is_strange` marks the patients with a covariate that the models cannot weigh."""

    models: dict[Role, Signature]
    cautions: list[str]
    is_strange: Flags
    strange_values: list[str]


def usable_models(signatures: Signatures, patients: Patients) -> Usable:
    """Those whose covariates the patients have."""
    models: dict[Role, Signature] = {role: m for role in ROLES if (m := getattr(signatures, role))}
    given, cautions = {covariate.name for covariate in patients.covariates}, []
    if lacking := [name for name in signatures.covariates if name not in given]:
        models = {role: model for role, model in models.items() if not model.coding.terms}
        if not models:
            raise InputError(f"The signature needs the covariates {examples(lacking)}.")
        cautions.append(f"Only the genes are used, since the data do not give {examples(lacking)}.")
    if any(model.shrinkage is None for model in models.values()):
        cautions.append(_NOT_RECALIBRATED)
    # The clinical and the combined model code the covariates alike.
    leading = models[leading_role(models)]
    return Usable(models, cautions, *strange_values(leading, patients))


def leading_role(models: dict[Role, Signature]) -> Role:
    """The model that uses all that is known of a patient."""
    by_preference: tuple[Role, ...] = ("combined", "genes", "clinical")
    return next(role for role in by_preference if role in models)


def moved_models(
    models: dict[Role, Signature], patients: Patients, settings: TransferOptions
) -> tuple[dict[Role, Signature], Summary]:
    """The patients must be of one group. The summary is of the first model's genes."""
    moved = {
        role: transfer(
            model, patients, standardise=settings.standardise, most_missing=settings.max_missing
        )
        for role, model in models.items()
    }
    main = next(iter(moved.values()))
    cautions = list(main.cautions)
    combined = moved.get("combined", main)
    if combined is not main:
        if lacking := combined.found["missing"]:
            cautions.append(
                f"The combined model lacks {examples(lacking)}, with "
                f"{combined.found['missing_weight']:.0%} of its genes' weight."
            )
        if combined.found["shift"]["shifted"] and not main.found["shift"]["shifted"]:
            cautions += [text for text in combined.cautions[-1:] if not settings.standardise]
    filled = filled_in(list(moved.values()), patients)
    summary = {**main.found, "filled": filled, "cautions": cautions}
    return {role: one.model for role, one in moved.items()}, summary


def filled_in(moved: list[Transfer], patients: Patients) -> Summary:
    """The genes that the patients lack, and how many values of the others are missing."""
    columns = np.concatenate([patients.table.columns(one.model.genes) for one in moved])
    return {
        "genes": list(dict.fromkeys(gene for one in moved for gene in one.found["missing"])),
        "values": np.count_nonzero(np.isnan(patients.values(np.unique(columns)))),
    }
