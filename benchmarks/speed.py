"""Time sigaudit beside R on the same data, one thread each, and compare their answers.

python benchmarks/speed.py [RSCRIPT]      R needs the packages survival and glmnet 5.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import sigaudit as sa
from sigaudit.recipes.training import Training
from sigaudit.stats.genes import GeneScreen, survey_genes

REPEATS = 3
DESIGNS = [(500, 20_000, False), (500, 20_000, True), (120, 5_000, False), (2_000, 10_000, False)]
WORK = {"genes": "Fit every gene", "adjusted": "The same, given 5 covariates", "rebuild": "Rebuild"}


def simulate(patients, genes, tied, effect=0.2):
    rng = np.random.default_rng(patients)
    x, z = rng.standard_normal((patients, genes)), rng.standard_normal((patients, 5))
    death = rng.exponential(size=patients) / np.exp(effect * x[:, :20].sum(axis=1) + 0.3 * z[:, 0])
    follow_up = rng.exponential(1.6, patients)
    observed = np.minimum(death, follow_up)
    clinical = pd.DataFrame(z).add_prefix("z")
    return x, clinical.assign(
        time=observed.round(1) if tied else observed, event=1 * (death < follow_up)
    )


def timed(job, repeats=REPEATS):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = job()
        seconds.append(time.perf_counter() - start)
    return np.median(seconds), answer


def compare(patients, genes, tied, rscript):
    x, clinical = simulate(patients, genes, tied)
    cohort = sa.Cohort(x, clinical.time, clinical.event)
    # R is given the inner folds that the recipe draws with its default seed.
    training = Training(cohort, "breslow")
    fold = training.inner_folds(10, np.random.default_rng(0)) + 1

    def each_gene(covariates):
        sets = cohort.outcome.risk_sets()
        return GeneScreen(survey_genes(cohort.patients), sets, covariates).fits().coef

    def rebuild():
        signature, weights = sa.recipes.ScreenLasso(ties="breslow").fit(cohort), np.zeros(genes)
        weights[list(map(int, signature.genes))] = signature.weights
        return weights

    z = clinical.filter(regex="^z").to_numpy()
    jobs = {
        "genes": lambda: each_gene(z[:, :0]),
        "adjusted": lambda: each_gene(z),
        "rebuild": rebuild,
    }
    with tempfile.TemporaryDirectory() as folder:
        x.T.tofile(Path(folder, "x.bin"))
        clinical.assign(fold=fold).to_csv(Path(folder, "clinical.csv"), index=False)
        command = [rscript, Path(__file__).with_name("peers.R"), folder, patients, genes, REPEATS]
        one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        subprocess.run(list(map(str, command)), env=one_thread, check=True)
        for name, job in jobs.items():
            job()  # Compiles, or loads the compiled code.
            with threadpool_limits(1):
                ours, answer = timed(job)
            theirs, *expected = np.fromfile(Path(folder, f"{name}.bin"))
            data = f"{patients:,} × {genes:,}" + ", tied" * tied
            gap = np.abs(answer - expected).max()
            times = f"{theirs:.2f} s | {ours:.3f} s | {theirs / ours:.0f}×"
            print(f"| {WORK[name]} | {data} | {times} | {gap:.0e} |", flush=True)


def whole_audit():
    x, clinical = simulate(500, 20_000, tied=False)
    covariates = ["z0", "z1", "z2"]
    cohort = sa.Cohort(x, clinical.time, clinical.event, clinical[covariates])
    for jobs in (1, 2):
        seconds, result = timed(lambda jobs=jobs: sa.audit(cohort, jobs=jobs).to_dict(), 1)
        shuffles = [result[name]["permutations"] for name in ("signal", "added_value")]
        print(f"Standard audit, 500 × 20,000, {jobs} jobs, {shuffles} shuffles: {seconds:.0f} s")
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(x.T).add_prefix("p").to_csv(Path(folder, "x.csv"), float_format="%.4f")
        clinical.rename(index="p{}".format).to_csv(Path(folder, "clinical.csv"))
        audit = "audit x.csv clinical.csv --time time --event event --covariates z0,z1,z2 --out out"
        for arguments in (f"{audit} --jobs 2", "demo"):
            command = [sys.executable, "-m", "sigaudit", *arguments.split()]
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            print(f"sigaudit {arguments}: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    print("| Work | Patients × genes | R | sigaudit | Ratio | Largest difference |")
    for design in DESIGNS:
        compare(*design, rscript=sys.argv[1] if len(sys.argv) > 1 else "Rscript")
    whole_audit()
