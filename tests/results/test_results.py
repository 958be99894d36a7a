"""Results as typed models: their attributes, and what becomes of a damaged or an old file."""

import json
import pickle
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pytest
from pydantic import ValidationError

import sigaudit as sa
import sigaudit.results
from sigaudit.api.result import FromRecord
from sigaudit.api.result_kinds import RESULT_CLASSES
from sigaudit.report.kinds import KINDS
from sigaudit.results.answers import Permuted
from sigaudit.results.base import Part
from sigaudit.results.descriptions import field_descriptions

STORED = Path(__file__).parents[1] / "stored"
OLD_FOLDERS = [path.parent for path in sorted(STORED.glob("**/results.json"))]
# These names meant something else on a result before it had typed fields.
ONLY_ON_THE_RECORD = {
    "audit": {"signature"},
    "screen": {"genes"},
    "simulate": {"cohort", "genes"},
    "validate": {"summary"},
    "predict": {"patients"},
}


@pytest.fixture(scope="module")
def cohort():
    return sa.simulate(80, genes=30, real_genes=3, effect=0.8, covariates=0.5).cohort


@pytest.fixture(scope="module")
def audit(cohort):
    return sa.audit(cohort, "top-genes:k=3", questions=["signal"], effort="quick", jobs=1)


def assert_same(typed, stored, *, apart_from=()):
    """Every path of the file can be followed by attribute, and ends at the same value."""
    if isinstance(stored, dict):
        for name in stored.keys() - set(apart_from):
            value = typed[name] if isinstance(typed, dict) else getattr(typed, name)
            assert_same(value, stored[name])
    elif isinstance(stored, list):
        for item, stored_item in zip(typed, stored, strict=True):
            assert_same(item, stored_item)
    else:
        assert typed == stored


def every_model():
    for module in pkgutil.iter_modules(sigaudit.results.__path__):
        for value in vars(import_module(f"sigaudit.results.{module.name}")).values():
            if isinstance(value, type) and issubclass(value, Part):
                yield value


def load_changed(content, path, change, folder):
    *parents, last = path
    part = content
    for name in parents:
        part = part[name]
    if change == "deleted":
        del part[last]
    else:
        part[last] = change
    (folder / "results.json").write_text(json.dumps(content))
    return sa.load_result(folder)


def test_attributes_follow_the_paths_of_the_file(audit, tmp_path):
    stored = audit.to_dict()
    assert audit.signal.verdict == stored["signal"]["verdict"] == "holds"
    assert (audit.fragility, audit.winners.genes) == (None, None)
    assert_same(audit, stored, apart_from=["signature"])
    assert_same(audit.record, stored)
    assert {"signal", "concordance", "failures"} <= set(dir(audit))
    assert sa.load_result(audit.save(tmp_path)).record == audit.record
    assert pickle.loads(pickle.dumps(audit.record)) == audit.record


def test_the_names_that_results_had_keep_their_meaning(audit, cohort):
    listed = {gene.gene for gene in audit.record.signature.genes.genes}
    assert set(audit.signature.genes.genes) == listed
    new = sa.simulate(60, genes=30, real_genes=3, effect=0.8, covariates=0.5, seed=1)
    assert list(new.genes.index) == list(new.record.genes.gene)
    assert len(new.cohort) == new.record.cohort.patients
    validation = sa.validate(audit.signature, new.cohort, jobs=1)
    assert validation.verdicts.ranking == "holds"
    assert validation.findings.ranking in validation.record.summary
    assert "HOLDS" in validation.summary(60)
    prediction = sa.predict(audit.signature, new.cohort)
    assert tuple(prediction.patients.risk) == prediction.record.patients["risk"]


def test_a_result_cannot_be_changed(audit):
    with pytest.raises(AttributeError):
        audit.signal = None
    with pytest.raises(ValidationError, match="frozen"):
        audit.signal.verdict = "fails"
    audit.to_dict()["signal"]["verdict"] = "fails"
    assert audit.signal.verdict == "holds"


@pytest.mark.parametrize("kind", KINDS)
def test_each_kinds_class_declares_its_records_fields_with_their_types(kind):
    result_class = RESULT_CLASSES[kind]
    model = get_type_hints(result_class)["record"]
    types = get_type_hints(model, include_extras=True)
    declared = {
        name: get_args(attribute.__orig_class__)[0]
        for name in dir(result_class)
        if isinstance(attribute := getattr(result_class, name), FromRecord)
    }
    assert declared.keys() == model.model_fields.keys() - ONLY_ON_THE_RECORD.get(kind, set())
    assert get_args(types["kind"]) == (kind,)
    for name in declared.keys() - {"kind"}:
        assert declared[name] in (types[name], model.model_fields[name].annotation), name


def test_every_model_and_field_has_a_description():
    models = set(every_model())
    assert len(models) > 100
    for model in models:
        assert list(field_descriptions(model)) == list(model.model_fields), model
        assert model.__doc__ or model.__name__.startswith("_") or "[" in model.__name__, model


@pytest.mark.filterwarnings("ignore:The study was run with")
def test_no_sentence_is_left_unworded(audit):
    def summaries(part):
        if isinstance(part, dict):
            yield from [part["summary"]] if "summary" in part else []
            part = list(part.values())
        for item in part if isinstance(part, list) else ():
            yield from summaries(item)

    new = sa.simulate(60, genes=30, real_genes=3, effect=0.8, covariates=0.5, seed=1).cohort
    results = [
        sa.rerun(STORED / "0.2.0/audit/study.toml", jobs=1),
        sa.validate(audit.signature, new, jobs=1),
        sa.screen_report(new, permutations=19, jobs=1),
    ]
    sentences = [list(summaries(result.to_dict())) for result in results]
    assert [len(of_result) for of_result in sentences] == [6, 2, 1]
    assert all(sentence.endswith(".") for of_result in sentences for sentence in of_result)


def test_what_cannot_be_computed_becomes_null():
    test = Permuted(
        p=np.float64("nan"),
        p_error=float("inf"),
        permutations=np.int64(2),
        observed=np.array(0.6),
        shuffled=np.array([0.5, np.nan]),
    )
    assert json.dumps(test.to_dict()) == (
        '{"p": null, "p_error": null, "permutations": 2, "observed": 0.6, "shuffled": [0.5, null]}'
    )


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        (
            ["concordance", "genes", "honest"],
            "deleted",
            "'concordance.genes.honest': it is missing",
        ),
        (["signal"], "deleted", "'signal': it is missing"),
        (["signal", "verdict"], "maybe", "'signal.verdict': input should be 'holds'"),
        (["signal", "shuffled", 2], "high", r"'signal.shuffled\[2\]': .* valid number"),
        (["cohort"], 3, "'cohort': it should be an object"),
        (["cohort", "colour"], "red", "'cohort.colour': .* no such field"),
        (["settings", "recipe", "ties"], "deleted", "'settings.recipe': its 'ties' is missing"),
        (["kind"], ["audit"], "does not hold results"),
    ],
)
def test_a_damaged_file_is_refused_by_the_name_of_the_field(audit, tmp_path, path, change, message):
    with pytest.raises(sa.InputError, match=message):
        load_changed(audit.to_dict(), path, change, tmp_path)


@pytest.mark.parametrize(
    ("name", "path", "change", "message"),
    [
        ("screen", ["genes", "q", 0], "deleted", "'genes': the column 'q' has"),
        ("predict", ["patients", "survival_6"], "deleted", "'patients.survival_6' is missing"),
        ("compare", ["comparison", "genes", "times_picked"], {}, "times_picked' lacks"),
        ("design", ["settings", "shape"], "deleted", "'settings.shape': it is missing"),
        ("validate", ["cohort", "genes"], "deleted", "'cohort.genes': it is missing"),
        ("validate", ["cohorts", 0, "auc"], None, r"'cohorts\[0\].auc'"),
        ("audit", ["signature", "genes", "genes", 0], 1, r"'signature.genes.genes\[0\]'"),
    ],
)
def test_so_is_a_damaged_file_of_format_1(tmp_path, name, path, change, message):
    content = json.loads((STORED / "0.2.0" / name / "results.json").read_text())
    with pytest.raises(sa.InputError, match=message):
        load_changed(content, path, change, tmp_path)


@pytest.mark.parametrize("name", ["audit", "validate", "predict"])
def test_no_damage_makes_the_migration_itself_fail(tmp_path, name):
    text = (STORED / "0.2.0" / name / "results.json").read_text()
    for field in json.loads(text).keys() - {"format", "kind"}:
        with pytest.raises(sa.InputError, match=field):
            load_changed(json.loads(text), [field], [[]], tmp_path)


@pytest.mark.parametrize("folder", OLD_FOLDERS, ids=lambda folder: folder.name)
def test_the_migration_changes_no_stored_value(folder):
    result = sa.load_result(folder)
    assert type(result) is RESULT_CLASSES[result.kind]
    assert_same(result.record, json.loads((folder / "results.json").read_text()))


def test_the_migration_fills_in_what_format_1_lacked():
    audit = sa.load_result(STORED / "0.2.0/audit")
    weights = {gene.gene: gene.weight for gene in audit.record.signature.genes.genes}
    assert {term.term: term.weight for term in audit.formulas.genes.terms} == weights
    assert (audit.format, audit.formulas.genes.shrinkage) == (1, None)
    first = sa.load_result(STORED / "format1")
    assert (first.fragility, first.formulas.genes, first.cohort.flow) == (None, None, ())
    validation = sa.load_result(STORED / "0.2.0/validate")
    assert validation.verdicts.ranking is None
    assert validation.findings.ranking == validation.record.summary
    assert validation.cohorts[0].leading_model == "combined"
    assert sa.load_result(STORED / "0.2.0/predict").leading_model == "combined"
