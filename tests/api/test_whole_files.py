"""A result's files, when the process is killed at any step of writing them."""

import itertools
import os
import shutil
import stat
from functools import partial
from pathlib import Path

import pytest

import sigaudit as sa
from sigaudit.api.folder import replaced_files
from sigaudit.storage import CHECKPOINT, note_saving, write_whole

OLD = {"report.html": "old", "results.json": '{"format": 1, "kind": "audit"}', "genes.csv": "old"}
OLD |= {"signature.json": "old"}
NEW = {"report.html": "new", "results.json": '{"kind": "audit", "format": 1}', "genes.csv": "new"}
NEW |= {"study.toml": "new"}


class Killed(BaseException):
    pass


def save(folder, overwrite):
    """As a command does."""
    stale = replaced_files(folder, "audit", overwrite=overwrite)
    write_whole(folder, NEW, overwrite=overwrite, stale=stale)


def was_killed(step, action):
    """From this step on no change reaches the disk, so nothing can be undone or tidied."""
    steps = itertools.count()

    def mortal(real):
        def call(*arguments, **options):
            if next(steps) >= step:
                raise Killed
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "mkdir", "rmdir", "unlink"):
            patch.setattr(os, name, mortal(getattr(os, name)))
        patch.setattr(Path, "write_text", mortal(Path.write_text))
        try:
            action()
        except Killed:
            return True
    return False


def visible(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


@pytest.mark.parametrize("earlier", [{}, OLD])
def test_a_kill_at_any_step_shows_no_false_result_and_the_repeat_finishes(tmp_path, earlier):
    def attempt():
        save(out, bool(earlier))

    out = tmp_path / "out"
    for first in itertools.count():
        for second in (0, 2 + first % 7):  # The repeat may be killed too.
            shutil.rmtree(out, ignore_errors=True)
            if earlier:
                write_whole(out, earlier, overwrite=False)
            if not was_killed(first, attempt):
                assert first > 8
                return
            is_done = not was_killed(second, attempt)
            shown = visible(out)
            if "report.html" in shown:
                assert shown in (earlier, NEW)
            elif "results.json" in shown:
                assert {**shown, "report.html": shown["genes.csv"]} in (earlier, NEW)
            if not is_done:
                replaced_files(out, "audit", overwrite=True)
                assert visible(out) in (earlier, NEW)
                attempt()
            assert visible(out) == NEW
            assert {path.name for path in tmp_path.rglob("*")} == {"out", *NEW}


@pytest.mark.parametrize("name", ["study.toml", "signature.json", "report.html"])
def test_a_file_written_after_a_kill_is_never_lost(tmp_path, name):
    """One that had arrived, one that was only taken away, and one that was yet to arrive."""
    for step in itertools.count():
        out = tmp_path / str(step)
        write_whole(out, OLD, overwrite=False)
        assert was_killed(step, partial(save, out, overwrite=True))
        if (out / "study.toml").exists():
            break
    (out / name).write_text("mine")
    with pytest.raises(sa.InputError, match=f"changes to '{name}'"):
        replaced_files(out, "audit", overwrite=False)
    assert (out / name).read_text() == "mine"
    (out / name).unlink()
    replaced_files(out, "audit", overwrite=True)
    assert visible(out) == OLD


def test_a_result_whose_checkpoint_is_left_is_finished_by_the_same_result_alone(tmp_path):
    save(tmp_path, overwrite=False)
    with pytest.raises(sa.InputError, match="overwrite="):
        save(tmp_path, overwrite=False)
    (tmp_path / CHECKPOINT).mkdir()  # of another run, which was interrupted
    with pytest.raises(sa.InputError, match="overwrite="):
        replaced_files(tmp_path, "audit", overwrite=False)
    note_saving(tmp_path)
    save(tmp_path, overwrite=False)
    with pytest.raises(sa.InputError, match="overwrite="):
        write_whole(tmp_path, OLD, overwrite=False)
    assert visible(tmp_path) == NEW


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_private_file_is_the_owners_from_its_first_byte(tmp_path, monkeypatch):
    modes, write = {}, Path.write_text

    def watched(path, *arguments, **options):
        modes[path.name] = path.exists() and stat.S_IMODE(path.stat().st_mode)
        return write(path, *arguments, **options)

    (tmp_path / "usual").touch()
    monkeypatch.setattr(Path, "write_text", watched)
    write_whole(tmp_path, {"a": "text", "b": "text"}, overwrite=False, private=["a"])
    assert modes["a"] == stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o600
    assert (tmp_path / "b").stat().st_mode == (tmp_path / "usual").stat().st_mode
