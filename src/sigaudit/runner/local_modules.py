"""The user's own modules, such as a helper.py beside a recipe, for workers that lack them."""

import os
import site
import sys
import sysconfig
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


@dataclass(frozen=True)
class Source:
    """`file` is None for a package without an `__init__.py`, and `folders` for a plain module."""

    code: bytes
    file: str | None
    folders: list[str] | None


def local_sources() -> dict[str, Source]:
    """Every Python module that has been imported here and is not installed."""
    places = _installed_places()

    def is_installed(path: str) -> bool:
        return f"{path}{os.sep}".startswith(places)

    sources = {}
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__dict__", {}).get("__spec__")
        if spec is None or spec.name != name or name.partition(".")[0] in ("sigaudit", "__main__"):
            continue
        folders = spec.submodule_search_locations
        if spec.origin is None:
            if folders and not any(map(is_installed, folders)):
                sources[name] = Source(b"", None, list(folders))
        elif spec.origin.endswith(".py") and not is_installed(spec.origin):
            path = Path(spec.origin)
            if path.is_file():
                sources[name] = Source(path.read_bytes(), spec.origin, folders and list(folders))
    return sources


def _installed_places() -> tuple[str, ...]:
    """Each ends in a separator, so that no longer name matches it."""
    usual = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    places = set(map(Path, usual))
    for folder in {Path(entry).absolute() for entry in sys.path} - places:
        if folder.name in ("site-packages", "dist-packages"):
            places.add(folder)
            continue
        # As after `pip install --target`. The user's own modules may lie beside what it lists.
        for record in folder.glob("*.dist-info/RECORD"):
            lines = record.read_text(encoding="utf-8", errors="replace").splitlines()
            tops = {line.partition(",")[0].partition("/")[0] for line in lines}
            places.update(folder / top for top in tops - {"", ".", ".."})
    return tuple({f"{form}{os.sep}" for place in places for form in (place, place.resolve())})


class _Importer(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}
        self.loaded: dict[str, Source] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if (source := self.sources.get(name)) is None:
            return None
        spec = ModuleSpec(name, self, origin=source.file)
        spec.submodule_search_locations = source.folders
        spec.has_location = source.file is not None
        return spec

    def exec_module(self, module: ModuleType) -> None:
        source = self.loaded[module.__name__] = self.sources[module.__name__]
        exec(compile(source.code, source.file or module.__name__, "exec"), vars(module))


_importer = _Importer()


def make_importable(sources: dict[str, Source]) -> None:
    """On a worker. It outlives a run, so what an earlier run sent must not stand in for these."""
    if any(sources.get(name) != source for name, source in _importer.loaded.items()):
        for name in _importer.loaded:  # All of them, as one may hold a part of another.
            sys.modules.pop(name, None)
        _importer.loaded.clear()
    _importer.sources = sources
    if sources and _importer not in sys.meta_path:
        sys.meta_path.insert(0, _importer)
