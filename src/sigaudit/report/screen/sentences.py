"""The sentence that a screen stores beside its numbers."""

from sigaudit.messages import counted
from sigaudit.results.screen import ScreenCounts


def worded_counts(counts: ScreenCounts) -> ScreenCounts:
    return counts.worded(
        f"Of {counted(counts.tested, 'gene')} tested, {counts.nominal:,} reached p ≤ 0.05, where "
        f"chance gives about {0.05 * counts.tested:,.0f}. At a false discovery rate of 5%, the "
        f"list has {counted(counts.discoveries, 'gene')}."
    )
