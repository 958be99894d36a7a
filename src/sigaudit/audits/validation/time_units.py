"""The signature's unit of time, against the new cohort's."""

from sigaudit.cohort.outcome import Outcome
from sigaudit.messages import InputError, mention
from sigaudit.recipes.origin import typical_time
from sigaudit.recipes.signature import Signature
from sigaudit.results.cautions import Caution, OddEventTimes, TimesConverted

_DAYS = {"day": 1.0, "week": 7.0, "month": 365.25 / 12, "year": 365.25}
_SUSPECT = 5.0  # Weeks and days are the closest units that are likely to be confused.


def conversion(source: str | None, target: str | None) -> float | None:
    """How many of `target` make one of `source`. None if that is not known."""
    if source is None or target is None:
        return None
    source, target = (unit.casefold().strip().removesuffix("s") for unit in (source, target))
    if source == target:
        return 1.0
    return _DAYS[source] / _DAYS[target] if source in _DAYS and target in _DAYS else None


def typical_event_time(model: Signature) -> float | None:
    if model.origin is None:
        return typical_time(model.baselines.overall.times)
    return model.origin.typical_event_time


def time_factor(
    model: Signature, own_unit: str | None, outcome: Outcome, unit: str | None
) -> tuple[float, list[Caution]]:
    """What the signature's times are multiplied by to be in the cohort's unit, and any caution."""
    factor = conversion(own_unit, unit)
    theirs, ours = typical_event_time(model), typical_time(outcome.time[outcome.event])
    ratio = ours / theirs if ours and theirs else factor or 1.0
    ratio /= factor or 1.0
    text = f"Events come {max(ratio, 1 / ratio):,.1f} times as "
    text += f"{'late' if ratio > 1 else 'early'} as in the signature's cohort"
    if factor is None and (not 1 / _SUSPECT < ratio < _SUSPECT or (own_unit and unit)):
        raise InputError(
            f"{text}, so the units of time may differ. Name them with {mention('time_unit')} and "
            f"{mention('signature_time_unit')}: days, weeks, months or years."
        )
    cautions: list[Caution] = [] if 1 / _SUSPECT < ratio < _SUSPECT else [OddEventTimes(text)]
    if factor not in (None, 1.0):
        cautions.append(TimesConverted(own_unit, unit))
    return factor or 1.0, cautions
