"""Every public name has a NumPy-style docstring, with an example that runs.

Examples may use `sa` and `np` without importing them, and run in an empty folder.
"""

import dataclasses
import doctest
import inspect
import re
from pkgutil import resolve_name

import numpy as np
import pytest

import sigaudit as sa


def with_methods(name):
    """A class, and the public methods that it defines."""
    members = vars(resolve_name(name)).items()
    methods = [method for method, value in members if inspect.isroutine(value) and method[0] != "_"]
    return [name, *(f"{name}.{method}" for method in methods)]


NOT_DESCRIBED_HERE = ("__version__", "recipes", "Signature")
PUBLIC = [
    *(f"sigaudit.recipes.{name}" for name in sa.recipes.__all__ if name != "RECIPES"),
    *(f"sigaudit.recipes.Recipe.{method}" for method in ("fit", "neighbours", "changed")),
    *with_methods("sigaudit.Signature"),
    *with_methods("sigaudit.recipes.signature_file.Signatures"),
    *(f"sigaudit.{name}" for name in sa.__all__ if name not in NOT_DESCRIBED_HERE),
]


def sections(docstring):
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(docstring), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def described_names(section):
    """Those in entries such as `time, event : array-like` that have a description under them."""
    entries = re.findall(r"^([*\w][*\w, ]*?)(?: : .*)?\n {4}\S", section, re.MULTILINE)
    return {name.strip("* ") for entry in entries for name in entry.split(",")}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_describes_each_parameter_and_the_result(name):
    public = resolve_name(name)
    documented, signature = sections(public.__doc__), inspect.signature(public)
    parameters = documented.get("Parameters", "")
    if dataclasses.is_dataclass(public):  # The fields of a result are read, and not passed.
        parameters += documented.get("Attributes", "")
    assert described_names(parameters) == set(signature.parameters) - {"self"}
    if not inspect.isclass(public) and signature.return_annotation not in (None, "None"):
        assert documented.get("Returns", "").strip()
    assert ">>>" in documented.get("Examples", "")


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    docstring, report = resolve_name(name).__doc__, []
    example = doctest.DocTestParser().get_doctest(docstring, {"sa": sa, "np": np}, name, None, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    failed, attempted = runner.run(example, out=report.append)
    assert attempted
    assert not failed, "".join(report)
