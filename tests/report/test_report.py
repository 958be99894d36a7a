import csv
import re
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

import sigaudit as sa
from sigaudit.cli.output import say

from cohorts import tables, write

HOSTILE = ["<script>alert(1)</script>", "$x^$", "=1+1", "\x1b[2J[red]", "@SUM(A1)"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    expression, clinical = tables(effect=1.5, patients=180)
    expression = expression.rename(columns=dict(zip(expression, HOSTILE, strict=False)))
    clinical = clinical.replace({"II": "<img src=x>"}).rename(columns={"age": "=age<b>\x1b"})
    cohort = sa.read_cohort(
        *write(tmp_path_factory.mktemp("data"), expression, clinical),
        time="time",
        event="event",
        covariates=["=age<b>\x1b", "stage"],
        split="set",
        time_unit="$<script>\x07月^$",
    )
    return sa.audit(cohort, sa.recipes.TopGenes(k=5), effort="quick")


def test_users_text_stays_text_in_the_page(result):
    page = Page(result.to_html())
    assert page.tags["script"] == page.tags["img"] == 0
    assert all(name in page.text for name in (*HOSTILE[:3], "<img src=x>", "Time ($<script>"))
    assert Page(result._repr_html_()).tags == {"iframe": 1}


def test_users_text_stays_text_in_tables_and_figures(result, tmp_path):
    result.save(tmp_path)
    with (tmp_path / "signature_genes.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {"'=1+1", "'@SUM(A1)", "$x^$"} <= {row["gene"] for row in rows}
    assert all(float(row["weight"]) for row in rows)
    figures = [ElementTree.parse(path) for path in tmp_path.glob("*.svg")]
    assert len(figures) == 17
    assert not any(figure.findall(".//{*}script") for figure in figures)


def test_control_characters_do_not_reach_the_terminal(capsys):
    say(HOSTILE[3])
    assert capsys.readouterr().out == "\\x1b[2J[red]\n"


def test_the_page_is_offline_and_its_links_and_ids_are_sound(result):
    attributes = Page(result.to_html()).attributes
    ids = [value for name, value in attributes if name == "id"]
    assert len(ids) == len(set(ids))
    links = {value for name, value in attributes if name in ("href", "xlink:href", "src")}
    assert links - {f"#{name}" for name in ids} == {"data:,"}


def test_the_page_and_the_terminal_give_every_verdict(result):
    numbers = result.to_dict()
    for text in (Page(result.to_html()).text, str(result)):
        for question in ("optimism", "signal", "added_value", "test_set"):
            assert numbers[question]["summary"] in " ".join(text.split())
        assert not re.search(r"\b(nan|None|inf)\b", text)


def test_numbers_at_risk_add_up(result):
    numbers = result.to_dict()
    for curves in numbers["signal"]["curves"].values():
        assert curves["low"]["at_risk"][0] + curves["high"]["at_risk"][0] == 120
        assert (
            curves["low"]["events"] + curves["high"]["events"]
            == numbers["cohort"]["training"]["events"]
        )


def test_every_figure_is_available_from_python(result, tmp_path):
    figures = result.figures()
    assert set(figures) == {path.stem for path in result.save(tmp_path).glob("*.svg")}
    for name in ("fragility_genes", "curves_honest"):  # These have the user's text in them.
        figures[name].savefig(tmp_path / f"{name}.png")
        assert (tmp_path / f"{name}.png").stat().st_size > 5000


@pytest.mark.parametrize(
    ("role", "heading"),
    [
        ("genes", "The genes alone"),
        ("clinical", "The clinical model"),
        ("combined", "The combined model"),
    ],
)
def test_the_full_model_on_the_page_gives_the_signatures_predictions(role, heading):
    expression, clinical = tables(effect=1.5, patients=200)
    cohort = sa.Cohort(expression, clinical.time, clinical.event, clinical[["age", "stage"]])
    found = sa.audit(cohort, sa.recipes.TopGenes(k=3), effort="quick", questions="optimism")
    html, model = found.to_html(), getattr(found.signature, role)
    section = html[html.index('id="full_model"') : html.index('id="data"')].replace("−", "-")
    section = dict(re.findall(r"<h3>(.*?)</h3>(.*?)(?=<h3>|$)", section, re.DOTALL))[heading]
    terms = re.findall(r'"row">(.*?)</th>\s*<td.*?>(.*?)</td><td.*?>(.*?)</td>', section)
    t = [float(knot) for knot in re.search(r"knots at ([\d., ]+\d)", html)[1].split(",")]

    def value(term):
        if term.startswith("stage"):
            return 1.0 * (clinical.stage == term.split()[1])
        if "spline" not in term:
            return clinical.age if term == "age" else expression[term]
        knot, last, inner = t[int(term[-1]) - 1], t[-1], t[-2]
        cube, s = lambda at: (clinical.age - at).clip(lower=0) ** 3, (inner - knot) / (last - inner)
        return (cube(knot) - (1 + s) * cube(inner) + s * cube(last)) / (last - t[0]) ** 2

    score = sum(float(weight) * (value(term) - float(centre)) for term, weight, centre in terms)
    assert score.to_numpy() == pytest.approx(model.risk(cohort), abs=0.02)
    baseline = float(re.search(r"([\d.]+) at time", section)[1])
    factor = float(re.search(r"exp\(([\d.]+) × score", section)[1])
    chances = model.survival(cohort, [found.to_dict()["accuracy"]["at"]])[:, 0]
    assert baseline ** np.exp(factor * score.to_numpy()) == pytest.approx(chances, abs=0.002)
    assert "No: fragility was not asked" in html
