"""Which patients the user set aside as a test set."""

from collections.abc import Sequence

import numpy as np

from sigaudit.cohort.covariates import level_key
from sigaudit.kernels.arrays import Flags
from sigaudit.messages import InputError, examples, mention

_TRAINING = {"train", "training", "discovery", "derivation", "development", "learning"}
_TEST = {"test", "testing", "validation", "validate", "valid", "holdout", "hold-out"}


def flag_test_patients(
    cells: Sequence[str | None], column: str, test_value: str | None = None
) -> Flags:
    """True for test patients."""
    if None in cells:
        raise InputError(f"The split {column!r} is missing in row {cells.index(None) + 1}.")
    keys = [level_key(str(cell)).removesuffix(" set") for cell in cells]
    found = set(keys)
    if test_value is not None:
        test = {level_key(test_value).removesuffix(" set")}
    elif len(found) == 2 and found & _TRAINING and found & _TEST:
        test = _TEST
    else:
        test = set()
    if found & _TRAINING and len(found - test) > 1 and test_value is not None:
        raise InputError(
            f"The split {column!r} holds {examples(sorted(set(map(str, cells))))}. Each patient "
            "must be a training or a test patient: relabel or remove the others."
        )
    if not found & test or found <= test:
        raise InputError(
            f"The split {column!r} holds {examples(sorted(set(map(str, cells))))}. It needs both "
            f"'train' and 'test', or {mention('test_value')} to say which value marks the test "
            "patients.",
            choices=sorted(set(map(str, cells))),
        )
    return np.array([key in test for key in keys], np.bool_)
