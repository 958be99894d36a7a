"""Install the peers, and run them."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
HOME = HERE.parents[1] / ".peers"
TIME_LIMIT, STARTING_UP = 20, 4  # seconds
_R = ("r", "r-base=4.5", "r-survival", "r-glmnet>=5", "r-riskregression")
_CONDA = {"survival": _R, "glmnet": _R, "riskRegression": _R, "CoxBoost": ("old-r", "r-coxboost")}
_PIP = {"adelie": "adelie==1.1.52", "scikit-survival": "scikit-survival>=0.28"}


@cache
def installed(peer):
    """The program that has this peer, or None."""
    if peer == "samr":  # conda-forge lacks it. Debian's package is r-cran-samr.
        program = shutil.which("Rscript")
        has = program and subprocess.run([program, "-e", "library(samr)"], capture_output=True)
        return program if has and has.returncode == 0 else None
    if peer in _PIP:
        folder = HOME / peer
        program = folder / "bin/python"
        steps = [
            [sys.executable, "-m", "venv", folder],
            [program, "-m", "pip", "install", _PIP[peer]],
        ]
    else:
        name, *packages = _CONDA[peer]
        folder = HOME / name
        program = folder / "bin/Rscript"
        steps = [["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", *packages]]
    if not (folder / "ready").exists():
        for step in steps:
            subprocess.run(step, check=True, stdout=sys.stderr)
        (folder / "ready").touch()
    return program


class Peers:
    def __init__(self, programs):
        self.programs = programs

    def run(self, peer, key, folder, shape):
        """Seconds and the answer, which is None if it was stopped. None without this peer."""
        if not (program := self.programs.get(peer) or installed(peer)):
            return None
        script = HERE / ("peers.R" if "Rscript" in str(program) else "peers.py")
        command = list(map(str, [program, script, folder, *shape, key, peer]))
        one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        limit = None if key == "audit" else TIME_LIMIT + STARTING_UP
        try:
            subprocess.run(command, env=one_thread, check=True, timeout=limit, stdout=sys.stderr)
        except subprocess.TimeoutExpired:
            return TIME_LIMIT, None
        answer = np.fromfile(folder / "answer.bin")
        return answer[0], answer[1:]
