"""Interrupt audits at random moments. Each must end cleanly, and resume to the same numbers.

    python benchmarks/interrupts.py [INTERRUPTS] [SEED]

Each audit is interrupted up to eight times, and then left to finish. A signal goes to the command
alone, as from `kill`, or to its whole process group, as from a terminal. POSIX only.
"""

import itertools
import os
import random
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SIGAUDIT = [sys.executable, "-m", "sigaudit"]
TABLES = ("expression", "clinical")
OPTIONS = ["--time", "time", "--event", "event", "--effort", "quick"]
IN_A_ROW = 8
PATIENCE = 120  # seconds

FUNCTION = """
import sigaudit as sa

def build(cohort):
    genes = list(cohort.genes[:3])
    fit = sa.cox(cohort.patients.expression[genes], cohort.time, cohort.event)
    return lambda patients: patients.expression[genes] @ fit.coef
"""
PROGRAM = 'tail -n +2 "$2" | cut -d, -f1 > "$3"; sleep 0.02'


def recipes(folder):
    (folder / "mine.py").write_text(FUNCTION)
    (folder / "mine.sh").write_text(PROGRAM)
    function = ["--recipe", f"{folder / 'mine.py'}:build"]
    program = ["--recipe", f"command:sh {shlex.quote(str(folder / 'mine.sh'))}"]
    few = ["--questions", "optimism"]
    return {
        "kernels in threads": ["--recipe", "screen-lasso"],
        "a function in processes": [*function, *few],
        "a program in threads": [*program, *few],
        "a program in processes": [*function, *program, "--set", "by=apparent", *few],
    }


@dataclass
class Ending:
    status: int
    said: str
    left: list[str]  # processes and temporary files
    was_signalled: bool


def run(command, temporary, delay=None, number=signal.SIGINT, to_group=False):
    environment = {**os.environ, "TMPDIR": str(temporary), "JOBLIB_TEMP_FOLDER": str(temporary)}
    process = subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=environment,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    children, was_signalled = [], False
    try:
        said = process.communicate(timeout=delay or 10 * PATIENCE)[1]
    except subprocess.TimeoutExpired:
        if process.poll() is None:
            children, was_signalled = psutil.Process(process.pid).children(recursive=True), True
            (os.killpg if to_group else os.kill)(process.pid, number)
        try:
            said = process.communicate(timeout=PATIENCE)[1]  # until its helpers have ended too
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            said = "It hung."
    left = [path.name for path in temporary.iterdir()] + still_running(children)
    return Ending(process.wait(), said, left, was_signalled)


def still_running(processes):
    time.sleep(0.05)
    running = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(" ".join(process.cmdline()))
    return running


def judged(ending, out, expected):
    """What became of the run. A fault starts with FAULT."""
    lines = ending.said.splitlines()
    noise = [line for line in lines if not line.startswith(("Running ", "sigaudit: interrupted"))]
    if ending.left:
        return "FAULT: something was left"
    if ending.status == 0 and not noise:
        return "complete" if contents(out) == expected else "FAULT: another result"
    if ending.status == 130 and not noise:
        has_report = (out / "report.html").exists()
        is_whole = expected.items() <= contents(out).items() if has_report else True
        return "status 130" if is_whole else "FAULT: part of a result"
    # No program can answer for the moments before its first lines have run.
    has_begun = "Running " in ending.said or "in run\n" in ending.said or "main.py" in ending.said
    if not has_begun and ending.status in (1, -signal.SIGINT, -signal.SIGTERM):
        return "ended by Python as it started"
    return f"FAULT: status {ending.status}"


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def main(wanted=200, seed=0):
    rng, tally, early = random.Random(seed), Counter(), [0.0]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (temporary := folder / "temporary").mkdir()
        data = ["--patients", "100", "--genes", "200", "--out", str(folder / "data")]
        subprocess.run([*SIGAUDIT, "simulate", *data], check=True, stdout=subprocess.DEVNULL)
        audit = [*SIGAUDIT, "audit", *(str(folder / f"data/{t}.csv") for t in TABLES), *OPTIONS]
        cases, expected, seconds = recipes(folder), {}, {}
        # The first run is there to compile the kernels, so that the times of the rest are usual.
        for number, (case, jobs) in enumerate([(next(iter(cases)), 1), *each_setting(cases)]):
            out, started = folder / f"whole{number}", time.monotonic()
            ending = run([*audit, *cases[case], "--jobs", str(jobs), "--out", str(out)], temporary)
            seconds[case, jobs] = time.monotonic() - started
            if ending.status or expected.setdefault(case, contents(out)) != contents(out):
                sys.exit(f"{case} fails without any interrupt: {ending}")

        interrupts = 0
        for number, (case, jobs) in enumerate(itertools.cycle(each_setting(cases))):
            if interrupts >= wanted:
                break
            out = folder / f"out{number}"
            command = [*audit, *cases[case], "--jobs", str(jobs), "--out", str(out)]
            # Early moments first, as the work that is kept brings the end forward.
            delays = sorted(rng.uniform(1e-3, seconds[case, jobs]) for _ in range(IN_A_ROW))
            for delay in [*delays[: wanted - interrupts], None]:
                sent, to_group = rng.choice([signal.SIGINT, signal.SIGTERM]), rng.random() < 0.5
                ending = run(command, temporary, delay, sent, to_group)
                verdict = judged(ending, out, expected[case])
                interrupts += ending.was_signalled
                tally["interrupted" if ending.was_signalled else "resumed", verdict] += 1
                if verdict.startswith("ended by Python"):
                    early.append(delay)
                if verdict.startswith("FAULT"):
                    print(case, jobs, sent.name, to_group, delay, verdict, ending, flush=True)
                if ending.status == 0:
                    break
            print(f"{interrupts} interrupts", end="\r", file=sys.stderr, flush=True)
    for (kind, verdict), count in sorted(tally.items()):
        print(f"{count:4}  {kind}: {verdict}")
    if len(early) > 1:
        print(f"The latest that Python ended it was {max(early):.3f} s after its start.")
    return any(verdict.startswith("FAULT") for _, verdict in tally)


def each_setting(cases):
    return list(itertools.product(cases, (1, 2)))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
