"""Set sigaudit up in .venv, with nothing but Python, and then run one task.

python3 start.py demo [OPTIONS]    audit a real breast cancer cohort
python3 start.py test [OPTIONS]    run the tests
python3 start.py lint              run ruff and mypy
python3 start.py install           check a wheel and a git URL, outside this folder
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAM = "Scripts/python.exe" if os.name == "nt" else "bin/python"
OLDEST_PYTHON = (3, 11)
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile")
TASKS = {
    "demo": ("demo", [["sigaudit", "demo"]]),
    "test": ("anndata,cluster,demo,forest,r,test", [["pytest", *IN_PARALLEL]]),
    "lint": ("lint", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]),
}


def create_environment(folder: Path) -> None:
    # Links, as `python -m venv` makes: a copy of uv's or Homebrew's Python cannot find its library.
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")


def install(extras: str) -> None:
    requirements = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")
    )
    stamp = (
        ENVIRONMENT / f"installed-{hashlib.sha256(requirements + extras.encode()).hexdigest()[:12]}"
    )
    if stamp.exists():
        return
    print(f"Installing sigaudit[{extras}] in {ENVIRONMENT} ...", flush=True)
    create_environment(ENVIRONMENT)
    run(["pip", "install", "--quiet", "-c", "constraints.txt", "-e", f".[{extras}]"], ROOT)
    stamp.touch()


def run(arguments: list[str], folder: Path, environment: Path = ENVIRONMENT) -> None:
    if status := subprocess.call([environment / PROGRAM, "-m", *arguments], cwd=folder):
        sys.exit(status)


def check_installs() -> None:
    """With no extras. The git URL gives the last commit."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def there(*arguments: str) -> None:
            run(list(arguments), folder, folder / "environment")

        create_environment(folder / "environment")
        there("pip", "wheel", "--quiet", "--no-deps", str(ROOT))
        (wheel,) = folder.glob("*.whl")
        for number, source in enumerate((str(wheel), f"git+{ROOT.as_uri()}")):
            there("pip", "install", "--quiet", "-c", str(ROOT / "constraints.txt"), source)
            there("sigaudit", "simulate", "--patients", "80", "--out", f"data{number}")
            files = (f"data{number}/{table}.csv" for table in ("expression", "clinical"))
            options = f"--time time --event event --effort quick --out audit{number}"
            there("sigaudit", "audit", *files, *options.split())
            there("pip", "uninstall", "--quiet", "--yes", "sigaudit")


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("sigaudit needs Python 3.11 or later.")
    if sys.argv[1:] == ["install"]:
        check_installs()
        return
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    task, *options = sys.argv[1:]
    extras, commands = TASKS[task]
    install(extras)
    for command in commands:
        run([*command, *options], Path.cwd() if task == "demo" else ROOT)


if __name__ == "__main__":
    main()
