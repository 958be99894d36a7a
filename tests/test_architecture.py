import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import sigaudit as sa
from sigaudit.kernels.compiler import inner_kernel

SOURCE = Path(sa.__file__).parent
LAYERS = [
    *("__main__", "__init__", "cli", "api", "report", "studies", "audits", "runner", "recipes"),
    *("readers", "sampling", "stats", "cohort", "kernels", "options", "results"),
    *("storage", "rounding", "messages", "version", "interrupts"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_imports(layer):
    return {name for path in (SOURCE / layer).rglob("*.py") for name in imports(path)}


def run_python(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options).strip()


def test_imports_run_downwards():
    for path in SOURCE.rglob("*.py"):
        own = LAYERS.index(path.relative_to(SOURCE).parts[0].removesuffix(".py"))
        for name in imports(path):
            if name.startswith("sigaudit."):
                assert LAYERS.index(name.split(".")[1]) >= own, f"{path.name} imports {name}"


def test_kernels_see_no_pandas_and_the_runner_and_report_no_statistics():
    assert not any(name.startswith("pandas") for name in layer_imports("kernels"))
    for layer in ("runner", "report"):
        own = {name.split(".")[1] for name in layer_imports(layer) if name.startswith("sigaudit.")}
        assert own <= {layer, "results", "options", "interrupts", "messages", "version"}


def test_the_result_models_need_only_pydantic_and_the_messages():
    for name in layer_imports("results"):
        package = name.split(".")[0]
        if package == "sigaudit":
            assert name.split(".")[1] in ("results", "messages")
        else:
            assert package == "pydantic" or package in sys.stdlib_module_names


def test_the_command_starts_without_the_heavy_libraries():
    code = """
import sys
from sigaudit.cli.main import app, main
for name in "audit compare screen validate predict simulate design reproduce inspect".split():
    assert main([name, "--help"]) == 0 and main([name, "--nonsense"]) == 2
assert main(["audit", "a.csv", "b.csv", "--out", "c"]) == 2
print({"numpy", "numba", "scipy", "pandas", "matplotlib", "sigaudit.results"} & set(sys.modules))
"""
    assert run_python(code).endswith("set()")


def test_only_the_first_run_compiles_and_it_says_so_even_from_a_read_only_install(tmp_path):
    copy = shutil.copytree(
        SOURCE, tmp_path / "sigaudit", ignore=shutil.ignore_patterns("__pycache__")
    )
    (copy / "kernels/__pycache__").touch()  # Nothing can be written there, whoever the user is.
    code = "import logging; logging.basicConfig(level='INFO', stream=__import__('sys').stdout)\n"
    code += "from sigaudit.kernels.exponential import vector_exp; vector_exp(0.0)"
    home = {**os.environ, "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    home.pop("NUMBA_CACHE_DIR", None)
    first, second = (run_python(code, cwd=tmp_path, env=home) for _ in range(2))
    assert ("Compiling" in first, second) == (True, "")


def test_every_public_name_exists():
    assert all(getattr(sa, name) for name in sa.__all__)


def test_a_change_to_a_kernel_reaches_its_cached_callers(tmp_path):
    copy = shutil.copytree(
        SOURCE, tmp_path / "sigaudit", ignore=shutil.ignore_patterns("__pycache__")
    )
    (copy / "kernels/caller.py").write_text(
        "from sigaudit.kernels.compiler import kernel\n"
        "from sigaudit.kernels.exponential import vector_exp\n"
        "@kernel\ndef call(x):\n    return vector_exp(x)\n"
    )
    code = "from sigaudit.kernels.caller import call; print(call(0.0))"
    assert run_python(code, cwd=tmp_path) == "1.0"
    callee = copy / "kernels/exponential.py"
    callee.write_text(
        callee.read_text("utf-8").replace("float(series", "float(2 * series"), "utf-8"
    )
    assert run_python(code, cwd=tmp_path) == "2.0"


def test_numba_still_has_the_private_option_that_turns_off_reference_counts():
    def make_an_array(size):
        return np.empty(size).size

    assert numba.njit(make_an_array)(3) == 3
    with pytest.raises(numba.TypingError):
        inner_kernel(make_an_array)(3)


def test_kernels_run_where_nothing_can_be_cached():
    nowhere = {**os.environ, "NUMBA_CACHE_LOCATOR_CLASSES": "ZipCacheLocator"}
    code = "from sigaudit.kernels.exponential import vector_exp as f\n"
    code += "print(f(0.0), f.stats.cache_path)"
    assert run_python(code, env=nowhere) == "1.0 None"
