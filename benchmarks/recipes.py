"""Time one rebuild of each recipe beside its peers: same folds and penalties, one thread each.

python benchmarks/recipes.py glmnet=RSCRIPT CoxBoost=RSCRIPT adelie=PYTHON scikit-survival=PYTHON

Peers are given only the penalties that sigaudit tried before its curve turned, so stopping early
earns it nothing here. One that runs past the time limit is stopped, and its ratio is a lower bound.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from speed import simulate, timed
from threadpoolctl import threadpool_limits

import sigaudit as sa
from sigaudit.recipes import RECIPES
from sigaudit.recipes.training import Training
from sigaudit.stats.lasso import ElasticNet

PEERS = {
    "lasso": ("glmnet", "adelie", "scikit-survival"),
    "ridge": ("glmnet", "adelie", "scikit-survival"),
    "coxboost": ("CoxBoost",),
}
TIME_LIMIT = 45


def penalties_tried(recipe, cohort):
    tune, tried = ElasticNet.tune, [np.zeros(1)]

    def watched(*arguments, **options):
        tuned = tune(*arguments, **options)
        tried.append(tuned.penalties)
        return tuned

    with mock.patch.object(ElasticNet, "tune", watched):
        recipe.fit(cohort)
    return tried[-1]


def run_peer(peer, program, folder, shape, what):
    script = Path(__file__).with_name(
        "recipe_peers.R" if peer in ("glmnet", "CoxBoost") else "recipe_peers.py"
    )
    command = list(map(str, [program, script, folder, *shape, what, peer]))
    one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    try:
        # The allowance is for starting up and loading the data, which are not timed.
        subprocess.run(
            command, env=one_thread, check=True, timeout=TIME_LIMIT + 5, capture_output=True
        )
    except subprocess.TimeoutExpired:
        return TIME_LIMIT, None
    seconds, *answer = np.fromfile(Path(folder, "answer.bin"))
    return seconds, np.array(answer)


def compare(patients, genes, programs):
    x, clinical = simulate(patients, genes, tied=False, effect=0.5)
    cohort = sa.Cohort(x, clinical.time, clinical.event)
    fold = Training(cohort).inner_folds(10, np.random.default_rng(0)) + 1
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        x.T.tofile(Path(folder, "x.bin"))
        clinical.assign(fold=fold).to_csv(Path(folder, "clinical.csv"), index=False)
        for name, kind in RECIPES.items():
            recipe = kind(penalty=9 * cohort.outcome.events) if name == "coxboost" else kind()
            np.savetxt(Path(folder, "penalties.txt"), penalties_tried(recipe, cohort))
            ours, signature = timed(lambda recipe=recipe: recipe.fit(cohort))
            weights = signature.to_frame().weight.reindex(cohort.genes, fill_value=0.0).to_numpy()
            print(
                f"{name}, {patients} × {genes:,}: {ours:.3f} s, {len(signature.genes)} genes",
                flush=True,
            )
            for peer in (peer for peer in PEERS.get(name, ()) if peer in programs):
                theirs, answer = run_peer(peer, programs[peer], folder, x.shape, name)
                gap = (
                    "stopped"
                    if answer is None
                    else f"differs by {np.abs(answer - weights).max():.0e}"
                )
                print(f"    {peer}: {theirs:.2f} s, {theirs / ours:.1f}×, {gap}", flush=True)


if __name__ == "__main__":
    for shape in ((100, 1_000), (500, 20_000)):
        compare(*shape, dict(argument.split("=", 1) for argument in sys.argv[1:]))
