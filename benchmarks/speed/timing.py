"""How a job is timed. The peers' scripts do the same."""

import statistics
import time


def timed(job, once=False):
    """Seconds, and the answer. After a first run, the median of at least three and one second."""
    seconds = []
    while len(seconds) < 4 or sum(seconds[1:]) < 1:
        start = time.perf_counter()
        answer = job()
        seconds.append(time.perf_counter() - start)
        if once or (len(seconds) > 1 and seconds[-1] > 2):
            return seconds[-1], answer
    return statistics.median(seconds[1:]), answer


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
