"""How time and memory grow with the cores, the genes and the patients."""

import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.csv
from threadpoolctl import threadpool_limits

import sigaudit as sa
from sigaudit.audits.whole_profile import global_tests
from sigaudit.runner.runner import Runner

from data import simulated
from timing import duration, timed

GROWING = {
    "`sa.screen`": sa.screen,
    **{f"`{n}`": sa.recipes.RECIPES[n]().fit for n in ("top-genes", "screen-lasso", "ridge")},
    "`supergenes`": sa.recipes.Supergenes().fit,
    "The global test": lambda cohort: global_tests(cohort, 9, Runner(jobs=1)),
}


def scale():
    cohorts = [simulated(*s).cohort() for s in ((200, 10_000), (200, 100_000), (2000, 10_000))]
    for work, job in GROWING.items():
        with threadpool_limits(1):
            base, genes, patients = (timed(partial(job, cohort))[0] for cohort in cohorts)
        growth = (
            f"Ten times the genes takes {genes / base:.1f}×, the patients {patients / base:.1f}×"
        )
        yield work, "200 × 10,000", duration(base), growth

    audit = partial(sa.audit, simulated(500, 20_000).cohort(), effort="quick")
    one, two = (timed(partial(audit, jobs=jobs), True)[0] for jobs in (1, 2))
    yield "A quick audit on two cores", "500 × 20,000", duration(two), f"one core {one / two:.2f}×"

    with tempfile.TemporaryDirectory() as folder:
        in_a_new_process(write_large_file, Path(folder))
        yield "`read_cohort`", *in_a_new_process(read_large_file, Path(folder))
    for shape in ((1000, 450_000), (10_000, 20_000)):
        yield "A quick audit on two cores", *in_a_new_process(large_audit, shape)


def in_a_new_process(job, argument):
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(job, argument).result()


def measured(shape, seconds):
    unit = 1 if sys.platform == "darwin" else 1024
    peak, matrix = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit, 8 * np.prod(shape)
    memory = f"Peak memory {peak / 1e9:.1f} GB, {peak / matrix:.1f} times the matrix"
    return "{:,} × {:,}".format(*shape), duration(seconds), memory


def write_large_file(folder):
    data = simulated(1000, 100_000)
    columns = {f"p{row}": values.round(4) for row, values in enumerate(data.x)}
    table = pyarrow.table({"gene": [f"g{gene}" for gene in range(100_000)], **columns})
    pyarrow.csv.write_csv(table, folder / "x.csv")
    data.clinical.set_axis(list(columns)).to_csv(folder / "clinical.csv")


def read_large_file(folder):
    files = folder / "x.csv", folder / "clinical.csv"
    seconds, _ = timed(partial(sa.read_cohort, *files, time="time", event="event"), True)
    return measured((1000, 100_000), seconds)


def large_audit(shape):
    cohort = simulated(*shape).cohort()
    return measured(shape, timed(partial(sa.audit, cohort, effort="quick", jobs=2), True)[0])
