"""Patients who helped to build the signature cannot validate it."""

import numpy as np

from sigaudit.audits.validation.transfer import find_genes, measured_values
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.provenance import left_out
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.recipes.signature import Signature
from sigaudit.results.cautions import Caution, CoincidingTimes, SharedPatientsLeftOut

_SAME_MEAN = 1e-4  # in standard deviations
_ADVICE = (
    "A signature cannot be validated on the patients who built it. To learn what it is worth "
    "from them alone, run sigaudit audit."
)


def without_shared(
    model: Signature, cohort: Cohort, time_factor: float
) -> tuple[Cohort, int | None, list[Caution]]:
    """The new patients, how many were recognised (None if none could be), and any cautions."""
    if _is_the_training_cohort(model, cohort):
        raise InputError(f"These patients have the very means of the signature's own. {_ADVICE}")
    if (training := model.training_patients) is None:
        return cohort, None, ["shared patients not sought"]
    known = training.recognises(cohort.patients)
    shared = 0 if known is None else int(known.sum())
    cautions: list[Caution] = []
    if known is not None and shared:
        if shared > 0.9 * len(cohort) or cohort.event[~known].sum() < 2:
            raise InputError(
                f"{shared:,} of these {len(cohort):,} patients are the signature's own. {_ADVICE}"
            )
        note = left_out(shared, "patient", "whom the signature recognises as its own")
        cohort = cohort.take(~known).with_provenance((*cohort.log, note), None)
        cautions.append(SharedPatientsLeftOut(note.text))

    times = np.unique(cohort.time[cohort.event])
    same, by_chance = _coinciding(times, np.unique(training.event_times) * time_factor)
    surplus = same - by_chance > 5 + 3 * np.sqrt(by_chance * (1 - by_chance / max(len(times), 1)))
    if surplus and same > 0.95 * len(times) and by_chance < 0.6 * same:
        raise InputError(
            f"{same:,} of these {len(times):,} event times are those of the signature's "
            f"cohort. {_ADVICE}"
        )
    if surplus and same > 1.5 * by_chance:
        cautions.append(CoincidingTimes(same, len(times), by_chance))
    if known is None:
        cautions.append("shared patients sought by times only")
    return cohort, None if known is None else shared, cautions


def _is_the_training_cohort(model: Signature, cohort: Cohort) -> bool:
    """As far as the published file can tell: most genes have the very same mean."""
    columns, block = find_genes(model.genes, cohort.genes), model.gene_block
    values = measured_values(cohort.patients, columns)
    if model.group_means is None:
        origin, counts = model.origin, (len(cohort), cohort.outcome.events)
        if origin is None or (origin.patients, origin.events) != counts:
            return False
        centres, means = block.centres, np.where(np.isnan(values), model.fill, values).mean(axis=0)
    else:
        own = model.group_means.of(cohort.patients.groups_or_one.members()[0][0])
        if own is None:
            return False
        observed = np.count_nonzero(~np.isnan(values), axis=0)
        centres, means = own, np.nansum(values, axis=0) / np.maximum(observed, 1)
    # Any two cohorts of centred genes share their means.
    telling = (columns >= 0) & (np.abs(centres) > _SAME_MEAN * block.sd)
    same = (np.abs(means - centres) <= _SAME_MEAN * block.sd)[telling]
    return bool(2 * same.sum() > max(len(same), 2))


def _coinciding(times: Floats, training: Floats) -> tuple[int, float]:
    """How many times are in both; and how many would be, were one set moved a few steps."""
    if min(len(times), len(training)) < 10:
        return 0, 0.0
    step = max(np.diff(times).min(), np.diff(training).min())

    def matches(moved: Floats) -> int:
        place = np.clip(np.searchsorted(training, moved), 1, len(training) - 1)
        gap = np.minimum(np.abs(training[place] - moved), np.abs(training[place - 1] - moved))
        return int(np.count_nonzero(gap <= step / 4))

    # A coarse grid fills up, and its times then coincide whoever the patients are.
    inside = times[(times >= training[0] - step) & (times <= training[-1] + step)]
    return matches(inside), float(np.mean([matches(inside + k * step) for k in (-2, -1, 1, 2)]))
