"""The manual's examples, run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

import sigaudit as sa
from sigaudit.cli.main import app, main

from cohorts import tables

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(block):
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines())
    return [words[1:] for words in lines if words[:1] == ["sigaudit"] and "..." not in words]


def follow(page):
    for language, block in blocks(page):
        if language == "python":
            exec(block, {})
        for arguments in commands(block) if language == "sh" else ():
            assert main(arguments) == 0


def test_the_tutorial_finds_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(page := ROOT / "docs/tutorial.md")
    audit, check = (sa.load_result(name).to_dict() for name in ("chop", "rchop"))
    genes, text = audit["concordance"]["genes"], page.read_text(encoding="utf-8")
    for value in (genes["apparent"], genes["honest"], check["concordance"]["genes"]["value"]):
        assert f"**{value:.2f}**" in text
    assert f"**{audit['signal']['verdict']}**" in text
    assert Path("ladder.pdf").exists()


def test_the_readme_leads_from_files_to_a_validation(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, prefix in enumerate(("", "new_")):
        expression, clinical = tables(effect=1.5, seed=seed)
        expression.T.to_csv(f"{prefix}expression.csv")
        names = {"time": "os_months", "event": "os_status"}
        clinical.rename(columns=names).to_csv(f"{prefix}clinical.csv")
    follow(ROOT / "README.md")
    assert sa.load_result("validation").to_dict()["concordance"]["genes"]["value"] > 0.6


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_parses_and_every_link_leads_somewhere(page):
    for language, block in blocks(page):
        if language == "python":
            compile(block, page.name, "exec")
        for arguments in commands(block) if language == "sh" else ():
            app.parse_args(arguments, exit_on_error=False, print_error=False)
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}
