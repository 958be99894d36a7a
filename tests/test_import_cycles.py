"""No module imports itself, however indirectly."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import sigaudit as sa


def import_graph(package):
    """Imports inside functions and those for type checkers count too."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
    }
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                # `from a import b` needs the module a.b if there is one, and otherwise a itself.
                members = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[name] |= {member if member in paths else node.module for member in members}
    return graph


def test_the_package_has_no_import_cycle():
    graph = import_graph(Path(sa.__file__).parent)
    assert "sigaudit.recipes.best_of" in graph["sigaudit.recipes.table"]
    TopologicalSorter(graph).prepare()  # Its error names the modules of a cycle.


def test_a_cycle_through_a_function_is_seen(tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    (package / "first.py").write_text("from package import second\n")
    (package / "second.py").write_text("def later():\n    from package.first import second\n")
    with pytest.raises(CycleError):
        TopologicalSorter(import_graph(package)).prepare()
