"""The command, and the files that it and the library write."""

import json
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import sigaudit as sa
from sigaudit.api import demo
from sigaudit.cli.main import main
from sigaudit.report.kinds import file_names
from sigaudit.storage import write_whole

from cohorts import simulated, tables, write

OUTCOME = ["--time", "time", "--event", "event"]
QUICK = ["--recipe", "top-genes", "--set", "k=5", "--effort", "quick"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    files = map(str, write(folder, *tables(effect=1, patients=180)))
    options = ["--covariates", "age,stage", "--split", "set", "--seed", "7", *QUICK]
    assert main(["audit", *files, *OUTCOME, *options, "--out", str(folder / "out")]) == 0
    return folder


def test_writes_every_file_and_the_same_numbers_as_python(project):
    assert set(contents(project / "out")) == {
        name for name in file_names("audit") if "candidate" not in name
    }
    files = project / "expression.csv", project / "clinical.csv"
    cohort = sa.read_cohort(
        *files, time="time", event="event", covariates=["age", "stage"], split="set"
    )
    result = sa.audit(cohort, sa.recipes.TopGenes(k=5), effort="quick", seed=7, jobs=1)
    assert json.loads((project / "out/results.json").read_text()) == result.to_dict()
    assert sa.load_result(project / "out").to_html() == result.to_html()
    saved = sa.load_signature(project / "out/signature.json")
    for role in ("genes", "clinical", "combined"):
        assert (
            getattr(saved, role).risk(cohort) == getattr(result.signature, role).risk(cohort)
        ).all()


def test_a_moved_study_reruns_to_the_same_bytes_and_notices_changed_data(project, tmp_path, capsys):
    moved = shutil.copytree(project, tmp_path / "moved")
    rerun = ["audit", str(moved / "out/study.toml"), "--out"]
    assert main([*rerun, str(moved / "again")]) == 0
    assert contents(moved / "again") == contents(project / "out")
    with (moved / "clinical.csv").open("a") as file:
        file.write("\n")
    assert main([*rerun, str(moved / "third")]) == 2
    assert "has changed" in capsys.readouterr().err


def test_a_study_of_a_cohort_in_memory(tmp_path):
    cohort = simulated(effect=1)
    result = sa.audit(cohort, "top-genes", effort="quick", questions=["signal"])
    study = result.save(tmp_path / "out") / "study.toml"
    assert sa.rerun(study, cohort).to_dict() == result.to_dict()
    with pytest.raises(sa.InputError, match="not the cohort"):
        sa.rerun(study, simulated(seed=1))
    with pytest.raises(sa.InputError, match="rerun"):
        sa.rerun(study)


def test_a_changed_cohort_does_not_claim_its_files(project, tmp_path):
    cohort = sa.read_cohort(
        project / "expression.csv", project / "clinical.csv", time="time", event="event"
    )
    sa.audit(cohort.take(range(100)), "top-genes", effort="quick", questions=["signal"]).save(
        tmp_path
    )
    assert "inputs" not in tomllib.loads((tmp_path / "study.toml").read_text())


def test_an_earlier_result_is_replaced_only_when_asked_and_other_files_stay(
    project, tmp_path, capsys
):
    out = shutil.copytree(project / "out", tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    files = str(project / "expression.csv"), str(project / "clinical.csv")
    arguments = ["audit", *files, *OUTCOME, *QUICK, "--out", str(out)]
    assert main(arguments) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert contents(out) == before
    assert main([*arguments, "--overwrite"]) == 0
    after = contents(out)
    assert after["notes.txt"] == b"mine"
    assert after["results.json"] != before["results.json"]
    assert "added_value_gain.svg" not in after


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("step", ["write_text", "rename"])
def test_a_failed_write_leaves_things_as_they_were(earlier, step, tmp_path, monkeypatch):
    out = tmp_path / "out"
    if earlier:
        write_whole(out, {"a": "old", "b": "old"}, overwrite=False)
    real, calls = getattr(Path, step), []
    fatal = {"write_text": 2, "rename": 4 if earlier else 1}[step]

    def failing(*arguments, **options):
        calls.append(arguments)
        if len(calls) == fatal:
            raise OSError("disk full")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(OSError, match="disk full"):
        write_whole(out, {"a": "new", "b": "new"}, overwrite=True)
    left = {path.name: path.is_file() and path.read_text() for path in tmp_path.rglob("*")}
    assert left == ({"out": False, "a": "old", "b": "old"} if earlier else {})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.csv clinical.csv --time time --event event", "absent.csv"),
        ("expression.csv clinical.csv --time os --event event", "no column 'os'"),
        ("expression.csv strangers.csv --time time --event event", "share no patient ids"),
        ("expression.csv alive.csv --time time --event event", "no events"),
        ("text.csv clinical.csv --time time --event event", "row 'G1', column 'P000"),
        ("expression.csv clinical.csv --time time", "--event"),
        ("expression.csv --time time --event event", "a clinical file"),
        (
            "expression.csv clinical.csv --time time --event event --recipe best",
            "Choose from screen-lasso, top-genes, tgd",
        ),
        ("expression.csv clinical.csv --time time --event event --set k", "KEY=VALUE"),
        ("expression.csv clinical.csv --time time --event event --set k=many", "'k'"),
        ("expression.csv clinical.csv --time time --event event --questions why", "cannot ask why"),
        ("expression.csv clinical.csv --time time --event event --effort huge", "huge"),
        ("expression.csv clinical.csv --time time --event event --jobs 0", "jobs"),
        ("expression.csv clinical.csv --time time --event event --colour red", "--colour"),
        ("study.toml --seed 0", "--seed"),
        ("study.toml", "no such setting"),
    ],
)
def test_bad_input_gives_one_message_and_status_two(
    arguments, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    expression, clinical = tables(patients=40, genes=8)
    write(tmp_path, expression, clinical)
    clinical.rename(index="other{}".format).to_csv("strangers.csv")
    clinical.assign(event=0).to_csv("alive.csv")
    expression.assign(G1="low").T.to_csv("text.csv")
    Path("study.toml").write_text("format = 1\nrun = 'anything'\n")
    assert main(["audit", *arguments.split(), "--out", "out"]) == 2
    output = capsys.readouterr()
    assert cause in output.err
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert not Path("out").exists()


def test_the_process_exits_with_the_status():
    command = [sys.executable, "-m", "sigaudit", "audit", "absent.toml", "--out", "unused"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 2
    assert "Traceback" not in finished.stderr


def test_the_demo_without_survset_is_simulated_and_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(demo, "find_spec", lambda name: None)
    out = tmp_path / "my demo"
    assert main(["demo", "--out", str(out)]) == 0
    printed = capsys.readouterr().out
    assert "SIMULATED" in printed
    command = shlex.split(next(line for line in printed.splitlines() if "sigaudit audit" in line))
    assert command[2] == str(out / "expression.csv")
    assert sa.load_result(out).to_dict()["signal"]["verdict"] == "holds"

    (out / "clinical.csv").write_text("my own data")
    assert main(["demo", "--out", str(out), "--overwrite"]) == 2
    assert (out / "clinical.csv").read_text() == "my own data"


def test_the_real_demo_cohort_is_read_whole(tmp_path):
    pytest.importorskip("SurvSet")
    write_whole(tmp_path, demo.demo_cohort().files, overwrite=False)
    files = tmp_path / "expression.csv", tmp_path / "clinical.csv"
    cohort = sa.read_cohort(*files, time="time", event="event", covariates=demo.COVARIATES)
    assert (len(cohort), cohort.outcome.events, len(cohort.genes)) == (111, 38, 12_793)
