"""An audit's answers on optimism, signal and added value."""

from sigaudit.results.base import Number, Numbers, Part
from sigaudit.results.curves import ComparedCurves, GroupCurves
from sigaudit.results.estimates import Summarised, Verdict


class Ladder(Part):
    """Three ways to measure one model's C."""

    apparent: Number
    """On the patients who built it."""
    leaky: Number
    """Cross-validated with the genes held fixed; null for a model that lists no genes."""
    honest: Number
    """Cross-validated with every step repeated."""


class Ladders(Part):
    """The ladder of each model that has genes."""

    genes: Ladder
    """Of the genes alone."""
    combined: Ladder | None = None
    """Of the genes and the clinical variables together."""


class ShuffledRho2(Part):
    """The genes' honest rho² when they say nothing."""

    shuffles: int
    """The shuffles that gave a value."""
    median: Number
    """Their median."""
    p90: Number
    """Their 90th percentile."""


class Optimism(Summarised):
    """How much of the apparent performance comes from picking genes."""

    ladder: Ladders
    """Apparent, leaky and honest C."""
    shuffled_rho2: ShuffledRho2 | None
    """The honest rho² that chance gives; null if it cannot be computed."""


class Judgement(Part):
    """A verdict, with its sentence."""

    verdict: Verdict
    """Whether the claim holds, fails or is inconclusive."""
    summary: str
    """The verdict in words."""
    withheld: bool
    """Whether no verdict could be given. `verdict` is then "inconclusive"."""
    events_to_settle: int | None
    """The events that a study would need to settle an inconclusive question."""


class Permuted(Part):
    """A permutation test of the whole recipe."""

    p: Number
    """The one-sided p-value; null if the rebuild on the real outcomes failed."""
    p_error: Number
    """The Monte Carlo standard error of p."""
    permutations: int
    """The shuffles that were used."""
    as_good: int | None = None
    """The shuffles that did as well as the real outcomes."""
    observed: Number
    """The statistic of the real outcomes."""
    shuffled: Numbers
    """The statistic of each shuffle; null for one that failed."""


class ShuffledCurves(ComparedCurves):
    """The apparent risk groups of the middle shuffle."""

    shuffles: int
    """The shuffles on which a model was built."""
    with_groups: int
    """Those that gave two risk groups."""
    significant: int
    """Those with an ordinary log-rank p of 0.05 or less."""


class SignalCurves(Part):
    """Risk groups for real and shuffled outcomes. Those whose trials failed are left out."""

    apparent: ComparedCurves
    """Real outcomes, grouped by the final model."""
    honest: GroupCurves | None = None
    """Real outcomes, cross-validated."""
    shuffled_apparent: ShuffledCurves | None = None
    """Shuffled outcomes, grouped by a model built on them."""
    shuffled_honest: GroupCurves | None = None
    """Shuffled outcomes, cross-validated."""


class Signal(Permuted, Judgement):
    """Whether the genes alone beat chance. The statistic is their cross-validated C."""

    logrank: Permuted
    """The same test of the risk groups' log-rank statistic."""
    curves: SignalCurves
    """The risk groups' survival."""


class _Gain(Part):
    gain: Number
    """The honest C of the combined model less that of the clinical one."""
    low: Number
    """The lower limit of the gain's 95% interval."""
    high: Number
    """The upper limit of the gain's 95% interval."""
    apparent_gain: Number
    """The same difference on the patients who built the models."""


class AddedValue(Permuted, _Gain, Judgement):
    """Whether the genes add to the clinical model. The statistic is their score's adjusted z."""
