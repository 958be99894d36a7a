import os
import stat
import sys
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
import pytest

from sigaudit.messages import InputError, RebuildError
from sigaudit.results.answers import Ladder, Ladders
from sigaudit.runner.checkpoint import Checkpoint
from sigaudit.runner.records import decoded, encoded
from sigaudit.runner.runner import Runner
from sigaudit.runner.stage import Stage

STAGE, KEYS = Stage("stage", stream="stage"), [(number,) for number in range(5)]
constructed = []


class Side(Enum):
    LEFT, RIGHT = "left", "right"


class Pair(NamedTuple):
    side: Side
    size: float


@dataclass(frozen=True, slots=True)
class Slim:
    count: int


@dataclass(frozen=True)
class Record:
    values: np.ndarray
    rest: dict

    def __post_init__(self):
        constructed.append(self)


def record(rng):
    rest = {(1, "a"): [Pair(Side.RIGHT, -0.0), Slim(2**70)], None: (np.float32(0.1), np.inf, True)}
    return Record(np.asfortranarray(rng.random((3, 2))), rest)


def run(folder, trial):
    return Runner(jobs=1, checkpoint=Checkpoint(folder, "a")).run(STAGE, trial, KEYS).records


def test_records_of_any_package_are_kept_exactly_and_no_constructor_runs(tmp_path):
    first = run(tmp_path, lambda key, rng: record(rng))
    constructed.clear()
    again = run(tmp_path, lambda key, rng: record(rng))
    assert len(constructed) == 1  # the trial that is run again as a check
    for key in KEYS:
        assert repr(again[key].rest) == repr(first[key].rest)
        assert again[key].values.tobytes("A") == first[key].values.tobytes("A")


def test_a_kept_trial_that_now_fails_stops_the_run_and_loses_nothing(tmp_path):
    def busy(key, rng):
        raise RebuildError("It timed out.")

    run(tmp_path, lambda key, rng: 1.0)
    with pytest.raises(InputError, match="now fails: It timed out"):
        run(tmp_path, busy)
    attempts = []
    run(tmp_path, lambda key, rng: attempts.append(key) or 1.0)
    assert len(attempts) == 1


def test_a_change_seen_in_a_later_stage_leaves_no_stale_earlier_one(tmp_path):
    def two_stages(value):
        runner = Runner(jobs=1, checkpoint=Checkpoint(tmp_path, "a"))
        first = runner.run(STAGE, lambda key, rng: key[0] * value, KEYS)  # Its check is blind.
        runner.run(STAGE, lambda key, rng: value, KEYS)
        return first.records[(1,)]

    two_stages(1)
    with pytest.raises(InputError, match="repeat the command"):
        two_stages(2)
    assert two_stages(2) == 2


def local_record():
    @dataclass
    class Local:
        pass

    return Local()


@pytest.mark.parametrize("value", [object(), len, {1}, np.array([None]), local_record()])
def test_a_record_that_could_not_be_read_back_stops_the_run(tmp_path, value):
    with pytest.raises(TypeError, match="cannot keep"):
        run(tmp_path, lambda key, rng: [value])


@pytest.mark.parametrize(
    "text",
    [
        '["dataclass",["subprocess","Popen"],{}]',
        '["named tuple",["os","mkdir"],["sprung"]]',
        '["dataclass",["planted","Record"],{}]',
        '["array","|O",[1],"C","AAAAAAAAAAA="]',
    ],
)
def test_reading_imports_nothing_and_makes_only_records(tmp_path, monkeypatch, text):
    (tmp_path / "planted.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match="not a record"):
        decoded(text.encode())
    assert "planted" not in sys.modules


def test_a_part_of_a_result_comes_back_without_the_fields_that_it_was_not_given():
    part = Ladders(genes=Ladder(apparent=0.8, leaky=np.nan, honest=0.1 + 0.2))
    assert decoded(encoded(part)) == part
    assert list(decoded(encoded(part)).to_dict()) == ["genes"]


def test_awkward_values_come_back():
    for value in (np.nan, "\n\ud800é", np.str_(""), np.empty((0, 2)), np.array(3), np.True_, ()):
        assert repr(decoded(encoded(value))) == repr(value)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
@pytest.mark.parametrize("exists", [False, True])
def test_only_the_owner_can_read_a_checkpoint(tmp_path, exists):
    folder = tmp_path / "out/kept"
    if exists:
        folder.mkdir(0o755, parents=True)
    run(folder, lambda key, rng: 1.0)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())]
    assert modes == [0o700, 0o600]
