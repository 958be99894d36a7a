"""The recipe's other settings on the same splits, and which choice matters."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from sigaudit.audits.fragility.splits import ORIGINAL, SWAPPED, Splits
from sigaudit.results.fragility import ChoiceEffect, Specification
from sigaudit.results.searches import Candidates, Search


def specifications(splits: Splits) -> tuple[Specification, ...]:
    rows = []
    for number, variant in enumerate(splits.variants):
        fresh = splits.fresh(number)
        low, median, high = np.quantile(splits.fresh_c(number), [0.1, 0.5, 0.9])
        rows.append(
            Specification(
                label=variant.label,
                choices=variant.choices,
                median=median,
                low=low,
                high=high,
                significant=sum(rebuild.significant for rebuild in fresh),
                no_model=sum(not rebuild.built for rebuild in fresh),
                original_c=splits.rebuild(number, ORIGINAL).c,
                swapped_c=splits.rebuild(number, SWAPPED).c,
            )
        )
    return tuple(rows)


def choice_effects(settings: Sequence[tuple[Mapping[str, str], float]]) -> tuple[ChoiceEffect, ...]:
    """For each choice, the range of C that it alone makes, averaged over the other choices.

    `settings` has each setting's choices and its median C.
    """
    effects = {}
    for choice in dict.fromkeys(name for choices, _ in settings for name in choices):
        alike = defaultdict(list)
        for choices, median in settings:
            others = frozenset(item for item in choices.items() if item[0] != choice)
            alike[others].append(median)
        if ranges := [np.ptp(values) for values in alike.values() if len(values) > 1]:
            effects[choice] = float(np.mean(ranges))
    largest_first = sorted(effects, key=lambda choice: -effects[choice])
    return tuple(ChoiceEffect(choice=choice, range=effects[choice]) for choice in largest_first)


def candidate_searches(splits: Splits) -> tuple[Search, ...]:
    """Each variant's search on the original split and on the swap, if the recipe has one."""
    searches = []
    for number, variant in enumerate(splits.variants):
        for split in (ORIGINAL, SWAPPED):
            if (outcome := splits.rebuild(number, split).candidates) is None:
                continue
            search = Search(label=variant.label, swapped=split == SWAPPED, **dict(outcome))
            # Every p-value is kept for the recipe as given, and of the rest only the counts.
            if variant.choices:
                counts = {kind: _counts_only(tried) for kind, tried in search.by_kind().items()}
                search = search.model_copy(update=counts)
            searches.append(search)
    return tuple(searches)


def _counts_only(tried: Candidates) -> Candidates:
    return tried.model_copy(update={"training_p": None, "test_p": None})
