"""`sigaudit audit`. The library is imported late, so that help and usage errors come at once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from sigaudit.cli.cohort_options import CohortArguments, given, input_files, reading_options
from sigaudit.cli.run_options import RunArguments
from sigaudit.messages import InputError

_AUDIT = Parameter(group=Group("The audit", sort_key=2))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class AuditArguments:
    recipe: Annotated[tuple[str, ...], _AUDIT, Parameter(show_default=False)] = ()
    """How the signature is built: screen-lasso (the default), top-genes, tgd, lasso, ridge,
    coxboost, superpc, supergenes, pls or best-of. Or your own code: script.R, file.py:name, or
    "command:program arguments". If repeated, the best of them.
    """
    set: Annotated[tuple[str, ...], _AUDIT, Parameter(show_default=False)] = ()
    "A recipe setting as KEY=VALUE, such as k=50. May be repeated."
    questions: Annotated[str | None, _AUDIT] = None
    "Any of optimism, signal, added_value and fragility, with commas. By default, all."
    grid: Annotated[tuple[str, ...], _AUDIT, Parameter(show_default=False)] = ()
    """Values for fragility to try, as KEY=A,B,C. If repeated, every combination. By default, the
    recipe's neighbouring settings.
    """
    signature: Annotated[Path | None, _AUDIT] = None
    "A signature that you built on this cohort, to set beside the recipe's honest performance."
    gene_set: Annotated[str | None, _AUDIT] = None
    "Which set, model or column of that file, if it has several."
    at: Annotated[float | None, _AUDIT] = None
    "The time for AUC, Brier score and calibration. By default, a round one after most events."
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
    run: RunArguments,
    cohort: CohortArguments | None = None,
    plan: AuditArguments | None = None,
) -> None:
    """Audit a signature built on your cohort, or rerun a study.toml.

    Parameters
    ----------
    expression
        The expression file, or one file or folder that holds everything. Or a study.toml.
    clinical
        A table with a row for each patient.
    """
    asked = given(plan)
    named = asked.pop("recipe", None)
    is_study = clinical is None and expression.suffix.casefold() == ".toml"
    if not is_study:
        reading = reading_options(cohort)
    elif extra := next(iter(given(cohort) | _without_timeout(asked)), None):
        option = "--" + extra.replace("_", "-")
        raise InputError(f"A study file holds all its settings. Edit it instead of {option}.")

    from sigaudit.api import audit as library
    from sigaudit.api.folder import replaced_files
    from sigaudit.cli.recipe_argument import one_recipe
    from sigaudit.readers.files import read_cohort
    from sigaudit.recipes.table import parse_settings

    recipe = one_recipe(named or ["screen-lasso"], asked.pop("set", ()))
    asked["grid"] = parse_settings(asked.get("grid", ()))
    inputs = [] if is_study else input_files(expression, clinical, reading | asked)
    replaced_files(run.out, "audit", overwrite=run.overwrite, inputs=inputs)
    with run.keywords() as how:
        if is_study:
            own = recipe if named else None
            result = library.rerun(expression, recipe=own, **how)
        else:
            data = read_cohort(expression, clinical, **reading)
            result = library.audit(data, recipe, **asked, **how)
    run.finish(result)


def _without_timeout(asked: dict[str, Any]) -> dict[str, Any]:
    """A time-out suits a machine, so it may be given again beside a study."""
    only_timeout = all(pair.partition("=")[0].strip() == "timeout" for pair in asked.get("set", ()))
    return {key: value for key, value in asked.items() if key != "set" or not only_timeout}
