import json
import socket

import pytest
from distributed import Client, LocalCluster

import sigaudit as sa
from sigaudit.cli.main import main

from cohorts import simulated, tables, write


@pytest.fixture(scope="module")
def client():
    on_loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **on_loopback) as cluster:  # noqa: SIM117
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
