"""How this folder was made, with sigaudit 0.2.0 (commit 98aa99b). It is never made again."""

import contextlib
import shlex
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from sigaudit.cli.main import main

from cohorts import tables

OLD = "expression.csv clinical.csv --time time --event event --time-unit months"
NEW = "new_expression.csv new_clinical.csv --time time --event event --time-unit months"
QUICK = "--effort quick"
COMMANDS = {
    "audit": f"audit {OLD} --covariates age,stage --split set --signature weights.csv {QUICK}",
    "audit_groups": f"audit {OLD} --covariates age --group site --recipe top-genes:k=4 {QUICK}",
    "audit_supergenes": f"audit {OLD} --genes genes.txt {QUICK} "
    "--recipe supergenes:smallest=2:largest=4",
    "compare": f"compare {OLD} --covariates age --recipe top-genes:k=3 --recipe ridge {QUICK}",
    "screen": f"screen {OLD} --covariates age --permutations 99",
    "validate": f"validate audit/signature.json {NEW}",
    "validate_cohorts": f"validate audit_groups/signature.json {NEW} --group site",
    "validate_weights": f"validate weights.csv {NEW}",
    "validate_list": f"validate genes.txt {NEW}",
    "predict": f"predict audit/signature.json {NEW} --at 6,12",
    "predict_groups": f"predict audit_groups/signature.json {NEW} --at 6,12 --group site",
    "simulate": "simulate --patients 30 --genes 25 --covariates 0.5",
    "design": f"design --genes 50 --real-genes 3 --effect 0.4 --patients 60,120 {QUICK} "
    "--target power=0.6 --total 200 --set sets=6",
    "design_pilot": f"design {OLD} --patients 60 --recipe top-genes:k=3 --set sets=4 {QUICK}",
    "optimism": f"reproduce optimism --genes 60 --patients 50 --set sets=2 {QUICK}",
    "selection": f"reproduce selection --genes 100 --patients 50 --set sets=4 {QUICK}",
    "reanalysis": f"reproduce fragility {OLD} --split set --set smallest=2 --set largest=4 {QUICK}",
}
STORED = ("results.json", "signature.json", "study.toml")

for seed, prefix in enumerate(("", "new_")):
    expression, clinical = tables(seed, genes=24, effect=1.0, missing=0.01)
    clinical["site"] = ["north", "south"] * (len(clinical) // 2)
    expression.T.rename_axis("gene").to_csv(f"{prefix}expression.csv")
    clinical.to_csv(f"{prefix}clinical.csv")
Path("weights.csv").write_text("gene,coefficient\nG0,0.5\nG1,0.25\nG9,-0.1\n")
Path("genes.txt").write_text("".join(f"G{number}\n" for number in range(10)))

Path("inspect").mkdir()
with Path("inspect/results.json").open("w") as file, contextlib.redirect_stdout(file):
    assert main(shlex.split(f"inspect {OLD} --covariates age,stage --json")) == 0
for name, command in COMMANDS.items():
    assert main([*shlex.split(command), "--out", name]) == 0
    for path in Path(name).iterdir():
        if path.name not in STORED:
            path.unlink()
