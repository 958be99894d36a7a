"""Which clinical columns look like an outcome."""

import re

from sigaudit.cohort.status import event_meanings
from sigaudit.cohort.values import parse_number
from sigaudit.messages import InputError
from sigaudit.readers.patient_columns import PatientColumns

_TIME = re.compile(
    r"time|day|week|month|year|follow|surv|(?<![a-z])(os|[dpre]fs|dss|[dp]fi)(?![a-z])"
)
_NOT_A_TIME = re.compile(
    r"birth|(?<![a-z])age|^year(?!s)|(to|at).(\w+.)*(diagnos|surg)|collection|smok|isch|hospital"
)
_STATUS = re.compile(
    r"stat|event|dea[dt]|died|cens|relapse|recur|_ind|(?<![a-z])(os|[dpre]fs|dss|[dp]fi|dmfs)$"
)
_ENDPOINTS = {
    "os": r"(?<![a-z])os(?![a-z])|overall|vital|dea[dt]|died",
    "dss": r"dss|specific",
    "rfs": r"rfs|relapse|recur",
    "dfs": r"df[si]|disease.free",
    "pfs": r"pf[si]|progress",
    "dmfs": r"dmfs|metasta",
    "efs": r"efs|event.free",
}
_PLAIN = re.compile(r"(surv\w*|fu|follow.?up)?[\W_]*(event|stat(us)?|cens\w*)")


def likely_outcomes(columns: PatientColumns) -> list[dict[str, str]]:
    """Options that would name an outcome, the likeliest first."""
    names = [name for name in columns.table.names if columns.table.names.count(name) == 1]
    times = [name for name in names if _is_time(name, columns)]
    found = []
    for event in names:
        endpoint = _endpoint(event)
        if not (endpoint or _PLAIN.fullmatch(event.casefold())) or not _is_status(event, columns):
            continue
        stated = [cell is not None for cell in columns.cells(event)]
        paired = [name for name in times if _endpoint(name) == endpoint]
        paired += [name for name in times if endpoint == "os" and not _endpoint(name)]
        paired += [
            name for name in times if not paired and not endpoint and _endpoint(name) == "os"
        ]

        def covered(*some: str, stated: list[bool] = stated) -> int:
            rows = zip(stated, *map(columns.cells, some), strict=True)
            return sum(has and any(cells) for has, *cells in rows)

        if paired:
            paired.sort(key=lambda name: not re.search(r"surv|follow|^(fu|os)?.?time$", name, re.I))
            paired = [name for name in paired if name.startswith(event)] + paired
            time = max(paired, key=covered)
            options = {"time": time, "event": event}
            death = next((name for name in paired if "dea" in name.casefold()), None)
            follow = next((name for name in paired if "follow" in name.casefold()), None)
            if death and follow and covered(death, follow) > covered(time):
                options = {"time": death, "event": event, "censored_time": follow}
            found.append(
                (
                    endpoint not in ("os", None),
                    len(options),
                    endpoint is None,
                    len(event),
                    options,
                )
            )
    return [options for *_, options in sorted(found, key=lambda item: item[:4])]


def _endpoint(name: str) -> str | None:
    matching = [key for key, pattern in _ENDPOINTS.items() if re.search(pattern, name.casefold())]
    return matching[-1] if matching else None


def _is_time(name: str, columns: PatientColumns) -> bool:
    if not _TIME.search(name.casefold()) or _NOT_A_TIME.search(name.casefold()):
        return False
    numbers = {parse_number(cell) for cell in columns.cells(name) if cell is not None}
    return None not in numbers and len(numbers) > 3


def _is_status(name: str, columns: PatientColumns) -> bool:
    values = {cell for cell in columns.cells(name) if cell is not None}
    if not _STATUS.search(name.casefold()) or len(values) < 2:
        return False
    try:
        return any(event_meanings(sorted(values), "status").values())
    except InputError:
        return len(values) == 2
