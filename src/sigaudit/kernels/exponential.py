"""An exponential that the compiler can vectorise; the library's is a scalar call."""

import math

import numpy as np

from sigaudit.kernels.compiler import inner_kernel

LARGEST_EXPONENT = 680.0
_LN2 = math.log(2.0)
_LOG2E = 1.0 / _LN2
_TAYLOR = tuple(1.0 / math.factorial(power) for power in range(12, -1, -1))
# Added to a whole number k, this leaves k + 1023 in the low bits: the exponent field of 2**k.
_EXPONENT_BIAS = 2.0**52 + 1023.0


@inner_kernel
def vector_exp(x: float) -> float:
    """exp(x) to a relative error below 1e-13, with x held within ±LARGEST_EXPONENT."""
    x = min(max(x, -LARGEST_EXPONENT), LARGEST_EXPONENT)
    doublings = np.rint(x * _LOG2E)
    rest = x - doublings * _LN2
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    bits = np.float64(doublings + _EXPONENT_BIAS).view(np.int64) << 52
    return float(series * np.int64(bits).view(np.float64))
