"""Functions, estimators and programs as recipes; and recipes as scikit-learn estimators."""

import errno
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import spearmanr
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxPHSurvivalAnalysis, IPCRidge
from sksurv.util import Surv

import sigaudit as sa
from sigaudit.cli.main import main
from sigaudit.messages import RebuildError
from sigaudit.recipes import PLS, RECIPES, Command, TopGenes, as_recipe

from cohorts import as_cohort, simulated, tables, write

COVARIATES = ("age", "stage")
# The genes' covariance with the status, in the standard library alone so that it starts quickly.
PROGRAM = """
import csv, os, sys
train, test = (list(csv.DictReader(open(path, encoding="utf-8"))) for path in sys.argv[1:3])
assert not {"time", "event"} & set(test[0])
names = list(test[0])
assert sum(name.startswith("clinical_") for name in names) == int(os.environ["SIGAUDIT_COVARIATES"])
share = sum(int(row["event"]) for row in train) / len(train)
value = lambda row, name: 0.0 if row[name] == "NA" else float(row[name])
genes = [name for name in names if name.startswith("G")]
weights = {g: sum((int(row["event"]) - share) * value(row, g) for row in train) for g in genes}
with open(sys.argv[3], "w") as out:
    print('"","risk"', file=out)
    for number, row in enumerate(test):
        print(f'"{number}",{sum(weights[g] * value(row, g) for g in genes)}', file=out)
"""


def covariance_recipe(cohort):
    weights = (cohort.event - cohort.event.mean()) @ cohort.patients.expression.fillna(0)
    return lambda patients: (patients.expression.fillna(0) @ weights).sort_values()


def python(code, **settings):
    return Command(command=(sys.executable, "-I", "-S", "-c", code), **settings)


OWN = {
    "function": covariance_recipe,
    "pipeline": make_pipeline(StandardScaler(), CoxPHSurvivalAnalysis(alpha=50)),
    "forest": RandomSurvivalForest(30, min_samples_leaf=5),
    "predicts a time": IPCRidge(alpha=50),
    "predicts a time, nested": make_pipeline(GridSearchCV(IPCRidge(), {"alpha": [50]}, cv=2)),
    "program": python(PROGRAM),
    "pls with a forest": PLS(learner="forest"),
    "pls with an estimator": PLS(learner=CoxPHSurvivalAnalysis(alpha=1), folds=3),
}


@pytest.mark.parametrize("name", OWN)
def test_finds_a_signal_whatever_the_row_order_or_the_held_out_data(name):
    recipe = as_recipe(OWN[name])
    expression, clinical = tables(effect=1.5, patients=200, genes=12, missing=0.03)
    clinical["time"] += 1
    new = simulated(COVARIATES, seed=4, effect=1.5, patients=600, genes=12)
    rows = np.arange(150)
    risk = recipe.fit(as_cohort(expression, clinical, COVARIATES).take(rows)).risk(new.patients)
    assert sa.concordance(risk, new.time, new.event).value > 0.65
    expression[150:], clinical.loc["P0150":, "age"] = 99.0, 20.0
    again = recipe.fit(as_cohort(expression, clinical, COVARIATES).take(rows[::-1]))
    assert_allclose(again.risk(new.patients), risk, rtol=1e-6, atol=1e-9)


def test_a_program_and_a_function_with_the_same_steps_get_the_same_audit():
    cohort = simulated(effect=1, genes=8, missing=0.03)
    program, function = (
        sa.audit(cohort, recipe, effort="quick", questions=["optimism"]).to_dict()
        for recipe in (python(PROGRAM), covariance_recipe)
    )
    assert program["concordance"] == function["concordance"]
    assert program["failures"] == function["failures"] == []


def test_global_random_numbers_give_the_same_audit_for_any_jobs_and_are_put_back():
    def noisy(cohort):
        weights = np.random.normal(size=len(cohort.genes))  # noqa: NPY002
        return lambda patients: patients.expression.to_numpy() @ weights

    state = np.random.get_state()[1].copy()  # noqa: NPY002
    one, two = (
        sa.audit(simulated(), noisy, effort="quick", jobs=jobs).to_dict() for jobs in (1, 2)
    )
    assert one == two
    assert_array_equal(np.random.get_state()[1], state)  # noqa: NPY002


def test_own_code_may_fit_other_own_code_in_a_thread():
    def build(cohort):
        return pool.submit(as_recipe(covariance_recipe).fit, cohort).result(timeout=10)

    cohort = simulated(genes=8)
    with ThreadPoolExecutor(1) as pool:
        risk = as_recipe(build).fit(cohort).risk(cohort)
    assert_allclose(risk, as_recipe(covariance_recipe).fit(cohort).risk(cohort))


def test_own_code_gets_its_patients_in_no_order_of_outcome():
    times = []

    def build(cohort):
        times.append(cohort.time)
        return lambda patients: np.zeros(len(patients))

    as_recipe(build).fit(simulated(patients=400))
    assert abs(spearmanr(times[0], np.arange(400)).statistic) < 0.15


def test_code_that_cannot_go_to_other_processes_gets_advice(tmp_path):
    with (tmp_path / "log").open("a") as log:

        def build(cohort):
            print(len(cohort), file=log)
            return covariance_recipe(cohort)

        with pytest.raises(sa.InputError, match="jobs=1"):
            sa.audit(simulated(), build, effort="quick", jobs=2)


def test_own_code_may_be_one_of_several_recipes_and_the_winner_is_named(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, *tables(effect=1.5))
    Path("mine.py").write_text("def build(cohort):\n    return lambda p: p.expression['G0']\n")
    options = "--time time --event event --effort quick --questions optimism --set by=apparent"
    recipes = "--recipe top-genes:p=1e-99 --recipe mine.py:build"
    assert main(f"audit expression.csv clinical.csv {options} {recipes} --out a".split()) == 0
    assert "genes alone: mine.py:build" in " ".join(capsys.readouterr().out.split())


def crashing(cohort):
    raise ZeroDivisionError("my own words")


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (crashing, "crashing failed: ZeroDivisionError: my own words"),
        (lambda cohort: sys.exit("gave up"), "gave up"),
        (lambda cohort: 3, "must return a function"),
        (lambda cohort: lambda patients: [1.0], "one finite score for each"),
        (CoxPHSurvivalAnalysis(alpha=-1), "CoxPHSurvivalAnalysis failed.*alpha"),
        (python("import sys; sys.exit('my own words')"), "status 1. It said: my own words"),
        (
            python("import time; print('stuck', flush=True); time.sleep(60)", timeout=1),
            "timed out.*stuck",
        ),
        (python("pass"), "must write 120 finite scores"),
        (python("import sys; open(sys.argv[3], 'w').write('NA\\n' * 120)"), "starting 'NA'"),
        (python("import sys; open(sys.argv[3], 'w').write('0,31\\n' * 120)"), "decimal points"),
        (python("import sys; open(sys.argv[3], 'w').write('0.3\\n' * 121)"), "121 lines"),
        (Command(command=("no-such-program",)), "Cannot run"),
        (42, "not a recipe"),
    ],
)
def test_a_crash_is_reported_in_the_codes_own_words(recipe, message):
    with pytest.raises(sa.InputError, match=message):
        sa.audit(simulated(genes=8), recipe, effort="quick")


def raising(number):
    def build(cohort):
        raise OSError(number, os.strerror(number))

    return as_recipe(build)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("recipe", "message", "is_failed_trial"),
    [
        (Command(command=("sh", "-c", "kill -KILL $$")), "ended by SIGKILL", False),
        (Command(command=("sh", "-c", "sh -c 'kill $$'; exit $?")), "ended by SIGTERM", False),
        (Command(command=("sh", "-c", "ulimit -c 0; kill -SEGV $$")), "status -11", True),
        (Command(command=("no-such-program",)), "Cannot run", False),
        (raising(errno.ENOSPC), "stopped by the machine", False),
        (raising(errno.EDQUOT), "stopped by the machine", False),
        (as_recipe(lambda c: raising(errno.ENOMEM).fit(c)), "stopped by the machine", False),
        (raising(errno.ENOENT), "FileNotFoundError", True),
    ],
)
def test_a_fault_of_the_machine_is_no_failed_trial(recipe, message, is_failed_trial):
    cohort = simulated(genes=8)
    with pytest.raises(sa.InputError, match=message) as caught:
        recipe.fit(cohort).risk(cohort)
    assert isinstance(caught.value, RebuildError) == is_failed_trial


@pytest.mark.parametrize("kind", ["python", "command"])
def test_own_code_runs_from_the_command_line_and_never_from_a_study(
    kind, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, *tables(effect=1, genes=8))
    code = "def build(cohort, seed):\n    return lambda patients: patients.expression['G0']\n"
    Path("mine.py").write_text(
        "open('ran', 'w').close()\n" + (code if kind == "python" else PROGRAM)
    )
    own = (
        "mine.py:build" if kind == "python" else f"command:{shlex.quote(sys.executable)} -S mine.py"
    )
    options = "--time time --event event --effort quick --questions optimism --set cutpoint=search"
    assert (
        main(
            [
                "audit",
                "expression.csv",
                "clinical.csv",
                *options.split(),
                "--recipe",
                own,
                "--out",
                "a",
            ]
        )
        == 0
    )

    Path("ran").unlink()
    assert main(["audit", "a/study.toml", "--out", "b"]) == 2
    assert "--recipe" in capsys.readouterr().err
    study = Path("a/study.toml").read_text()
    Path("a/edited.toml").write_text(
        study.split("[recipe]")[0] + f"[recipe]\nname = 'best-of'\nrecipes = ['top-genes', {own!r}]"
    )
    assert main(["audit", "a/edited.toml", "--out", "b"]) == 2
    assert not Path("ran").exists()
    assert main(["audit", "a/study.toml", "--recipe", own, "--out", "b"]) == 0
    assert Path("b/results.json").read_text() == Path("a/results.json").read_text()
    rerun = ["audit", "a/study.toml", "--recipe", own, "--out", "slower", "--set"]
    assert main([*rerun, "cutpoint=median"]) == 2
    assert main([*rerun, "timeout=900"]) == 0
    assert "timeout = 900" in Path("slower/study.toml").read_text()
    Path("mine.py").write_text(Path("mine.py").read_text() + "# changed")
    assert main(["audit", "a/study.toml", "--recipe", own, "--out", "c"]) == 2


def has_glmnet():
    check = ["Rscript", "-e", "library(glmnet)"]
    return shutil.which("Rscript") and subprocess.run(check, capture_output=True).returncode == 0


@pytest.mark.skipif(not has_glmnet(), reason="needs R with glmnet")
def test_the_r_example_finds_a_signal():
    recipe = Command(
        command=("Rscript", str(Path(__file__).parents[2] / "examples/glmnet_lasso.R"))
    )
    new = simulated(COVARIATES, seed=4, effect=1.5, patients=600)
    risk = recipe.fit(simulated(COVARIATES, effect=1.5, missing=0.03)).risk(new)
    assert sa.concordance(risk, new.time, new.event).value > 0.7


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_an_estimator_in_a_pipeline(name):
    expression, clinical = tables(effect=1)
    y, recipe = Surv.from_arrays(clinical.event, clinical.time), RECIPES[name]()
    pipeline = clone(make_pipeline(StandardScaler(), recipe)).fit(expression, y)
    cohort = sa.Cohort(StandardScaler().fit_transform(expression), clinical.time, clinical.event)
    risk = recipe.fit(cohort).risk(cohort)
    assert_allclose(pipeline.predict(expression), risk)
    assert pipeline.score(expression, y) == sa.concordance(risk, cohort.time, cohort.event).value


def test_a_grid_search_tunes_a_recipe_and_leaves_the_original_alone():
    expression, clinical = tables(effect=1.5, genes=300, patients=200)
    y, recipe = Surv.from_arrays(clinical.event, clinical.time), TopGenes()
    search = GridSearchCV(recipe, {"k": [3, 40]}, cv=3).fit(expression, y)
    assert search.best_params_ == {"k": 3}
    assert len(search.best_estimator_.model_.genes) == 3
    assert recipe == TopGenes(k=20)
    with pytest.raises(sa.InputError, match="299 features"):
        search.predict(expression.to_numpy()[:, 1:])
    assert clone(recipe).set_params(p=0.01).recipe == TopGenes(p=0.01)


def test_code_that_changes_the_working_folder_does_not_move_the_result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "elsewhere").mkdir()

    def wander(cohort):
        os.chdir(tmp_path / "elsewhere")
        return lambda patients: patients.expression["G0"]

    sa.audit(simulated(genes=8), wander, effort="quick", questions="optimism", jobs=1).save("out")
    assert (tmp_path / "out/report.html").exists()
