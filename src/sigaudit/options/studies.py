"""What a simulation or a study plan is asked for, apart from its population."""

from typing import Annotated

from pydantic import Field

from sigaudit.options.base import Form, Level, Options, Positive, Replicates, Seed, Sizes, option


class SimulationOptions(Options):
    patients: Annotated[int, Field(ge=2, le=1_000_000)] | None = option(
        None, "How many patients. By default 200, or all those of your own expression."
    )
    seed: Seed = option(0, "Another seed gives other patients from the same population.")


class DesignOptions(Options):
    patients: Sizes = option((50, 100, 200, 400, 800, 1600), "The sizes to simulate.")
    target: Annotated[dict[str, Annotated[float, Field(allow_inf_nan=False)]], Form.REPEATED] = (
        option(
            {},
            "What the study must reach, such as power=0.8. The measures are power, discoveries, "
            "top_false, inflation, overlap, c and optimism.",
        )
    )
    assurance: Annotated[float, Field(ge=0.5, le=0.99)] = option(
        0.8, "The share of simulated studies that must reach the target."
    )
    total: Annotated[int, Field(ge=70, le=100_000)] | None = option(
        None, "Divide this many patients between discovery and validation."
    )
    fdr: Level = option(0.05, "The false discovery rate for discoveries.")
    top: Annotated[int, Field(ge=1)] = option(20, "The length of the list of top genes.")
    smallest_effect: Positive = option(
        0.1, "With a pilot, the smallest coefficient that counts as a real gene's."
    )
    sets: Replicates | None = option(
        None, "How many studies to simulate at each size, in place of the effort's number."
    )
