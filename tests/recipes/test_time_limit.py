"""Own Python code that never ends, or that ends its process."""

import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from sklearn.base import BaseEstimator

import sigaudit as sa
from sigaudit.api.settings import AuditSettings
from sigaudit.api.study import Study, load_study
from sigaudit.recipes import BestOf, Command, as_recipe

from cohorts import simulated

COHORT = simulated(genes=8, effect=1)
ASKED = {"effort": "quick", "questions": "optimism"}
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")


def first_gene(cohort):
    return lambda patients: patients.expression["G0"]


def spin(*_):
    for _ in range(3000):
        with suppress(Exception):
            time.sleep(0.01)


def stubborn(cohort):
    with suppress(BaseException):
        spin()
    return first_gene(cohort)


class Spinning(BaseEstimator):
    fit = predict = spin


def limited(code, seconds=0.05):
    return as_recipe(code).changed(timeout=seconds)


def in_one_rebuild(action):
    """A recipe that takes this action in the first fold of the cross-validation."""
    seen = []
    sa.audit(COHORT, lambda c: seen.append(sorted(c.ids)) or first_gene(c), jobs=1, **ASKED)
    chosen = seen[1]

    def build(cohort):
        if sorted(cohort.ids) == chosen:
            action()
        return lambda patients: patients.expression["G0"]

    return build


def test_the_default_is_that_of_a_program():
    assert as_recipe(first_gene).timeout == as_recipe(Spinning()).timeout == 600
    assert Command(command=["x"]).timeout == 600


@pytest.mark.parametrize("code", [spin, stubborn, Spinning(), lambda cohort: spin])
def test_the_final_fit_is_stopped_in_the_main_thread_and_in_another(code):
    with pytest.raises(sa.InputError, match=r"timed out after 0\.05 seconds"):
        sa.audit(COHORT, limited(code), jobs=1, **ASKED)
    with ThreadPoolExecutor(1) as pool, pytest.raises(sa.InputError, match="timed out"):
        pool.submit(sa.audit, COHORT, limited(code), jobs=1, **ASKED).result()


@posix
def test_a_rebuild_that_times_out_is_the_same_failure_for_any_jobs():
    recipe = limited(in_one_rebuild(lambda: time.sleep(60)), 1)
    one, two = (sa.audit(COHORT, recipe, jobs=jobs, **ASKED).to_dict() for jobs in (1, 2))
    assert one == two
    assert "timed out" in str(one["failures"])
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


@posix
def test_a_worker_that_cannot_be_interrupted_is_ended_with_a_clear_message():
    def stuck():
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])  # as compiled code is deaf
        time.sleep(60)

    recipe = limited(in_one_rebuild(stuck), 1)
    with pytest.raises(sa.InputError, match="A worker process died"):
        sa.audit(COHORT, recipe, jobs=2, **ASKED)


@posix
def test_a_worker_that_waits_for_a_program_is_ended_with_it(tmp_path):
    def stuck():
        os.system(f"echo $$ > '{tmp_path}/pid'; exec sleep 300")

    with pytest.raises(sa.InputError, match="A worker process died"):
        sa.audit(COHORT, limited(in_one_rebuild(stuck), 1), jobs=2, **ASKED)
    with suppress(psutil.NoSuchProcess):
        program = psutil.Process(int((tmp_path / "pid").read_text()))
        assert program.status() == psutil.STATUS_ZOMBIE


def test_code_that_kills_its_worker_stops_the_audit_with_a_clear_message():
    with pytest.raises(sa.InputError, match="A worker process died"):
        sa.audit(COHORT, in_one_rebuild(lambda: os._exit(0)), jobs=2, **ASKED)


def test_code_that_ends_the_main_process_is_named():
    code = """
import os
from sigaudit.recipes.scratch import new_scratch
from sigaudit.recipes.learners import own_code
with new_scratch(), own_code("mine.py:build", 0, 600):
    os._exit(3)
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "the process ended inside mine.py:build" in ended.stderr


@pytest.mark.parametrize("recipe", [first_gene, BestOf(recipes=[first_gene, "top-genes:k=2"])])
def test_a_study_without_a_timeout_reruns_and_one_with_it_keeps_it(tmp_path, recipe):
    text = Study("0", as_recipe(recipe), AuditSettings()).to_toml(tmp_path)
    for line, expected in (("", 600), ("timeout = 7.0", 7)):
        edited, count = re.subn(r"timeout = 600\.0(, )?", rf"{line}\1" if line else "", text)
        edited = edited.replace(",  }", " }")
        assert count == 1
        (tmp_path / "study.toml").write_text(edited)
        built = load_study(tmp_path / "study.toml").built_recipe(recipe)
        assert getattr(built, "recipes", [built])[0].timeout == expected
