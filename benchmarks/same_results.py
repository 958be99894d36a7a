"""Show that a change to the code changes no output of any command.

python benchmarks/same_results.py store FOLDER    before the change
python benchmarks/same_results.py check FOLDER    after it; names of commands may follow
"""

import contextlib
import difflib
import io
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from sigaudit.cli.main import main

INPUTS = Path(__file__).parents[1] / "tests/stored/0.2.0"
OLD = "expression.csv clinical.csv --time time --event event --time-unit months"
NEW = "new_expression.csv new_clinical.csv --time time --event event --time-unit months"
QUICK = "--effort quick --jobs 1"
CLUSTERS = "supergenes:smallest=2:largest=4"
RECIPES = ("lasso", "ridge", "tgd", "coxboost", "superpc", "pls", "best-of", CLUSTERS)
COMMANDS = {
    "inspect": f"inspect {OLD} --covariates age,stage --json",
    "inspect_guess": "inspect expression.csv clinical.csv",
    "audit": f"audit {OLD} --covariates age,stage --split set --signature weights.csv {QUICK}",
    "audit_groups": f"audit {OLD} --covariates age --group site --recipe top-genes:k=4 {QUICK}",
    "audit_supergenes": f"audit {OLD} --genes genes.txt --recipe {CLUSTERS} {QUICK}",
    "compare": f"compare {OLD} --covariates age --recipe top-genes:k=3 --recipe ridge {QUICK}",
    "compare_all": f"compare {OLD} --recipe {' --recipe '.join(RECIPES)} --set folds=3 {QUICK}",
    "screen": f"screen {OLD} --covariates age --permutations 99",
    "screen_resampling": f"screen {OLD} --correction resampling --permutations 19",
    "validate": f"validate stored/audit {NEW}",
    "validate_cohorts": f"validate stored/audit_groups {NEW}",
    "validate_weights": f"validate weights.csv {NEW} --covariates age",
    "validate_list": f"validate genes.txt {NEW}",
    "predict": f"predict stored/audit {NEW} --at 6,12",
    "predict_groups": f"predict stored/audit_groups {NEW}",
    "simulate": "simulate --patients 30 --genes 25 --covariates 0.5",
    "design": f"design --genes 50 --real-genes 3 --effect 0.4 --patients 60,120 {QUICK} "
    "--target power=0.6 --total 200 --set sets=6",
    "design_pilot": f"design {OLD} --patients 60 --recipe top-genes:k=3 --set sets=4 {QUICK}",
    "optimism": f"reproduce optimism --genes 60 --patients 50 --set sets=2 {QUICK}",
    "selection": f"reproduce selection --genes 100 --patients 50 --set sets=4 {QUICK}",
    "reanalysis": f"reproduce fragility {OLD} --split set --set smallest=2 --set largest=4 {QUICK}",
}


def run(name, out):
    arguments = shlex.split(COMMANDS[name])
    if arguments[0] != "inspect":
        arguments += ["--out", str(out)]
    with (
        contextlib.redirect_stdout(io.StringIO()) as shown,
        contextlib.redirect_stderr(io.StringIO()) as said,
    ):
        status = main(arguments)
    if status:
        sys.exit(f"{name} failed: {said.getvalue()}")
    out.mkdir(parents=True, exist_ok=True)
    (out / "terminal.txt").write_text(shown.getvalue().replace(str(out), "OUT"), encoding="utf-8")


def differences(before, after):
    for name in sorted({path.name for folder in (before, after) for path in folder.iterdir()}):
        old, new = (
            (folder / name).read_text("utf-8").splitlines() if (folder / name).exists() else []
            for folder in (before, after)
        )
        if old != new:
            lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:12]
            yield "\n".join([f"{before.name}/{name}:", *(line[:200] for line in lines)])


def store(names):
    for path in filter(Path.is_file, INPUTS.iterdir()):
        shutil.copy(path, ".")
    for name in names:
        run(name, Path("stored", name))


def check(names):
    found = []
    # As deep as the stored folders, so that a study names its inputs by the same paths.
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        for name in names:
            run(name, Path(scratch, name))
            found += differences(Path("stored", name), Path(scratch, name))
    sys.exit("\n".join(found) or print(f"All {len(names)} commands give the same files."))


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("store", "check"):
        sys.exit(__doc__)
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(sys.argv[2]):
        {"store": store, "check": check}[sys.argv[1]](sys.argv[3:] or list(COMMANDS))
