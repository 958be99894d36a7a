"""How a frozen signature is applied to new patients."""

from typing import Annotated, Any

from pydantic import Field

from sigaudit.options.base import Form, Options, Positive, Section, Seed, option
from sigaudit.storage import Listed


class TransferOptions(Options):
    standardise: Annotated[bool, Section.TRANSFER] = option(
        False, "Give each gene the training mean and spread, as for another platform."
    )
    max_missing: Annotated[float, Field(ge=0, le=1), Section.TRANSFER] = option(
        0.2, "The share of the signature's weight that may be missing."
    )
    signature_time_unit: Annotated[str | None, Section.TRANSFER] = option(
        None, "The signature's unit of time, if it does not say."
    )


class ValidationOptions(TransferOptions):
    at: Positive | None = option(
        None,
        "The time for AUC, Brier score and calibration. By default, a round one after most events.",
    )
    seed: Seed = option(0, "Fixes the random signatures.")
    adjust_for: Annotated[Any, Form.FILE] = option(
        None,
        "A gene list, such as proliferation, to take out in place of the dominant component.",
        stored=False,
    )
    gene_set: str | None = option(
        None, "Which set of a GMT file, or which model of a table that has several.", stored=False
    )


class PredictionOptions(TransferOptions):
    at: Annotated[tuple[Positive, ...], Listed, Field(max_length=100)] = option(
        (), "The times to give chances for. By default, one, three and five years."
    )
    time_unit: str | None = option(None, "The unit of those times. By default, the signature's.")
