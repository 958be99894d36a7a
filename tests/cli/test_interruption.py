import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import sigaudit as sa
from sigaudit.cli.main import main
from sigaudit.runner import runner

from cohorts import simulated, tables, write

RECIPE = sa.recipes.TopGenes(k=5)


def audit(cohort, folder=None, recipe=RECIPE, **options):
    return sa.audit(cohort, recipe, effort="quick", checkpoint=folder, **options).to_dict()


def interrupt_at(stage, done):
    def progress(state):
        if (state.stage, state.done) == (stage, done):
            raise KeyboardInterrupt

    return progress


@pytest.fixture
def attempts(monkeypatch):
    made, attempt = [], runner._attempt
    monkeypatch.setattr(runner, "_attempt", lambda *a: made.append(a[1].label) or attempt(*a))
    return made


def test_a_resumed_audit_runs_only_what_is_left_and_gives_the_same_numbers(tmp_path, attempts):
    cohort = simulated(("age",), effect=1, split=True)
    whole = audit(cohort, jobs=1)
    with pytest.raises(KeyboardInterrupt):
        audit(cohort, tmp_path, jobs=2, progress=interrupt_at("added value", 30))
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-20])  # as if it had been killed while writing
    attempts.clear()
    assert audit(cohort, tmp_path, jobs=1) == whole
    assert (attempts.count("signal"), attempts.count("added value")) == (1, 1 + 11)
    attempts.clear()
    assert audit(cohort, tmp_path, jobs=1) == whole
    assert len(attempts) == len(set(attempts))


def test_a_study_resumes_though_its_stages_share_names(tmp_path, attempts):
    asked = {"genes": 50, "effect": 0.4, "real_genes": 3, "patients": 60, "sets": 6, "jobs": 1}
    first = sa.design(target={"power": 0.6}, checkpoint=tmp_path, **asked).to_dict()
    before = len(attempts)
    assert sa.design(target={"power": 0.6}, checkpoint=tmp_path, **asked).to_dict() == first
    assert len(attempts) - before < before / 5


@pytest.mark.parametrize(
    "changed",
    [
        {"seed": 1},
        {"recipe": sa.recipes.TopGenes(k=6)},
        {"at": 5},
        {"cohort": simulated(effect=1.01)},
    ],
)
def test_a_change_reuses_nothing(tmp_path, attempts, changed):
    usual = {"cohort": simulated(effect=1), "questions": "optimism"}
    audit(folder=tmp_path, **usual)
    attempts.clear()
    audit(folder=tmp_path, **usual | changed)
    assert attempts.count("cross-validation") == 10


def test_own_code_that_has_changed_unseen_reuses_nothing(tmp_path):
    gene, cohort = ["G0"], simulated(effect=1)

    def build(training):
        return lambda patients: patients.expression[gene[0]]

    audit(cohort, tmp_path, build, jobs=1, questions="optimism")
    gene[0] = "G20"
    with pytest.warns(UserWarning, match="checkpoint is discarded"):
        again = audit(cohort, tmp_path, build, jobs=1, questions="optimism")
    assert again == audit(cohort, None, build, jobs=1, questions="optimism")


def command(folder, out, effort="quick"):
    files = write(folder, *tables(effect=1))
    options = f"--time time --event event --covariates age --recipe top-genes --effort {effort}"
    return ["audit", *map(str, files), *options.split(), "--out", str(folder / out)]


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch, capsys, attempts):
    opened, room = Path.open, [60]

    def filling(path, mode="r", *arguments, **options):
        room[0] -= "r" not in mode
        if "r" not in mode and room[0] < 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        return opened(path, mode, *arguments, **options)

    arguments = command(tmp_path, "out")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", filling)
        assert main(arguments) == 2
    assert "No space left" in capsys.readouterr().err
    attempts.clear()
    assert main(arguments) == 0
    assert attempts.count("cross-validation") == 1
    assert main(command(tmp_path, "clean")) == 0
    assert (tmp_path / "out/results.json").read_text() == (
        tmp_path / "clean/results.json"
    ).read_text()


def test_a_command_stopped_just_after_saving_is_finished_by_its_repeat(tmp_path, monkeypatch):
    arguments = [*command(tmp_path, "out"), "--questions", "optimism"]
    with monkeypatch.context() as patch:
        patch.setattr("sigaudit.runner.checkpoint.remove_checkpoints", lambda folder: None)
        assert main(arguments) == 0
    assert main(arguments) == 0
    assert not (tmp_path / "out/.checkpoint").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_the_same_command_goes_on_after_ctrl_c_and_after_a_kill(tmp_path):
    arguments, size = command(tmp_path, "out", "standard"), 0
    for stop, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        process = subprocess.Popen(
            [sys.executable, "-m", "sigaudit", *arguments],
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        size += 150_000
        while sum(file.stat().st_size for file in tmp_path.glob("out/.checkpoint/*")) < size:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait() == status
    assert main(arguments) == main(command(tmp_path, "clean", "standard")) == 0
    resumed, clean = (
        json.loads((tmp_path / out / "results.json").read_text()) for out in ("out", "clean")
    )
    assert resumed == clean
    assert not (tmp_path / "out/.checkpoint").exists()
