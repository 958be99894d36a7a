"""`sigaudit validate` and `sigaudit predict`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

from sigaudit.cli.cohort_options import CohortArguments, given, input_files, reading_options
from sigaudit.cli.output import progress_display, show_and_save
from sigaudit.messages import InputError

if TYPE_CHECKING:
    from sigaudit.readers.files import Reading

_GUARDS = Parameter(group=Group("Carrying the signature over", sort_key=2))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class TransferArguments:
    standardise: Annotated[bool, _GUARDS, Parameter(show_default=False)] = False
    "Give each gene the training mean and spread, as for another platform."
    max_missing: Annotated[float | None, _GUARDS] = None
    "The share of the signature's weight that may be missing. By default, 0.2."
    signature_time_unit: Annotated[str | None, _GUARDS] = None
    "The signature's unit of time, if it does not say."


def validate(
    signature: Path,
    /,
    *files: Path,
    out: Path,
    at: float | None = None,
    adjust_for: Path | None = None,
    gene_set: str | None = None,
    cohort: CohortArguments | None = None,
    transfer: TransferArguments | None = None,
    seed: int = 0,
    jobs: int | None = None,
    overwrite: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Test a frozen signature, or a published gene list, in new patients.

    Parameters
    ----------
    signature
        A signature.json, a gene list, a GMT file, or a table of genes and coefficients.
    files
        The expression file and the clinical file, or one that holds both. For several cohorts, a
        pair for each, or --group.
    out
        Folder for the report and the results.
    at
        The time for AUC, Brier score and calibration. By default, a round one after most events.
    adjust_for
        A gene list, such as proliferation, to take out in place of the dominant component.
    gene_set
        Which set of a GMT file, or which model of a table that has several.
    seed
        Fixes the random signatures.
    jobs
        Cores to use. By default, all. Never changes a number.
    overwrite
        Replace an earlier result in that folder.
    """
    reading = reading_options(cohort)
    if len(files) != 1 and (len(files) % 2 or not files):
        raise InputError(
            "After the signature, give an expression file and a clinical file for each cohort."
        )

    from sigaudit.api import validate as library
    from sigaudit.api.folder import replaced_files
    from sigaudit.api.frozen import as_frozen

    inputs = [*files, *input_files(signature, adjust_for, reading)]
    inputs += [signature / "signature.json"] * signature.is_dir()
    replaced_files(out, "validate", overwrite=overwrite, inputs=inputs)
    frozen, pairs = (
        as_frozen(signature, gene_set),
        list(zip(files[::2], [*files[1::2], None], strict=False)),
    )
    names = [expression.name for expression, _ in pairs]
    if len(set(names)) < len(names):
        names = [expression.resolve().parent.name for expression, _ in pairs]
    if len(set(names)) < len(names):
        names = [f"cohort {number}" for number in range(1, len(pairs) + 1)]
    cohorts = {
        name: _read(frozen, *pair, reading).cohort()
        for name, pair in zip(names, pairs, strict=True)
    }
    with progress_display() as progress:
        result = library.validate(
            frozen,
            cohorts,
            at=at,
            adjust_for=adjust_for,
            **given(transfer),
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    show_and_save(result, out, overwrite=overwrite)


def predict(
    signature: Path,
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    out: Path,
    at: str = "",
    cohort: CohortArguments | None = None,
    transfer: TransferArguments | None = None,
    overwrite: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Give new patients a risk score, a risk group and chances of survival.

    Parameters
    ----------
    signature
        The signature.json of an audit.
    expression
        The expression file. One patient is enough.
    clinical
        Their clinical variables, if the signature has any.
    out
        Folder for predictions.csv and the report.
    at
        The times, with commas between them. By default, one, three and five years.
    overwrite
        Replace an earlier result in that folder.
    """
    from sigaudit.api import predict as library
    from sigaudit.api.folder import replaced_files
    from sigaudit.api.frozen import as_frozen

    reading = {name: v for name, v in given(cohort).items() if name not in ("time", "event")}
    inputs = [signature / "signature.json" if signature.is_dir() else signature]
    replaced_files(
        out,
        "predict",
        overwrite=overwrite,
        inputs=inputs + input_files(expression, clinical, reading),
    )
    frozen = as_frozen(signature)
    data = _read(frozen, expression, clinical, reading)
    result = library.predict(
        frozen,
        data.patients,
        at=at,
        time_unit=reading.get("time_unit"),
        log=data.log,
        **given(transfer),
    )
    show_and_save(result, out, overwrite=overwrite)


def _read(
    frozen: object, expression: Path, clinical: Path | None, options: dict[str, Any]
) -> "Reading":
    """With the signature's transform, covariates and group, unless the user names others."""
    from sigaudit.readers.clinical import MissingColumnError
    from sigaudit.readers.files import read
    from sigaudit.recipes.signature_file import Signatures

    if not isinstance(frozen, Signatures):
        return read(expression, clinical, getattr(frozen, "genes", ()), **options)
    preparation = frozen.main.preparation
    own: dict[str, Any] = {"transform": preparation.transform}
    if "covariates" not in options and frozen.covariates:
        own |= {"covariates": frozen.covariates, "categorical": frozen.categorical}
    if "group" not in options and preparation.group_column:
        own["group"] = preparation.group_column
    for name in ("covariates", "group"):
        if options.get(name, "").casefold() == "none":
            options = options | {name: None}
    while True:  # The signature's own columns are used only where the files have them.
        try:
            return read(expression, clinical, frozen.all_genes, **own | options)
        except MissingColumnError as error:
            if error.column in own.get("covariates", ()):
                del own["covariates"], own["categorical"]
            elif error.column == own.get("group"):
                del own["group"]
            else:
                raise
