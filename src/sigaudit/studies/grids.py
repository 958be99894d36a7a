"""What the settings of every study share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from sigaudit.messages import InputError
from sigaudit.runner.runner import Key, Runner
from sigaudit.runner.stage import Stage
from sigaudit.sampling.assumptions import Assumptions
from sigaudit.storage import Settings, validated

SettingsT = TypeVar("SettingsT", bound=Settings)
RecordT = TypeVar("RecordT")


def divide_settings(
    model: type[SettingsT], given: Mapping[str, Any], usual: Assumptions
) -> tuple[SettingsT, dict[str, Any]]:
    """The study's own settings, checked, and the changes to its population."""
    own = {name: value for name, value in given.items() if name in model.model_fields}
    rest = {name: value for name, value in given.items() if name not in own}
    for name in rest.keys() - Assumptions.model_fields.keys():
        known = ", ".join(dict.fromkeys((*model.model_fields, *type(usual).model_fields)))
        raise InputError(f"There is no setting {name!r}. Choose from {known}.")
    return validated(model, own, "Bad setting"), rest


def run_all(
    runner: Runner,
    stage: Stage,
    trial: Callable[[Key, np.random.Generator], RecordT],
    keys: Sequence[Key],
) -> dict[Key, RecordT]:
    """The records of the trials that ran. Others are listed in the report, unless none did."""
    results = runner.run(stage, trial, keys)
    if results.failures and not results.records:
        raise InputError(
            f"Every simulated study failed. The first said: {results.failures[0].message}"
        )
    return results.records
