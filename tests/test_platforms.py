"""What differs on other systems, and among threads, as far as it can be seen from here."""

import os
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import pytest
from packaging.requirements import Requirement

from sigaudit.cli import recipe_argument
from sigaudit.report.style import new_axes, to_svg

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("on_windows", "text", "words"),
    [
        (
            True,
            r'C:\tools\x.exe "D:\my files\" \\a\#b',
            (r"C:\tools\x.exe", "D:\\my files\\", r"\\a\#b"),
        ),
        (False, r"sh my\ file 'a b' #c", ("sh", "my file", "a b", "#c")),
    ],
)
def test_a_command_is_split_by_its_systems_rules(monkeypatch, on_windows, text, words):
    monkeypatch.setattr(recipe_argument, "_ON_WINDOWS", on_windows)
    monkeypatch.setattr(os.path, "isfile", lambda path: False)
    assert recipe_argument.one_recipe([f"command:{text}"], []).command == words


def test_the_environment_links_its_interpreter_where_venv_does(monkeypatch):
    asked = {}
    monkeypatch.setattr("venv.create", lambda folder, **options: asked.update(options))
    runpy.run_path(str(ROOT / "start.py"))["create_environment"](Path("unused"))
    assert asked["symlinks"] == (os.name != "nt")


@pytest.mark.parametrize("system", ["darwin", "linux", "win32"])
@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
def test_each_system_has_one_pin_a_package_and_intel_macs_a_numba_with_wheels(system, machine):
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    every = [Requirement(line) for line in lines if not line.startswith("#")]
    here = {"sys_platform": system, "platform_machine": machine}
    pins = [pin for pin in every if pin.marker is None or pin.marker.evaluate(here)]
    assert sorted(pin.name for pin in pins) == sorted({pin.name for pin in every})
    numba = next(pin for pin in pins if pin.name == "numba")
    assert ("0.62.1" in numba.specifier) == ((system, machine) == ("darwin", "x86_64"))


def test_threads_that_draw_leave_each_others_settings_alone():
    before = matplotlib.rcParams["svg.hashsalt"]
    first_is_drawing, second_is_drawing = threading.Event(), threading.Event()
    salts = []

    def first():
        first_is_drawing.set()
        second_is_drawing.wait(0.3)
        salts.append(matplotlib.rcParams["svg.hashsalt"])
        return new_axes(1)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(to_svg, "first", first)
        first_is_drawing.wait()
        to_svg("second", lambda: second_is_drawing.set() or new_axes(1))
    assert salts == ["first"]
    assert matplotlib.rcParams["svg.hashsalt"] == before
