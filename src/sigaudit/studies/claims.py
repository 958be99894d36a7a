"""A paper's claim beside what a run found."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from sigaudit.audits.plan import Summary
from sigaudit.kernels.arrays import Floats


def claim(text: str, test: str, findings: Mapping[str, tuple[str, bool | None]]) -> Summary:
    """`findings` has, for each case, what was found and whether that passes the `test`."""
    judged = [agrees for _, agrees in findings.values() if agrees is not None]
    verdict = "agrees" if all(judged) else "in part" if any(judged) else "differs"
    return {
        "claim": text,
        "test": test,
        "verdict": verdict if judged else "not tested",
        "found": [
            {"case": case, "found": found, "agrees": agrees}
            for case, (found, agrees) in findings.items()
        ],
    }


def series(
    values: Sequence[float] | Floats,
    test: Callable[[Floats], object],
    fewest: int = 1,
    form: str = ".2f",
) -> tuple[str, bool | None]:
    """Numbers as text, and the test's result if there are enough of them."""
    array = np.array(values, np.float64)
    text = ", ".join("–" if np.isnan(v) else format(v, form).replace("-", "−") for v in array)
    known = array[~np.isnan(array)]
    return text, bool(test(known)) if len(known) >= fewest else None


def rises(values: Floats) -> bool:
    return bool((np.diff(values) >= 0).all() and values[-1] > values[0])


def falls(values: Floats) -> bool:
    return rises(-values)


def nearest(values: Sequence[int], usual: int) -> int:
    """The value of a changed grid that stands in for the paper's."""
    return min(values, key=lambda value: abs(np.log((value + 1) / (usual + 1))))
