"""The reader beside pandas, and the functions and commands that have no peer."""

import contextlib
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

import sigaudit as sa

from data import simulated
from timing import duration, timed

FILES = "x.csv clinical.csv --time time --event event"
NEW = "new_x.csv new_clinical.csv"
COMMANDS = {
    "inspect": FILES,
    "screen": FILES,
    "audit": f"{FILES} --covariates z0,z1 --effort quick",
    "compare": f"{FILES} --recipe top-genes --recipe screen-lasso --effort quick",
    "validate": f"audit/signature.json {NEW} --time time --event event",
    "predict": f"audit/signature.json {NEW}",
}
STUDIES = (
    "simulate",
    "design --effort quick",
    *(f"reproduce {study} --effort quick" for study in ("optimism", "selection", "fragility")),
)


def command(arguments):
    line = [sys.executable, "-m", "sigaudit", *arguments.split()]
    return duration(timed(partial(subprocess.run, line, check=True, capture_output=True), True)[0])


def read(prefix=""):
    files = f"{prefix}x.csv", f"{prefix}clinical.csv"
    return sa.read_cohort(*files, time="time", event="event", covariates=["z0", "z1"])


def alone():
    large, small = simulated(500, 20_000), simulated(100, 1000)
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        for layout, in_rows in (("columns", False), ("rows", True)):
            large.save(Path(name), in_rows)
            ours, theirs = timed(read)[0], timed(lambda: pd.read_csv("x.csv", index_col=0))[0]
            ratio = f"pandas.read_csv {theirs / ours:.2f}×"
            yield f"`read_cohort`, genes in {layout}", large.name, duration(ours), ratio

        times = {}
        for data in (small, large):
            data.save(Path(name))
            simulated(*data.x.shape, seed=1).save(Path(name), prefix="new_")
            for verb, arguments in COMMANDS.items():
                label = f"`sigaudit {verb}`" + ", quick" * ("quick" in arguments)
                times.setdefault(label, []).append(
                    command(
                        f"{verb} {arguments}" + f" --out {verb} --overwrite" * (verb != "inspect")
                    )
                )
            for label, job in functions(read(), read("new_")).items():
                with threadpool_limits(1):
                    times.setdefault(label, []).append(duration(timed(job)[0]))
        for label, both in times.items():
            yield label, f"{small.name}; {large.name}", "; ".join(both), ""
        for number, arguments in enumerate(STUDIES):
            yield f"`sigaudit {arguments}`", "", command(f"{arguments} --out {number}"), ""
        for arguments in ("demo", "--help"):
            yield f"`sigaudit {arguments}`", "", command(arguments), ""


def functions(cohort, new):
    """Those whose time is not all but that of a command above."""
    signature, genes = sa.load_signature("audit/signature.json"), cohort.without_covariates()
    recipes = ("top-genes", "ridge", "coxboost", "tgd", "superpc", "supergenes", "pls", "best-of")
    return {
        "`sa.screen`": partial(sa.screen, cohort),
        "`sa.validate`": partial(sa.validate, signature, new),
        "`sa.predict`": partial(sa.predict, signature, new.patients),
        "`sa.rho2`": partial(sa.rho2, signature.combined.risk(new)),
        "`sa.load_result`": partial(sa.load_result, "audit"),
        **{f"`{name}`": partial(sa.recipes.RECIPES[name]().fit, genes) for name in recipes},
    }
