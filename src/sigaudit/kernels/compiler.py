"""How kernels are compiled."""

import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba

# np.dot in a kernel calls SciPy's BLAS, which must be loaded before its threads can be limited.
import scipy.linalg  # noqa: F401
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")

_SOURCE_DIGEST = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:10]

# Sums may be reordered, so that they vectorise. The other fast-math flags would break isnan.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}


class _Notice(event.Listener):  # type: ignore[misc]
    """Says once that the wait is for the compiler. Loading cached code raises no event."""

    given = False

    def on_start(self, compiling: Any) -> None:
        if not self.given and compiling.data["dispatcher"].__module__.startswith("sigaudit."):
            self.given = True
            logging.getLogger("sigaudit").info(
                "Compiling for this machine. That is done only once."
            )

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, release the interpreter lock, and cache the machine code on disk."""
    return _compiled(function, _OPTIONS)


def inner_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that makes no array and returns none, and so need not count references to them.

    That counting is atomic, and on every row and slice would cost a third of the lasso's time.
    """
    return _compiled(function, {**_OPTIONS, "_nrt": False})


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A part of one kernel. Left apart, it is optimised once alone and once in its caller, and the
    two can round differently: a fresh run would use the first, and a cached run the second.
    """
    return _compiled(function, {**_OPTIONS, "inline": "always"})


def _compiled(function: Callable[P, R], options: dict[str, object]) -> Callable[P, R]:
    # Numba names a cache file after the function and checks only that function's own source file.
    # With a digest of every kernel in the name, a change to a callee elsewhere is noticed too.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No cache folder is writable.
        compiled = numba.njit(**options)(function)
    return cast("Callable[P, R]", compiled)
