"""Put arguments that each have a row for every patient into one order."""

from typing import Any

import pandas as pd

from sigaudit.messages import InputError, examples


def aligned(**arguments: Any) -> list[Any]:
    """The arguments in the order of the first: by label if all have labels, else by position.

    pandas' default row numbers are no labels. A mixture that could mean either is refused.
    """
    given = {name: value for name, value in arguments.items() if value is not None}
    indexes = {
        name: value.index.astype(str)
        for name, value in given.items()
        if isinstance(value, pd.DataFrame | pd.Series)
    }
    numbered = {name for name, own in indexes.items() if own.equals(_numbers(len(own)))}
    labelled = {name: own for name, own in indexes.items() if name not in numbered}
    if not labelled:
        return list(arguments.values())
    first, labels = next(iter(labelled.items()))
    reordered = [name for name, own in labelled.items() if not own.equals(labels)]
    shuffled_numbers = numbered and set(labels) == set(_numbers(len(labels)))
    if shuffled_numbers or (reordered and len(labelled) < len(given)):
        other = min(numbered) if shuffled_numbers else reordered[0]
        raise InputError(
            f"The rows of {other} and {first} are labelled in different orders, and not every "
            "argument has ids to join by. Index them all by patient id, or put them in one order "
            "and pass arrays."
        )
    for name in reordered:
        own = labelled[name]
        if unmatched := [*own[own.duplicated()], *labels.difference(own)]:
            raise InputError(f"{name} has no row, or several, for {examples(unmatched)}.")
        arguments[name] = given[name].iloc[own.get_indexer(labels)]
    return list(arguments.values())


def _numbers(count: int) -> "pd.Index[str]":
    return pd.RangeIndex(count).astype(str)
