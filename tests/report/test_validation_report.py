"""A validation's verdicts, and what the reports say of their models and their data."""

import html
import re

import numpy as np
import pytest

import sigaudit as sa
from sigaudit.audits.validation import random_genes
from sigaudit.readers.gene_sets import GeneSet

from cohorts import as_cohort, simulated, tables, write

COVARIATES = ("age", "stage")


def audit(cohort, recipe="top-genes:k=5"):
    return sa.audit(cohort, recipe, questions="optimism", effort="quick")


def words(result, section=None):
    page = result.to_html()
    page = page[page.index(f'id="{section}"') :].partition("</section>")[0] if section else page
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


@pytest.fixture(scope="module")
def signature():
    return audit(simulated(COVARIATES, patients=800, effect=0.9)).signature


@pytest.mark.parametrize(
    ("effect", "slower", "expected"),
    [
        (0.9, 1, ("holds", "holds", "holds")),
        (0.9, 4, ("holds", "fails", "holds")),
        (0.0, 1, ("fails", "fails", "fails")),
        (0.25, 4, ("holds", "fails", "fails")),
    ],
)
def test_each_verdict_follows_its_own_truth(signature, effect, slower, expected):
    expression, clinical = tables(1, patients=1500, effect=effect)
    new = as_cohort(expression, clinical.assign(time=clinical.time * slower), COVARIATES)
    result = sa.validate(signature, new, at=10)
    found = result.to_dict()
    assert (
        tuple(found["verdicts"][name] for name in ("ranking", "chances", "added_value")) == expected
    )
    first_screen = words(result).partition("cohort 1")[0]
    for sentence in found["findings"].values():
        assert sentence in first_screen
        assert sentence in found["summary"]
    assert "combined model" in found["findings"]["chances"]


def test_few_patients_settle_nothing(signature):
    found = sa.validate(signature, simulated(COVARIATES, seed=1, patients=30, effect=0.9), at=10)
    assert found.to_dict()["verdicts"]["chances"] == "inconclusive"


def test_one_cohort_with_wrong_chances_is_not_hidden_by_the_others(signature):
    cohorts = {}
    for seed, slower in ((1, 1), (2, 1), (3, 4)):
        expression, clinical = tables(seed, patients=400, effect=0.9)
        cohorts[f"site {seed}"] = as_cohort(
            expression, clinical.assign(time=clinical.time * slower)
        )
    found = sa.validate(signature, cohorts, at=10).to_dict()
    assert found["verdicts"] == {"ranking": "holds", "chances": "fails", "added_value": None}
    assert found["findings"]["chances"].startswith("site 3: ")


@pytest.mark.parametrize(("gene", "verdict"), [("G0", "holds"), ("G30", "inconclusive")])
def test_published_weights_have_no_chances_and_are_tested_given_the_covariates(gene, verdict):
    result = sa.validate({gene: 0.5}, simulated(COVARIATES, patients=300, effect=0.9))
    verdicts = result.to_dict()["verdicts"]
    assert (verdicts["chances"], verdicts["added_value"]) == (None, verdict)
    assert f"{gene} 0.5" in words(result, "formulas")


def test_predict_leads_with_the_combined_model_and_names_each(signature):
    new = simulated(COVARIATES, seed=1, patients=3)
    result = sa.predict(signature, new, at=10)
    assert list(result.patients)[:3] == ["combined_risk", "combined_group", "combined_survival_10"]
    assert result.patients.risk.tolist() == signature.genes.risk(new).tolist()
    chances = [f"{chance:.0%}" for chance in signature.combined.survival(new, 10)[:, 0]]
    for text in (result.summary(), words(result)):
        assert re.findall(r"\d+%", text.partition("From the combined model")[2])[:3] == chances
    for name in ("The genes alone", "The clinical model", "The combined model"):
        assert name in words(result, "formulas")
        assert name in words(sa.validate(signature, simulated(COVARIATES, seed=1)), "formulas")


def test_the_methods_name_a_candidate_list_and_what_was_not_measured(tmp_path):
    files = write(tmp_path, *tables(effect=1, missing=0.02))
    (tmp_path / "genes.txt").write_text("G0\nG1\nG2\nG3\nABSENT1\n")
    cohort = sa.read_cohort(
        *files, time="time", event="event", genes=tmp_path / "genes.txt", horizon=30
    )
    compared = sa.compare(cohort, ["ridge", "top-genes"], effort="quick")
    for result in (audit(cohort), sa.screen_report(cohort, permutations=19), compared):
        methods = words(result, "methods")
        for fact in (
            "candidate genes: 4 of the 60",
            "ABSENT1",
            "censored at the time 30",
            "filled",
        ):
            assert fact in methods
    assert "limited to 2 listed genes, of 60" in words(
        audit(simulated().with_genes(["G0", "G1"])), "methods"
    )


def test_a_validations_methods_name_the_genes_that_were_filled_in(signature):
    weakest = signature.genes.to_frame().eval("abs(weight * sd)").idxmin()
    expression, clinical = tables(1, patients=200, effect=0.9)
    expression.iloc[:3, :5] = np.nan
    result = sa.validate(signature, as_cohort(expression.drop(columns=weakest), clinical))
    assert f"({weakest}) was not measured, and counted as the training mean" in words(
        result, "methods"
    )
    assert "12 missing values of its genes were filled in" in words(result, "methods")


@pytest.mark.parametrize("form", ["weights", "signs", "list"])
def test_signatures_that_mean_nothing_seldom_beat_random_genes(form, monkeypatch):
    monkeypatch.setattr(random_genes, "RANDOM_SIGNATURES", 50)
    p = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        expression = rng.normal(size=(60, 1)) + rng.normal(size=(60, 130))
        cohort = sa.Cohort(expression, rng.exponential(size=60), rng.random(60) < 0.6)
        weights = {"weights": rng.normal(size=60), "signs": rng.choice([-1.0, 1.0], 60)}.get(form)
        genes = tuple(rng.choice(cohort.genes, 60, replace=False))
        given = GeneSet(genes=genes, weights=weights, signs_only=form == "signs")
        p.append(
            sa.validate(given, cohort, seed=seed, jobs=1).to_dict()["cohorts"][0]["random"][
                "plain"
            ]["p"]
        )
    assert np.count_nonzero(np.array(p) <= 0.05) <= 11  # A true 5% gives more once in 200 times.
    assert np.mean(p) == pytest.approx(0.5, abs=0.09)


def test_two_cohorts_that_agree_give_their_verdict_however_wide_the_pooled_interval():
    cohorts = [simulated(seed=seed, effect=effect) for seed, effect in ((1, 0.7), (2, 2))]
    for weight, verdict in ((1, "holds"), (-1, "fails")):
        found = sa.validate({"G0": weight}, cohorts).to_dict()
        assert found["concordance"]["genes"]["low"] < 0.5 < found["concordance"]["genes"]["high"]
        assert found["verdicts"]["ranking"] == verdict
