"""How every gene is tested on its own."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from sigaudit.options.base import Options, Seed, Ties, option

Correction: TypeAlias = Literal["bayes", "resampling"]


class GeneTestOptions(Options):
    correction: Correction = option(
        "bayes",
        "How effects are corrected for selection: by empirical Bayes, or by resampling patients.",
    )
    ties: Ties = option("efron", "How each gene's Cox model handles tied times.")
    seed: Seed = option(0, "Fixes every shuffle and resample.")


class ScreenOptions(GeneTestOptions):
    permutations: Annotated[int, Field(ge=19, le=100_000)] = option(
        999, "How many shuffles for SAM and for the global test."
    )
