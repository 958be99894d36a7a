"""Put expression on the log scale, once. Each patient is transformed without the others."""

from typing import TypeAlias, get_args

import numpy as np

from sigaudit.cohort.provenance import Look, Note
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.messages import InputError, counted, mention
from sigaudit.options.cohort import Fill, Transform

Rows: TypeAlias = Flags | slice

LARGEST_LOG = 30.0  # 2**30 is beyond any count or intensity
LARGEST_SCORE = 12.0  # copy-number calls and staining scores are small whole numbers
SURELY_UNLOGGED = 100.0
_RARELY_ABOVE_LARGEST_LOG = 0.005
_SAMPLED_PATIENTS = 100
_DETECTION_CORRELATION = -0.4

_DESCRIPTIONS: dict[Transform, str] = {
    "none": "Expression was used as given",
    "log2": "Expression was transformed to log2(x + 1)",
    "log2-cpm": "Counts were transformed to log2(counts per million + 1)",
}


def put_on_log_scale(
    matrix: Floats, training: Rows, given: Transform | None, log: list[Note]
) -> Transform:
    """Transform `matrix` in place, as its training rows call for."""
    low, high = float(np.nanmin(matrix)), float(np.nanmax(matrix))
    judged = matrix[training]
    span = (low, high) if len(judged) == len(matrix) else (np.nanmin(judged), np.nanmax(judged))
    transform = given or _likely_transform(judged, *span)
    del judged
    if transform != "none":
        if low < 0:
            raise InputError(f"Cannot take logarithms: expression goes down to {low:g}.")
        if transform == "log2-cpm":
            library = np.nansum(matrix, axis=1, keepdims=True)
            matrix *= 1e6 / np.where(library > 0, library, 1.0)
        np.log2(np.add(matrix, 1.0, out=matrix), out=matrix)
    reason = "as asked" if given else "set --transform to change that"
    text = f"{_DESCRIPTIONS[transform]} (values ran from {low:.4g} to {high:.4g}; {reason})."
    method = None if transform == "none" else f"{_DESCRIPTIONS[transform]}."
    log.append(Note("genes", text, method=method))
    return transform


def _likely_transform(matrix: Floats, low: float, high: float) -> Transform:
    whole = low >= 0 and not any((np.rint(row) != row)[~np.isnan(row)].any() for row in matrix)
    if max(high, -low) <= (LARGEST_SCORE if whole else LARGEST_LOG):
        return "none"
    if whole and high > SURELY_UNLOGGED:
        return "log2-cpm"
    widespread = _often_large(matrix)
    if low >= 0 and high > SURELY_UNLOGGED and widespread:
        return "log2"
    if low < 0 and not widespread:
        return "none"
    raise InputError(
        f"Expression runs from {low:.4g} to {high:.4g}, and could be logged or not. Say which with "
        f"{mention('transform')}: none (use it as it is), log2 (intensities or TPM) or log2-cpm "
        "(counts).",
        choices=get_args(Transform),
    )


def _often_large(matrix: Floats) -> bool:
    """A few wild values are z-scores or typing errors, and say nothing of the rest."""
    return bool(np.count_nonzero(matrix > LARGEST_LOG) > _RARELY_ABOVE_LARGEST_LOG * matrix.size)


def look_of(matrix: Floats) -> Look | None:
    """For comparing two files, whatever transform each was read with."""
    high = np.nanmax(matrix)
    if high <= LARGEST_LOG:
        return "logged"
    unlogged = high > SURELY_UNLOGGED and np.nanmin(matrix) >= 0 and _often_large(matrix)
    return "unlogged" if unlogged else None


def unevenness_of(log_cpm: Floats) -> float:
    """The median over patients of the genes' coefficient of variation, as counts, to two digits."""
    some = log_cpm[:: -(-len(log_cpm) // _SAMPLED_PATIENTS)]
    counts = (np.exp2(row[~np.isnan(row)]) - 1 for row in some)
    ratios = [row.std() / row.mean() if row.any() else 0.0 for row in counts]
    return float(f"{np.median(ratios):.2g}")


def choose_fill(matrix: Floats, training: Rows, given: Fill | None, log: list[Note]) -> Fill:
    """Whether a missing value stands for 'not detected', or for nothing in particular."""
    if not np.isnan(matrix.min()):
        return given or "mean"
    missing = np.isnan(matrix)
    share = missing.mean(axis=0)
    fill = given or ("floor" if _means_undetected(matrix[training]) else "mean")
    how = {"mean": "mean", "floor": "lowest value, as missing means not detected"}[fill]
    text = (
        f"{counted(int(missing.sum()), 'expression value')} ({share.mean():.1%}) missing. "
        f"Built-in recipes fill a gene from its training patients' {how}; set --fill to "
        f"change that."
    )
    log.append(Note("genes", text))
    if mostly := int((share > 0.5).sum()):
        text = f"{counted(mostly, 'gene')} missing in most patients. Each rebuild drops the genes"
        log.append(Note("genes", f"{text} that most of its training patients lack."))
    return fill


def _means_undetected(matrix: Floats) -> bool:
    """No value is zero or less, and the faintest genes are the ones missing most."""
    share = np.isnan(matrix).mean(axis=0)
    seen = share < 1
    if seen.sum() < 30 or np.nanmin(matrix) <= 0 or np.ptp(share[seen]) == 0:
        return False
    means = matrix.sum(axis=0, where=~np.isnan(matrix))[seen] / (1 - share[seen])
    return bool(
        np.corrcoef(np.argsort(np.argsort(means)), share[seen])[0, 1] < _DETECTION_CORRELATION
    )
