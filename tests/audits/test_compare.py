import numpy as np
import pytest

import sigaudit as sa
from sigaudit.cli.main import main
from sigaudit.recipes import TopGenes

from cohorts import simulated, tables, write


def test_recipes_share_the_audits_folds_and_a_real_difference_is_found():
    cohort = simulated(["age"], effect=1.2, patients=300, genes=400)
    recipes = [TopGenes(k=60), TopGenes(k=4)]
    results = sa.compare(cohort, recipes, effort="quick", seed=3).to_dict()
    audited = sa.audit(cohort, recipes[1], effort="quick", seed=3, questions=["optimism"]).to_dict()
    assert results["recipes"][1]["concordance"] == audited["concordance"]
    found, (worse, better) = results["comparison"]["genes"], results["recipes"]
    (pair,) = found["differences"]
    assert (found["winner"], pair["first"]) == ("top-genes:k=4", "top-genes:k=4")
    gap = better["concordance"]["genes"]["honest"] - worse["concordance"]["genes"]["honest"]
    assert pair["value"] == pytest.approx(gap)
    assert pair["low"] > 0
    assert found["times_picked"] == {"top-genes:k=60": 0, "top-genes:k=4": 10}
    assert found["cost"]["value"] == 0


def test_on_noise_the_winner_is_flattered_and_the_nested_choice_is_not():
    recipes = [TopGenes(k=k) for k in (1, 2, 4, 8, 16)]
    found = [
        sa.compare(simulated(seed=seed), recipes, effort="quick").to_dict()["comparison"]["genes"]
        for seed in range(20)
    ]
    assert np.mean([one["picking_c"] for one in found]) == pytest.approx(0.5, abs=0.025)
    assert np.mean([one["cost"]["value"] for one in found]) > 0.01


def test_the_command_writes_a_report_that_opens_again(tmp_path, capsys):
    files = list(map(str, write(tmp_path, *tables(effect=1))))
    options = (
        "--time time --event event --covariates stage --effort quick --set k=4 --recipe top-genes"
    )
    command = ["compare", *files, *options.split(), "--out", str(tmp_path / "out")]
    assert main(command) == 2
    assert main([*command, "--recipe", "ridge", "--set", "colour=red"]) == 2
    assert "Its settings are" in capsys.readouterr().err
    assert main([*command, "--recipe", "ridge"]) == 0
    assert "top-genes:k=4" in capsys.readouterr().out
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"recipes.csv", "differences.csv", "recipes_genes.svg", "recipes_combined.svg"} < names
    assert sa.load_result(tmp_path / "out").to_html() == (tmp_path / "out/report.html").read_text(
        "utf-8"
    )
