"""`sigaudit audit`. The library is imported late, so that help and usage errors come at once."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from sigaudit.cli.arguments import GROUPS, as_flag, from_options, given
from sigaudit.cli.cohort_options import CohortArguments, read_after_checking, reading_options
from sigaudit.cli.run_options import ResumableArguments
from sigaudit.messages import InputError
from sigaudit.options.audit import AuditOptions
from sigaudit.options.base import Section

_IN_THE_ANALYSIS = Parameter(group=GROUPS[Section.ANALYSIS], show_default=False)


@from_options(AuditOptions)
class AuditArguments:
    recipe: Annotated[tuple[str, ...], _IN_THE_ANALYSIS] = ()
    """How the signature is built: screen-lasso (the default), top-genes, tgd, lasso, ridge,
    coxboost, superpc, supergenes, pls or best-of. Or your own code: script.R, file.py:name, or
    "command:program arguments". If repeated, the best of them.
    """
    set: Annotated[tuple[str, ...], _IN_THE_ANALYSIS] = ()
    "A recipe setting as KEY=VALUE, such as k=50. May be repeated."


def audit(
    expression: Path,
    clinical: Path | None = None,
    /,
    *,
    run: ResumableArguments,
    cohort: CohortArguments | None = None,
    plan: AuditArguments | None = None,
) -> None:
    """Audit a signature built on your cohort, or rerun a study.toml.

    An interrupted run goes on from what its folder holds.

    Parameters
    ----------
    expression
        The expression file, or one file or folder that holds everything. Or a study.toml.
    clinical
        A table with a row for each patient.
    """
    options = given(plan)
    recipe_names = options.pop("recipe", None)
    is_study = clinical is None and expression.suffix.casefold() == ".toml"
    if not is_study:
        reading = reading_options(cohort)
    elif extra := next(iter(given(cohort) | _without_timeout(options)), None):
        flag = as_flag(extra, ...)
        raise InputError(f"A study file holds all its settings. Edit it instead of {flag}.")

    from sigaudit.api import audit as library
    from sigaudit.cli.recipe_argument import one_recipe
    from sigaudit.recipes.table import parse_settings

    recipe = one_recipe(recipe_names or ["screen-lasso"], options.pop("set", ()))
    options["grid"] = parse_settings(options.get("grid", ()))
    if is_study:
        run.check("audit")
        with run.keywords() as keywords:
            result = library.rerun(expression, recipe=recipe if recipe_names else None, **keywords)
    else:
        data = read_after_checking(run, "audit", expression, clinical, reading, *options.values())
        with run.keywords() as keywords:
            result = library.audit(data, recipe, **options, **keywords)
    run.finish(result)


def _without_timeout(asked: dict[str, Any]) -> dict[str, Any]:
    """A time-out suits a machine, so it may be given again beside a study."""
    only_timeout = all(pair.partition("=")[0].strip() == "timeout" for pair in asked.get("set", ()))
    return {key: value for key, value in asked.items() if key != "set" or not only_timeout}
