"""Is new patients' expression on a signature's scale? One patient is judged as a cohort is."""

import math
from typing import NamedTuple

import numpy as np

from sigaudit.cohort.groups import FEWEST_TO_COMPARE
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Preparation
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.messages import InputError, examples, mention
from sigaudit.recipes.origin import sample_spreads
from sigaudit.recipes.signature import Block, Signature
from sigaudit.results.cautions import Shifted

_SHIFTED, _FAR = 0.25, 10.0  # the genes' means, in the training patients' standard deviations
_STRETCHED, _OTHER_SCALE = 1.5, 8.0  # the ratio of standard deviations
_SAME_GENES = 0.2  # A file whose number of genes differs by more has been filtered otherwise.
_REMEDY = (
    f"Check {mention('transform')}. For another platform, {mention('standardise', True)} gives "
    "each gene the training mean and spread."
)


def refuse_other_logarithm(
    model: Signature, values: Floats, new: Preparation, *, standardise: bool
) -> None:
    """Logarithms taken twice, or not at all, can land near enough to pass for a batch shift."""
    own = model.preparation
    logged_again = own.transform == "none" != new.transform and own.looked == new.looked == "logged"
    if logged_again and _nearer_if_unlogged(model, values):
        raise InputError(
            f"These values look like logarithms already. Leave out {mention('transform')}."
        )
    if not model.genes or new.transform != own.transform or new.looked == own.looked:
        return
    if own.transform == "none":
        if (own.looked, new.looked) == ("logged", "unlogged") and not standardise:
            raise InputError(
                "The signature was built on logarithms, but these values look like counts or "
                "intensities. Prepare them as its cohort was, for instance with "
                f"{mention('transform', 'log2')}."
            )
        if (own.looked, new.looked) == ("unlogged", "logged") and _nearer_if_unlogged(
            model, values
        ):
            raise InputError(
                "The signature was built on values that were not logged, but these look like "
                "logarithms. Give the values as they were before."
            )
    elif new.looked == "logged" and not _fits_once_logged(model, values, new):
        wanted = "counts" if own.transform == "log2-cpm" else "values that are not logged"
        raise InputError(
            f"The signature wants {wanted}, and takes their logarithm itself. These values look "
            f"like logarithms already. Give the {wanted} or, if these are exactly what "
            f"{own.transform} would make of them, say {mention('transform', 'none')}."
        )


def _fits_once_logged(model: Signature, values: Floats, new: Preparation) -> bool:
    """Faint genes, or scaled counts, can be small with no logarithm taken."""
    if new.transform == "log2-cpm":
        # Counts per million ignore the scale, and logarithms are far more even than counts.
        own = model.preparation.unevenness
        return bool(own and new.unevenness and new.unevenness > own / _STRETCHED)
    return not _nearer_if_unlogged(model, values)


def _nearer_if_unlogged(model: Signature, values: Floats) -> bool:
    groups = list(model.group_means.means.values()) if model.group_means else []
    centres = model.gene_block.centres + (groups[0] if groups else 0.0)
    undone, as_is = (np.nansum(np.abs(v - centres)) for v in (np.exp2(values) - 1, values))
    return bool(undone < as_is)


class MeasuredShift(NamedTuple):
    """As `Shift` in a result, but `location` may be infinite, which must still be refused."""

    location: float
    scale: float | None
    shifted: bool


def shift_from(
    block: Block, mean: Floats, sd: Floats, patients: int, trained_on: float
) -> MeasuredShift:
    """`mean` is NaN for a gene that the new patients lack."""
    judged = ~np.isnan(mean) & (block.sd > 0) & (block.weights != 0)
    if not judged.any():
        return MeasuredShift(0.0, None, shifted=False)
    location = math.sqrt(np.mean(((mean - block.centres)[judged] / block.sd[judged]) ** 2))
    by_chance = math.sqrt(1 / patients + 1 / trained_on)
    scale = None
    if patients >= FEWEST_TO_COMPARE:
        scale = float(np.median(sd[judged] / block.sd[judged]))
    stretched = scale is not None and not 1 / _STRETCHED < scale < _STRETCHED
    shifted = location > max(_SHIFTED, 2.5 * by_chance) or stretched
    return MeasuredShift(location, scale, shifted)


def scale_cautions(
    shift: MeasuredShift, strays: list[str], known_group: str | None
) -> list[Shifted]:
    """Refuses what is too far off to be a batch. `strays` are a few patients far from the rest."""
    text = f"its genes' means lie typically {shift.location:,.2f} training standard deviations away"
    if shift.scale is not None:
        text += f", and their spread is {shift.scale:.2f} times as large"
    if strays:
        text += f", with {examples(strays)} much further out than the rest"
    scale = 1.0 if shift.scale is None else shift.scale
    if shift.location > _FAR or not 1 / _OTHER_SCALE < scale < _OTHER_SCALE:
        raise InputError(f"The data are not on the signature's scale: {text}. {_REMEDY}")
    return [Shifted(text, known_group)] if shift.shifted else []


def off_the_scale(block: Block, values: Floats) -> Flags:
    """The patients most of whose genes lie as far out as a cohort on another scale would."""
    judged = (block.sd > 0) & (block.weights != 0)
    distance = np.abs(values - block.centres)[:, judged] / block.sd[judged]
    # An eightfold spread puts the median gene two thirds of eight deviations out.
    far, measured = distance > 2 / 3 * _OTHER_SCALE, ~np.isnan(distance)
    return np.asarray(2 * far.sum(axis=1) > measured.sum(axis=1))


def spread_unlike_training(model: Signature, patients: Patients) -> Flags:
    """By all of a patient's genes, which show another scale where the signature's few cannot."""
    origin = model.origin
    if origin is None or origin.sample_spread is None or origin.genes is None:
        return np.zeros(len(patients), np.bool_)
    if abs(len(patients.genes) - origin.genes) > _SAME_GENES * origin.genes:
        return np.zeros(len(patients), np.bool_)
    spread, (low, high) = sample_spreads(patients), origin.sample_spread
    return (spread < low) | (spread > high)
