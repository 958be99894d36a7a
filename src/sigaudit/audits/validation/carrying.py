"""Which of a signature's models new patients allow, and each of those carried over to them."""

from dataclasses import dataclass

import numpy as np

from sigaudit.audits.validation.covariates import strange_values
from sigaudit.audits.validation.transfer import Transfer, transfer
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Flags
from sigaudit.messages import InputError, examples
from sigaudit.options.validation import TransferOptions
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures
from sigaudit.results.by_model import ROLES, Role
from sigaudit.results.cautions import Caution, LackingCovariates, LackingGenes, Shifted
from sigaudit.results.transfer import Filled, GeneCheck


@dataclass(frozen=True)
class Usable:
    """`is_strange` marks the patients with a covariate that the models cannot weigh."""

    models: dict[Role, Signature]
    cautions: list[Caution]
    is_strange: Flags
    strange_values: list[str]


def usable_models(signatures: Signatures, patients: Patients) -> Usable:
    """Those whose covariates the patients have."""
    models: dict[Role, Signature] = {role: m for role in ROLES if (m := getattr(signatures, role))}
    given = {covariate.name for covariate in patients.covariates}
    cautions: list[Caution] = []
    if lacking := [name for name in signatures.covariates if name not in given]:
        models = {role: model for role, model in models.items() if not model.coding.terms}
        if not models:
            raise InputError(f"The signature needs the covariates {examples(lacking)}.")
        cautions.append(LackingCovariates(tuple(lacking)))
    if any(model.shrinkage is None for model in models.values()):
        cautions.append("not recalibrated")
    # The clinical and the combined model code the covariates alike.
    leading = models[leading_role(models)]
    return Usable(models, cautions, *strange_values(leading, patients))


def leading_role(models: dict[Role, Signature]) -> Role:
    """The model that uses all that is known of a patient."""
    by_preference: tuple[Role, ...] = ("combined", "genes", "clinical")
    return next(role for role in by_preference if role in models)


def moved_models(
    models: dict[Role, Signature], patients: Patients, settings: TransferOptions
) -> tuple[dict[Role, Signature], GeneCheck, list[Caution]]:
    """The models, what became of their genes, and any cautions. The patients are of one group."""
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
        if combined.missing:
            cautions.append(
                LackingGenes("combined model", combined.missing, combined.missing_weight)
            )
        if not main.is_shifted:
            cautions += [caution for caution in combined.cautions if isinstance(caution, Shifted)]
    check = gene_check(list(moved.values()), patients)
    return {role: one.model for role, one in moved.items()}, check, cautions


def gene_check(moved: list[Transfer], patients: Patients) -> GeneCheck:
    """Of the first model's genes. What had to be filled in is counted over all the models."""
    main = moved[0]
    columns = np.concatenate([patients.table.columns(one.model.genes) for one in moved])
    return GeneCheck(
        genes=main.genes,
        missing=main.missing,
        missing_weight=main.missing_weight,
        shift=main.shift,
        new_group=main.is_new_group,
        filled=Filled(
            genes=tuple(dict.fromkeys(gene for one in moved for gene in one.missing)),
            values=int(np.count_nonzero(np.isnan(patients.values(np.unique(columns))))),
        ),
    )
