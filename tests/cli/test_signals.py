"""Ctrl-C is never lost, and leaves nothing behind. benchmarks/interrupts.py tries many more."""

import _thread
import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest

import sigaudit as sa
from sigaudit.interrupts import postponed
from sigaudit.recipes import BestOf, Command, as_recipe
from sigaudit.report.style import new_axes, to_svg
from sigaudit.runner.checkpoint import Checkpoint
from sigaudit.runner.runner import Runner
from sigaudit.runner.stage import Stage

from cohorts import simulated, tables, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")

STAGE, KEYS = Stage("stage", stream="stage"), [(number,) for number in range(6)]
# It scores the whole cohort's 120 patients at once, and hangs in any rebuild.
PROGRAM = """
tail -n +2 "$3" | cut -d, -f1 > "$4"
[ $(wc -l < "$2") -gt 120 ] && exit
sleep 60 &
echo $$ $! >> "$1"
wait
"""


@pytest.fixture(autouse=True)
def _usual_ctrl_c():
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def disguised(*_):
    """As when it arrives in a kernel."""
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt as error:
        raise SystemError("returned a result with an exception set") from error


def suppressed(*_):
    with suppress(Exception):
        disguised()
    return lambda patients: np.zeros(len(patients))


@pytest.mark.parametrize("code", [disguised, suppressed])
def test_ctrl_c_gets_through_own_code_trials_reading_and_drawing(code, tmp_path, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        as_recipe(code).fit(simulated())
    with pytest.raises(KeyboardInterrupt):
        Runner(jobs=1, checkpoint=Checkpoint(tmp_path, "a")).run(STAGE, code, KEYS)
    assert not any(tmp_path.iterdir())
    with pytest.raises(KeyboardInterrupt):
        to_svg("figure", lambda: code() and new_axes(1))
    files = write(tmp_path, *tables())
    monkeypatch.setattr("sigaudit.readers.text.check_unpacked", code)
    with pytest.raises(KeyboardInterrupt):
        sa.read_cohort(*files, time="time", event="event")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("error", [KeyboardInterrupt, np.linalg.LinAlgError, IndexError])
def test_an_error_stops_the_run_and_no_thread_is_left_at_work(error):
    working, both = set(), threading.Barrier(2)

    def trial(key, rng):
        working.add(key)
        try:
            if key in KEYS[:2]:
                both.wait()
            if key == KEYS[0]:
                raise error
            time.sleep(0.1)
        finally:
            working.remove(key)

    with pytest.raises(error):
        Runner(jobs=2).run(STAGE, trial, KEYS)
    assert not working


class Programs:
    def __init__(self, folder):
        self.noted, self.temporary = folder / "pids", folder / "temporary"
        self.temporary.mkdir()
        self.noted.touch()
        (folder / "mine.sh").write_text(PROGRAM)
        self.command = ["sh", str(folder / "mine.sh"), str(self.noted)]

    def wait_for(self, count, is_running=lambda: True):
        while len(self.noted.read_text().splitlines()) < count and is_running():
            time.sleep(0.01)

    def alive(self):
        alive = []
        for pid in self.noted.read_text().split():
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                    alive.append(pid)
        return alive

    def assert_nothing_is_left(self):
        assert self.noted.read_text()
        assert not any(self.temporary.glob("sigaudit*"))
        for _ in range(500):  # A process that was killed takes a moment to go.
            if self.alive():
                time.sleep(0.01)
        assert not self.alive()


def first_gene(cohort):
    return lambda patients: patients.expression["G0"]


@pytest.mark.parametrize(("jobs", "in_processes"), [(1, False), (2, False), (2, True)])
def test_ctrl_c_in_the_library_leaves_no_program_nor_file(
    tmp_path, monkeypatch, jobs, in_processes
):
    programs = Programs(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(programs.temporary))
    recipe = Command(command=programs.command)
    if in_processes:
        recipe = BestOf(recipes=[recipe, first_gene], by="apparent")
    ctrl_c = threading.Thread(
        target=lambda: (programs.wait_for(jobs), _thread.interrupt_main()), daemon=True
    )
    ctrl_c.start()
    with pytest.raises(KeyboardInterrupt):
        sa.audit(simulated(genes=8), recipe, effort="quick", jobs=jobs)
    programs.assert_nothing_is_left()


@pytest.mark.parametrize(
    ("stop", "jobs", "status"), [("SIGHUP", 1, 130), ("SIGINT", 2, 130), ("SIGKILL", 1, -9)]
)
def test_a_signal_to_the_commands_group_leaves_no_program_nor_file(tmp_path, stop, jobs, status):
    programs, files = Programs(tmp_path), write(tmp_path, *tables(genes=8))
    (tmp_path / "mine.py").write_text("def build(c):\n    return lambda p: p.expression['G0']\n")
    options = f"--time time --event event --effort quick --jobs {jobs} --out out"
    options += " --recipe mine.py:build --set by=apparent --recipe"
    program = "command:" + " ".join(programs.command)
    process = subprocess.Popen(
        [sys.executable, "-m", "sigaudit", "audit", *files, *options.split(), program],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(programs.temporary)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    programs.wait_for(jobs, lambda: process.poll() is None)
    os.killpg(process.pid, getattr(signal, stop))
    said = process.communicate()[1].splitlines()
    assert process.returncode == status
    assert all(line.startswith(("Running", "Compiling", "sigaudit: interrupted")) for line in said)
    programs.assert_nothing_is_left()


def test_ending_a_forked_child_is_no_interrupt_of_the_command():
    code = """
import os, signal
from sigaudit.cli.stopping import stop_on_signals
stop_on_signals()
if os.fork() == 0:
    signal.raise_signal(signal.SIGTERM)
os.wait()
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_a_finished_command_that_waits_for_a_thread_can_be_stopped(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os, signal, threading, time\n"
        "def linger():\n"
        "    threading.main_thread().join()\n"
        "    os.kill(os.getpid(), signal.SIGTERM)\n"
        "    time.sleep(10)\n"
        "    os._exit(99)\n"
        "threading.Thread(target=linger).start()\n"
    )
    options = "audit x.csv --time time --event event --recipe mine.py:absent --out out"
    ended = subprocess.run(
        [sys.executable, "-m", "sigaudit", *options.split()], cwd=tmp_path, capture_output=True
    )
    assert b"defines no" in ended.stderr
    assert ended.returncode == 2


def test_a_postponed_signal_reaches_asyncio_once():
    calls = []

    async def signalled():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, calls.append, "called")
        with postponed():
            signal.raise_signal(signal.SIGTERM)
        await asyncio.sleep(0.05)

    asyncio.run(signalled())
    assert calls == ["called"]
