"""`sigaudit audit`. The library is imported late, so that help and usage errors come at once."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from sigaudit.cli.cohort_options import CohortArguments
from sigaudit.cli.output import progress_display, say
from sigaudit.messages import InputError

_AUDIT = Parameter(group=Group("The audit", sort_key=2))
_RUN = Parameter(group=Group("The run", sort_key=3))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class AuditArguments:
    recipe: Annotated[str | None, _AUDIT] = None
    "How the signature is built: screen-lasso (the default) or top-genes."
    set: Annotated[tuple[str, ...], _AUDIT, Parameter(show_default=False)] = ()
    "A recipe setting as KEY=VALUE, such as k=50. May be repeated."
    questions: Annotated[str | None, _AUDIT] = None
    "Any of optimism, signal and added_value, with commas between them. By default, all."
    effort: Annotated[Literal["quick", "standard", "thorough"] | None, _AUDIT] = None
    "How many rebuilds. By default, standard."
    seed: Annotated[int | None, _AUDIT] = None
    "Fixes every fold and shuffle. By default, 0."
    useful_c: Annotated[float | None, _AUDIT] = None
    "The lowest C that would matter in practice. By default, 0.60."
    useful_gain: Annotated[float | None, _AUDIT] = None
    "The smallest gain in C that would matter in practice. By default, 0.02."


def audit(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    out: Annotated[Path, _RUN],
    cohort: CohortArguments | None = None,
    plan: AuditArguments | None = None,
    jobs: Annotated[int | None, _RUN] = None,
    overwrite: Annotated[bool, _RUN, Parameter(show_default=False)] = False,
) -> None:
    """Audit a signature built on your cohort, or rerun a study.toml.

    Parameters
    ----------
    expression
        CSV or TSV file of expression, genes in rows or in columns. Or a study.toml, alone.
    clinical
        CSV or TSV file with a row for each patient.
    out
        Folder for the report and the results.
    jobs
        Cores to use. By default, all. Never changes a number.
    overwrite
        Replace an earlier result in that folder.
    """
    reading, asked = _given(cohort), _given(plan)
    if clinical is None:
        if expression.suffix.casefold() != ".toml":
            raise InputError("Give an expression file and a clinical file, or one study.toml.")
        if extra := next(iter(reading | asked), None):
            option = "--" + extra.replace("_", "-")
            raise InputError(f"A study file holds all its settings. Edit it instead of {option}.")
    elif missing := [f"--{name}" for name in ("time", "event") if name not in reading]:
        raise InputError(f"Name the outcome's clinical columns with {' and '.join(missing)}.")

    from sigaudit.api import audit as library
    from sigaudit.api.result import AUDIT_FILES
    from sigaudit.readers.files import read_cohort
    from sigaudit.recipes import ScreenLasso, named_recipe
    from sigaudit.report.text import summary_text
    from sigaudit.storage import check_room

    recipe = named_recipe(asked.pop("recipe", ScreenLasso.name), _settings(asked.pop("set", ())))
    check_room(out, AUDIT_FILES, overwrite=overwrite)
    with progress_display() as progress:
        if clinical is None:
            result = library.rerun(expression, jobs=jobs, progress=progress)
        else:
            data = read_cohort(expression, clinical, **reading)
            result = library.audit(data, recipe, **asked, jobs=jobs, progress=progress)
    say(summary_text(result.to_dict(), min(shutil.get_terminal_size().columns, 100)))
    try:
        result.save(out, overwrite=overwrite)
    except OSError as error:
        raise InputError(f"Cannot write to {str(out)!r}: {error.strerror}.") from None
    say(f"\nOpen the report: {out / 'report.html'}")


def _given(arguments: CohortArguments | AuditArguments | None) -> dict[str, Any]:
    values = asdict(arguments) if arguments else {}
    return {name: v for name, v in values.items() if v is not False and v not in (None, ())}


def _settings(pairs: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as k=50, not {pair!r}.")
        settings[key.strip().replace("-", "_")] = value.strip()
    return settings
