"""`study.toml`: all that it takes to run an audit again (docs/outputs.md)."""

import hashlib
import os
import platform
import tomllib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import tomli_w
from pydantic import BaseModel, ConfigDict

from sigaudit.api.settings import AuditSettings
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.provenance import Source
from sigaudit.messages import InputError
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.files import read_cohort
from sigaudit.recipes import BestOf, Recipe, as_recipe
from sigaudit.recipes.own_python import OwnRecipe
from sigaudit.storage import STUDY_FORMAT, known_format, read_bytes, validated
from sigaudit.version import __version__


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class _Input(_Section):
    path: str
    sha256: str | None = None


class _Inputs(_Section):
    expression: _Input
    clinical: _Input | None = None
    genes: _Input | None = None
    probes: _Input | None = None


class _InMemory(_Section):
    sha256: str


class StudyFile(_Section):
    format: Literal[1]
    inputs: _Inputs | None = None
    in_memory: _InMemory | None = None
    cohort: CohortOptions | None = None
    recipe: dict[str, Any] = {}
    audit: AuditSettings = AuditSettings()
    versions: dict[str, str] = {}

    def built_recipe(self, own: object = None) -> Recipe:
        """The stored recipe. The user's own code comes only as `own`, never from the file."""
        if own is None:
            return as_recipe(self.recipe)
        recipe = _with_stored_settings(as_recipe(own), self.recipe)
        # Studies from before Python code had a time-out do not state one.
        if _without_timeouts(recipe.settings()) != _without_timeouts(self.recipe):
            raise InputError(
                f"{recipe.label()} is not the recipe that the study was run with, or its code has "
                f"changed since. The study has {self.recipe}."
            )
        return recipe


def _with_stored_settings(recipe: Recipe, stored: object) -> Recipe:
    """The user names only the code again. Its settings, such as `timeout`, come from the study."""
    if not isinstance(stored, dict):
        return recipe
    if isinstance(recipe, OwnRecipe):
        plain = recipe.settings().keys() - {"name", "title", "sha256"}
        plain -= recipe.model_fields_set & {"timeout"}  # This machine may be slower.
        return recipe.changed(**{key: stored[key] for key in plain if stored.get(key)})
    contenders = stored.get("recipes")
    if (
        isinstance(recipe, BestOf)
        and isinstance(contenders, list)
        and len(contenders) == len(recipe.recipes)
    ):
        return recipe.changed(recipes=tuple(map(_with_stored_settings, recipe.recipes, contenders)))
    return recipe


def _without_timeouts(settings: object) -> object:
    if isinstance(settings, list):
        return [_without_timeouts(contender) for contender in settings]
    if isinstance(settings, dict):
        return {k: _without_timeouts(v) for k, v in settings.items() if k != "timeout"}
    return settings


@dataclass(frozen=True)
class Study:
    """`data` is where the cohort was read from or, if it was made in memory, its checksum."""

    data: Source | str
    recipe: Recipe
    settings: AuditSettings

    def to_toml(self, folder: Path) -> str:
        content: dict[str, Any] = {"format": STUDY_FORMAT}
        if isinstance(self.data, Source):
            content["inputs"] = {
                role: {"path": _path_from(folder, file.path), "sha256": file.sha256}
                for role, file in self.data.files.items()
            }
            content["cohort"] = self.data.options
            how = "sigaudit audit study.toml --out DIR. Paths are relative to this file."
        else:
            content["in_memory"] = {"sha256": self.data}
            how = 'sigaudit.rerun("study.toml", cohort), in Python.'
        content["recipe"] = self.recipe.settings()
        content["audit"] = self.settings.model_dump(
            mode="json", exclude=None if self.settings.grid else {"grid"}, exclude_none=True
        )
        content["versions"] = versions()
        return f"# Run this audit again with {how}\n{tomli_w.dumps(content)}"


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "numba", "pandas")}
    return {"sigaudit": __version__, "python": platform.python_version(), **libraries}


def checksum(cohort: Cohort) -> str:
    patients = cohort.patients
    levels = [(covariate.name, covariate.levels) for covariate in patients.covariates]
    digest = hashlib.sha256(repr((cohort.ids, cohort.genes, levels)).encode())
    arrays = [cohort.time, cohort.event, cohort.is_test, *(c.values for c in patients.covariates)]
    for array in (
        *arrays,
        cohort.outcome.group,
        *(patients.table.matrix[row] for row in patients.rows),
    ):
        digest.update(b"" if array is None else array.tobytes())
    return digest.hexdigest()


def load_study(path: Path) -> StudyFile:
    data = read_bytes(path)
    try:
        content = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{str(path)!r} is not a TOML file: {error}.") from None
    content = known_format(content, path, STUDY_FORMAT)
    return validated(StudyFile, content, f"{str(path)!r} is not a valid study")


def study_cohort(study: StudyFile, folder: Path, given: Cohort | None) -> Cohort:
    """The study's cohort, checked against its checksums."""
    if study.inputs is None or study.cohort is None:
        if given is None:
            raise InputError(
                "This study names no [inputs] with [cohort] options. If its cohort was made in "
                "Python, run it with sigaudit.rerun(path, cohort)."
            )
        if study.in_memory is not None and checksum(given) != study.in_memory.sha256:
            raise InputError("This is not the cohort that the study was run on.")
        return given
    inputs = {role: file for role, file in study.inputs if file is not None}
    if given is None:
        paths: dict[str, Any] = {role: folder / file.path for role, file in inputs.items()}
        given = read_cohort(**paths, **study.cohort.model_dump())
    files = given.source.files if given.source else {}
    for role, file in inputs.items():
        if file.sha256 is not None and (role not in files or files[role].sha256 != file.sha256):
            raise InputError(
                f"The {role} file {file.path!r} has changed since the study was run. To audit it "
                "as it is now, delete its sha256 line from the study."
            )
    return given


def _path_from(folder: Path, path: Path) -> str:
    folder = folder.resolve()
    same_drive = folder.drive == path.drive
    return Path(os.path.relpath(path, folder) if same_drive else path).as_posix()
