"""Each option is declared once, and reaches the command, Python and error messages from there."""

import dataclasses
import inspect
import pickle

import pytest

import sigaudit as sa
from sigaudit.audits.questions import Answers
from sigaudit.cli.arguments import as_flag
from sigaudit.cli.main import main
from sigaudit.messages import examples, mention
from sigaudit.options.audit import QUESTION_NAMES, AuditOptions
from sigaudit.options.cohort import CohortOptions
from sigaudit.options.screen import ScreenOptions
from sigaudit.options.validation import ValidationOptions

from cohorts import simulated, tables, write


def letters(text):
    return "".join(filter(str.isalnum, text))


@pytest.mark.parametrize(
    ("command", "function", "options"),
    [
        ("audit", "read_cohort", CohortOptions),
        ("audit", "audit", AuditOptions),
        ("screen", "screen_report", ScreenOptions),
        ("validate", "validate", ValidationOptions),
    ],
)
def test_the_command_and_the_function_show_the_same_help(
    command, function, options, capsys, monkeypatch
):
    monkeypatch.setenv("COLUMNS", "400")
    assert main([command, "--help"]) == 0
    shown, function = capsys.readouterr().out, getattr(sa, function)
    for name, field in options.model_fields.items():
        assert as_flag(name, ...) in shown
        assert letters(field.description) in letters(shown)
        assert name in inspect.signature(function).parameters
        assert letters(field.description) in letters(function.__doc__)


def test_every_question_can_be_asked():
    answered = [field.name for field in dataclasses.fields(Answers) if field.name != "grounds"]
    assert tuple(answered) == QUESTION_NAMES


def test_an_ambiguous_file_is_refused_with_its_option_and_choices(tmp_path, capsys):
    expression, clinical = tables()
    clinical["event"] = clinical.event.map({0: "A", 1: "B"})
    files = write(tmp_path, expression, clinical)
    with pytest.raises(sa.InputError, match=r"event_value=\.\.\.") as raised:
        sa.read_cohort(*files, time="time", event="event")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.option, error.choices) == ("event_value", ("A", "B"))

    assert main(["inspect", *map(str, files), "--time", "time", "--event", "event"]) == 2
    assert "with --event-value," in capsys.readouterr().err


def test_a_bad_value_is_refused_with_its_option_and_choices():
    with pytest.raises(sa.InputError, match="effort") as raised:
        sa.audit(simulated(), effort="heroic")
    assert raised.value.option == "effort"
    assert raised.value.choices == ("quick", "standard", "thorough")


def test_the_optimism_study_takes_several_numbers_of_real_genes(tmp_path):
    line = "reproduce optimism --real-genes 1,2 --genes 30 --patients 30 --effort quick --jobs 1"
    small = ["--set", "selectors=top-genes", "--set", "sets=2", "--set", "test_sets=2"]
    assert main([*line.split(), *small, "--out", str(tmp_path)]) == 0
    assert sa.load_result(tmp_path).settings.real_genes == (1, 2)


def test_a_users_text_cannot_pass_for_an_option():
    error = sa.InputError(f"There is no column {examples([mention('overwrite')])}.")
    assert error.option is None
    assert "--overwrite" not in error.spelt(as_flag)


def test_screen_and_validate_take_the_run_options(tmp_path):
    training, new = simulated(effect=1), simulated(seed=1, effect=1)
    signature = sa.recipes.TopGenes(k=3).fit(training)
    calls = {
        "screen": lambda **run: sa.screen_report(training, permutations=99, **run),
        "validate": lambda **run: sa.validate(signature, new, **run),
    }
    for name, call in calls.items():
        seen, folder = [], tmp_path / name
        first = call(jobs=1, checkpoint=folder, progress=seen.append).to_dict()
        assert seen
        assert any(folder.iterdir())
        assert call(jobs=2, checkpoint=folder).to_dict() == first
