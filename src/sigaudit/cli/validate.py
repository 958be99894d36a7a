"""`sigaudit validate` and `sigaudit predict`."""

from pathlib import Path

from sigaudit.cli.arguments import from_options, given
from sigaudit.cli.cohort_options import CohortArguments, reading_options
from sigaudit.cli.run_options import OutputArguments, RunArguments
from sigaudit.messages import InputError
from sigaudit.options.validation import PredictionOptions, ValidationOptions


@from_options(ValidationOptions)
class ValidationArguments:
    pass


@from_options(PredictionOptions, without=["time_unit"])  # That is among the cohort's.
class PredictionArguments:
    pass


def validate(
    signature: Path,
    /,
    *files: Path,
    run: RunArguments,
    cohort: CohortArguments | None = None,
    validation: ValidationArguments | None = None,
) -> None:
    """Test a frozen signature, or a published gene list, in new patients.

    Parameters
    ----------
    signature
        A signature.json, a gene list, a GMT file, or a table of genes and coefficients.
    files
        The expression file and the clinical file, or one that holds both. For several cohorts, a
        pair for each, or --group.
    """
    reading, options = reading_options(cohort), given(validation)
    if len(files) != 1 and (len(files) % 2 or not files):
        raise InputError(
            "After the signature, give an expression file and a clinical file for each cohort."
        )

    from sigaudit.api import validate as library
    from sigaudit.api.frozen import as_frozen, read_for

    run.check("validate", _file_of(signature), *files, *reading.values(), *options.values())
    frozen = as_frozen(signature, options.pop("gene_set", None))
    pairs = zip(_cohort_names(files[::2]), files[::2], [*files[1::2], None], strict=False)
    cohorts = {
        name: read_for(frozen, expression, clinical, **reading).cohort()
        for name, expression, clinical in pairs
    }
    with run.keywords() as keywords:
        result = library.validate(frozen, cohorts, **options, **keywords)
    run.finish(result)


def _cohort_names(expression_files: tuple[Path, ...]) -> list[str]:
    """The files' names, or else their folders', or else numbers: the first that differ."""
    by_file = [path.name for path in expression_files]
    by_folder = [path.resolve().parent.name for path in expression_files]
    numbered = [f"cohort {number}" for number in range(1, len(expression_files) + 1)]
    return next(names for names in (by_file, by_folder, numbered) if len(set(names)) == len(names))


def predict(
    signature: Path,
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    output: OutputArguments,
    cohort: CohortArguments | None = None,
    prediction: PredictionArguments | None = None,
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
    """
    from sigaudit.api import predict as library
    from sigaudit.api.frozen import as_frozen, read_for

    reading = {name: v for name, v in given(cohort).items() if name not in ("time", "event")}
    output.check("predict", _file_of(signature), expression, clinical, *reading.values())
    frozen = as_frozen(signature)
    data = read_for(frozen, expression, clinical, **reading)
    result = library.predict(
        frozen, data.patients, time_unit=reading.get("time_unit"), log=data.log, **given(prediction)
    )
    output.finish(result)


def _file_of(signature: Path) -> Path:
    return signature / "signature.json" if signature.is_dir() else signature
