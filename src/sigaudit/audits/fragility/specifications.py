"""The recipe's other settings on the same splits, and which choice matters."""

from collections import defaultdict

import numpy as np

from sigaudit.audits.fragility.splits import ORIGINAL, SWAPPED, Splits
from sigaudit.audits.plan import Summary


def specifications(splits: Splits) -> list[Summary]:
    rows = []
    for number, variant in enumerate(splits.variants):
        fresh = splits.fresh(number)
        low, median, high = np.quantile(splits.fresh_c(number), [0.1, 0.5, 0.9])
        rows.append(
            {
                "label": variant.label,
                "choices": variant.choices,
                "median": median,
                "low": low,
                "high": high,
                "significant": sum(rebuild.significant for rebuild in fresh),
                "no_model": sum(not rebuild.built for rebuild in fresh),
                "original_c": splits.rebuild(number, ORIGINAL).c,
                "swapped_c": splits.rebuild(number, SWAPPED).c,
            }
        )
    return rows


def choice_effects(rows: list[Summary]) -> list[Summary]:
    """For each choice, the range of C that it alone makes, averaged over the other choices."""
    effects = []
    for choice in dict.fromkeys(name for row in rows for name in row["choices"]):
        alike = defaultdict(list)
        for row in rows:
            others = frozenset(item for item in row["choices"].items() if item[0] != choice)
            alike[others].append(row["median"])
        if ranges := [np.ptp(values) for values in alike.values() if len(values) > 1]:
            effects.append({"choice": choice, "range": float(np.mean(ranges))})
    return sorted(effects, key=lambda effect: -effect["range"])


def candidate_searches(splits: Splits) -> list[Summary]:
    """Each variant's search on the original split and on the swap, if the recipe has one."""
    searches = []
    for number, variant in enumerate(splits.variants):
        for split in (ORIGINAL, SWAPPED):
            if found := splits.rebuild(number, split).candidates:
                searches.append({"label": variant.label, "swapped": split == SWAPPED, **found})
    # Every p-value is kept for the recipe as given, and of the rest only the counts.
    for search in searches:
        if search["label"] != splits.variants[0].label:
            for kind in ("pairs", "singles"):
                search[kind] = {**search[kind], "training_p": None, "test_p": None}
    return searches
