import pytest

from sigaudit.audits.estimates import as_estimate
from sigaudit.audits.verdicts import Evidence, added_value_verdict, signal_verdict
from sigaudit.messages import p_value
from sigaudit.report.audit.verdict_sentences import Quoted, added_value_sentence, signal_sentence
from sigaudit.stats.intervals import Interval


def quoted(evidence, ruling):
    honest = as_estimate(evidence.honest)
    return Quoted(honest, evidence.p, evidence.useful, evidence.events, ruling.events_to_settle)


@pytest.mark.parametrize(
    ("p", "interval", "verdict", "words"),
    [
        (0.05, (0.70, 0.62, 0.78), "holds", "whole interval is above"),
        (0.01, (0.65, 0.55, 0.75), "holds", "reaches a useful C"),
        (0.01, (0.56, 0.53, 0.59), "holds", "below a useful C"),
        (0.051, (0.52, 0.45, 0.59), "fails", "this recipe and this many patients"),
        (0.051, (0.52, 0.44, 0.60), "inconclusive", "no evidence"),
    ],
)
def test_signal(p, interval, verdict, words):
    evidence = Evidence(p, Interval(*interval), useful=0.6, events=100)
    ruling = signal_verdict(evidence)
    assert ruling.verdict == verdict
    assert words in signal_sentence(ruling.grounds, quoted(evidence, ruling))


@pytest.mark.parametrize(
    ("p", "interval", "verdict", "words"),
    [
        (0.01, (0.05, -0.01, 0.11), "holds", "size is uncertain"),
        (0.01, (-0.01, -0.03, 0.01), "inconclusive", "does not turn it into better predictions"),
        (0.3, (-0.01, -0.03, 0.01), "fails", "less than a useful 0.02"),
        (0.3, (0.01, -0.03, 0.05), "inconclusive", "no evidence"),
    ],
)
def test_added_value(p, interval, verdict, words):
    evidence = Evidence(p, Interval(*interval), useful=0.02, events=100)
    ruling = added_value_verdict(evidence)
    assert ruling.verdict == verdict
    assert words in added_value_sentence(ruling.grounds, quoted(evidence, ruling))


def test_events_to_settle_by_hand():
    # The margin must fall from 0.15 to 0.08: 50 × (0.15 / 0.08)² = 176 events.
    answer = signal_verdict(Evidence(0.4, Interval(0.52, 0.37, 0.67), useful=0.6, events=50))
    assert answer.events_to_settle == 180


def test_a_p_just_above_the_line_is_not_printed_as_on_it():
    assert [p_value(p) for p in (0.05, 0.0503, 2e-9)] == ["p = 0.05", "p = 0.0503", "p = 2e-9"]


def test_a_significant_test_with_no_honest_gain_over_chance_does_not_hold():
    answer = signal_verdict(Evidence(0.03, Interval(0.49, 0.40, 0.58), useful=0.6, events=50))
    assert answer.verdict == "inconclusive"


@pytest.mark.parametrize(("final_is_empty", "verdict"), [(True, "fails"), (False, "inconclusive")])
def test_rebuilds_without_genes(final_is_empty, verdict):
    nothing = Interval(0.5, float("nan"), float("nan"))
    evidence = Evidence(0.05, nothing, 0.6, 50, always_empty=True, final_is_empty=final_is_empty)
    assert signal_verdict(evidence).verdict == verdict
