import importlib
import json
import socket
import sys
import time

import numpy as np
import pytest
from distributed import Client, LocalCluster

import sigaudit as sa
from sigaudit.cli.main import main
from sigaudit.cli.recipe_argument import one_recipe
from sigaudit.runner.local_modules import local_sources

from cohorts import simulated, tables, write

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
FEW = {"effort": "quick", "questions": "optimism"}


@pytest.fixture(scope="module")
def client():
    with LocalCluster(n_workers=2, threads_per_worker=2, silence_logs=50, **ON_LOOPBACK) as cluster:  # noqa: SIM117
        with Client(cluster, set_as_default=False) as client:
            yield client


def test_the_command_gives_the_same_numbers_on_a_cluster(client, tmp_path):
    files = map(str, write(tmp_path, *tables(effect=1)))
    audit = [
        "audit",
        *files,
        *["--time", "time", "--event", "event", "--recipe", "top-genes", "--effort", "quick"],
    ]
    assert main([*audit, "--out", str(tmp_path / "here")]) == 0
    assert (
        main([*audit, "--out", str(tmp_path / "there"), "--scheduler", client.scheduler.address])
        == 0
    )
    here, there = (
        json.loads((tmp_path / out / "results.json").read_text()) for out in ("here", "there")
    )
    assert here == there


def test_a_study_gives_the_same_numbers_on_a_cluster(client):
    asked = {"genes": 100, "patients": 50, "sets": 4, "test_sets": 2}
    here = sa.reproduce("selection", jobs=1, **asked).to_dict()
    assert sa.reproduce("selection", scheduler=client, **asked).to_dict() == here


def test_global_random_numbers_are_the_same_on_threaded_workers(client):
    def noisy(cohort):
        time.sleep(0.005)  # Another thread gets its turn.
        weights = np.random.normal(size=len(cohort.genes))  # noqa: NPY002
        return lambda patients: patients.expression.to_numpy() @ weights

    here = sa.audit(simulated(), noisy, jobs=1, **FEW).to_dict()
    assert sa.audit(simulated(), noisy, scheduler=client, **FEW).to_dict() == here


def test_modules_beside_a_recipe_reach_the_workers_as_they_are_now(client, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(
        "from beside import score\n"
        "def build(cohort):\n"
        "    from late.chosen import GENE\n"
        "    return lambda patients: score(patients, GENE)\n"
    )
    (tmp_path / "beside.py").write_text("def score(p, gene):\n    return p.expression[gene]\n")
    (tmp_path / "late").mkdir()
    for gene in ("G0", "G20"):
        (tmp_path / "late/chosen.py").write_text(f"GENE = {gene!r}\n")
        recipe, cohort = one_recipe([f"{tmp_path / 'mine.py'}:build"], []), simulated(effect=1)
        there = sa.audit(cohort, recipe, scheduler=client, **FEW).to_dict()
        assert there == sa.audit(cohort, recipe, jobs=1, **FEW).to_dict()
        for name in ("beside", "late", "late.chosen"):
            del sys.modules[name]


def test_packages_installed_elsewhere_on_the_path_are_not_sent(tmp_path, monkeypatch):
    files = ["theirs/__init__.py", "single.py", "theirs_not.py", "site-packages/loaded.py"]
    for file in (*files, "theirs-1.dist-info/RECORD"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()
    (tmp_path / "theirs-1.dist-info/RECORD").write_text("theirs/__init__.py,,\nsingle.py,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    names = {"theirs", "single", "theirs_not", "loaded"}
    for name in names:
        importlib.import_module(name)
    sent = names & local_sources().keys()
    for name in names:
        del sys.modules[name]
    assert sent == {"theirs_not"}


@pytest.fixture
def in_this_process():
    options = {"n_workers": 0, "processes": False, "protocol": "tcp", "silence_logs": 50}
    with LocalCluster(threads_per_worker=1, **options, **ON_LOOPBACK) as cluster:  # noqa: SIM117
        with Client(cluster, set_as_default=False) as client:
            yield client


def test_data_are_sent_again_when_their_last_holder_is_lost(in_this_process):
    client, cohort = in_this_process, simulated(effect=1, genes=300)
    client.cluster.scale(2)

    def lose_every_holder(state):
        if (state.stage, state.done) in (("cross-validation", 2), ("cross-validation", 10)):
            for worker in list(client.cluster.workers.values()):
                client.sync(worker.close)
            client.cluster.workers.clear()
            client.cluster.scale(2)

    asked = {"recipe": "top-genes:k=5", **FEW}
    there = sa.audit(cohort, scheduler=client, progress=lose_every_holder, **asked).to_dict()
    assert there == sa.audit(cohort, **asked).to_dict()


def test_the_wait_for_workers_is_announced_and_ends(in_this_process, monkeypatch, caplog):
    monkeypatch.setattr("sigaudit.runner.cluster._WORKER_PATIENCE", 0.1)
    with pytest.raises(sa.InputError, match="No worker joined"):
        sa.audit(simulated(), "top-genes", scheduler=in_this_process, **FEW)
    assert "has no workers" in caplog.text


def test_the_matrix_is_sent_once_and_a_killed_worker_changes_nothing(client, monkeypatch):
    cohort, sent, scatter = simulated(("age",), effect=1, genes=3000), [], client.scatter
    size = cohort.patients.table.matrix.nbytes

    def counted(values, **options):
        sent.append(getattr(values[0], "nbytes", None) or len(values[0]))
        return scatter(values, **options)

    def kill_one(state):
        if (state.stage, state.done) == ("signal", 10):
            next(iter(client.cluster.workers.values())).process.process._process.kill()

    monkeypatch.setattr(client, "scatter", counted)
    workers = set(client.nthreads())
    asked = {"recipe": "top-genes:k=5", "effort": "quick"}
    there = sa.audit(cohort, scheduler=client, progress=kill_one, **asked).to_dict()
    assert there == sa.audit(cohort, **asked).to_dict()
    assert len(workers - set(client.nthreads())) == 1
    assert size <= sum(sent) < 1.5 * size


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr("sigaudit.runner.cluster._PATIENCE", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(sa.InputError, match="Cannot reach the scheduler"):
            sa.audit(simulated(), scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
