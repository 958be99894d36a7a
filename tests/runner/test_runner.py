import time

import pytest

from sigaudit.messages import RebuildError
from sigaudit.runner.runner import Runner
from sigaudit.runner.stage import Stage

STAGE = Stage("stage", stream="stage")
KEYS = [(number,) for number in range(40)]


def uneven(key, rng):
    time.sleep(0.002 * (key[0] % 3))
    if key[0] % 10 == 7:
        raise RebuildError("no model")
    return rng.random()


@pytest.mark.parametrize("enough", [None, lambda results: sum(results.records.values()) > 6])
def test_workers_change_no_result_nor_where_a_run_stops(enough):
    one, many = (Runner(5, jobs).run(STAGE, uneven, KEYS, enough=enough) for jobs in (1, 4))
    assert list(one.records.items()) == list(many.records.items())
    assert one.failures == many.failures
    assert (len(one) == 40) == (enough is None)


def test_a_trial_has_the_same_stream_alone_as_among_others():
    alone = Runner(5).run(STAGE, uneven, [(9,)]).records[9,]
    assert Runner(5).run(STAGE, uneven, KEYS).records[9,] == alone
    assert Runner(6).run(STAGE, uneven, [(9,)]).records[9,] != alone
    assert Runner(5).run(Stage("stage", stream="other"), uneven, [(9,)]).records[9,] != alone


def test_rewording_a_label_changes_no_number():
    reworded = Runner(5).run(Stage("other words", stream="stage"), uneven, KEYS)
    assert reworded.records == Runner(5).run(STAGE, uneven, KEYS).records


def test_failures_are_kept_with_their_message():
    runner = Runner()
    runner.run(STAGE, uneven, KEYS)
    assert [failure.key for failure in runner.failures] == [(7,), (17,), (27,), (37,)]
    assert runner.failures[0].message == "no model"


def test_stopping_early_spares_the_remaining_trials_and_completes_the_progress():
    started, reports = [], []

    def trial(key, rng):
        started.append(key)
        time.sleep(0.02)

    Runner(0, 2, reports.append).run(STAGE, trial, KEYS, enough=lambda results: len(results) == 3)
    assert len(started) < len(KEYS)
    assert [(report.done, report.total) for report in reports] == [
        (0, 40),
        (1, 40),
        (2, 40),
        (3, 3),
    ]
