"""Audit the auditor: the real audit, at standard effort, on cohorts whose truth is known.

python benchmarks/calibration.py [--share 1.0] [--rows calibration.jsonl]

It needs the demo extra. Each cohort is kept as a line of --rows, and the command goes on from them.
"""

import argparse
import json
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import norm

import sigaudit as sa
from sigaudit.audits.added_value import adjusted_z
from sigaudit.audits.scoring import prevalidate
from sigaudit.sampling.folds import hold_out, stratified_folds
from sigaudit.stats.concordance import harrell_c, pooled_c

from calibration_designs import DESIGNS, draw

QUESTIONS = ("signal", "added_value")
SECOND_SEED_EVERY, BOOTSTRAPS = 5, 20


def one_cohort(design, number, effort="standard"):
    rng = np.random.default_rng([zlib.crc32(design.name.encode()), number])
    cohort, new = draw(design, rng)

    def audit(seed):
        return sa.audit(
            cohort, design.recipe, questions=QUESTIONS, effort=effort, seed=seed, jobs=1
        )

    result = audit(2 * number)
    found = result.to_dict()
    true = {
        role: harrell_c(getattr(result.signature, role).risk(new), new.outcome).value
        for role in ("genes", "clinical", "combined")
    }
    genes, added = found["concordance"]["genes"], found["added_value"]
    row = {"design": design.name, "number": number, "true": true["genes"]}
    row |= {key: genes[key] for key in ("honest", "low", "high", "apparent")}
    row |= {"gain": added["gain"], "gain_low": added["low"], "gain_high": added["high"]}
    row["true_gain"] = true["combined"] - true["clinical"]
    for question, test in zip(QUESTIONS, ("alone", "adjusted"), strict=True):
        row[question] = found[question]["verdict"] == "holds"
        row[f"{question}_global"] = found["global_test"][test]["p"] <= 0.05
    if number % SECOND_SEED_EVERY == 0:
        again = audit(2 * number + 1).to_dict()
        row |= {f"{q}_changed": (again[q]["verdict"] == "holds") != row[q] for q in QUESTIONS}
    return row | alternatives(cohort.complete_cases(), design.recipe, result.signature, rng)


def alternatives(cohort, name, signature, rng):
    """What papers commonly do instead."""
    recipe, alone = sa.recipes.as_recipe(name), cohort.without_covariates()
    clinical, outcome = signature.clinical.coding.design(cohort.patients), cohort.outcome

    def c(model, patients):
        return harrell_c(model.risk(patients), patients.outcome)

    fold = stratified_folds(outcome, 10, rng)
    parts = [hold_out(alone, fold == label) for label in range(10)]
    refits = [(recipe.fit_on(signature.genes, train, seed=rng), test) for train, test in parts]
    leaky = pooled_c(c(model, test) for model, test in refits if model)

    apparent, optimism, left_out = c(signature.genes, alone).value, [], []
    for _ in range(BOOTSTRAPS):
        rows = rng.integers(0, len(alone), len(alone))
        model = recipe.rebuild(alone.take(rows), seed=rng)
        optimism.append(c(model, alone.take(rows)).value - c(model, alone).value)
        left_out.append(c(model, alone.take(np.setdiff1d(np.arange(len(alone)), rows))).value)
    outside = max(np.nanmean(left_out), 0.5)
    overfit = np.clip((apparent - outside) / max(apparent - 0.5, 1e-9), 0, 1)
    weight = 0.632 / (1 - 0.368 * overfit)

    held = stratified_folds(outcome, 2, rng) == 1
    training, test = hold_out(alone, held)
    risk, sets = recipe.rebuild(training, seed=rng).risk(test), test.outcome.risk_sets()
    score = prevalidate(recipe, alone, 5, rng).score
    return {
        "leaky": leaky,
        "bootstrap": apparent - np.nanmean(optimism),
        "plus": (1 - weight) * apparent + weight * outside,
        "signal_split": adjusted_z(risk, clinical[held, :0], sets) > norm.isf(0.05),
        "added_value_split": adjusted_z(risk, clinical[held], sets) > norm.isf(0.05),
        "wald": adjusted_z(score, clinical, outcome.risk_sets()) > norm.isf(0.05),
    }


def summarise(rows):
    """Means by design. An audit that gives no interval is left out of its coverage."""
    table = pd.DataFrame(rows).set_index("design").astype(float)
    for name, true, low, high in (
        ("covered", "true", "low", "high"),
        ("gain_covered", "true_gain", "gain_low", "gain_high"),
    ):
        inside = table[true].between(table[low], table[high]).astype(float)
        table[name] = inside.where(table[low].notna())
    for estimate in ("honest", "apparent", "leaky", "bootstrap", "plus"):
        table[estimate] -= table["true"]
    table["changed"] = table[[f"{question}_changed" for question in QUESTIONS]].mean(axis=1)
    designs = table.groupby("design")
    means = designs.mean().assign(cohorts=designs.size())
    return means.reindex([design.name for design in DESIGNS if design.name in means.index])


def markdown(means):
    def shares(row, *names):
        return " / ".join(f"{100 * row[name]:.1f}" for name in names)

    def tests(row, question, null, *more):
        names = (f"{question}_global", f"{question}_split", *more)
        return f"**{shares(row, question)}**{'°' * (question in null)} / {shares(row, *names)}"

    null = {design.name: design.null for design in DESIGNS}
    lines = [
        "| Design | Cohorts | True C | Error in C: **honest** / apparent / leaky / "
        "bootstrap / .632+ "
        "| Covers C / gain, % | Signal, %: **ours** / global / split "
        "| Added value, %: **ours** / global / split / Wald | Second seed, % |",
        "|---" * 8 + "|",
    ]
    for name, row in means.iterrows():
        errors = " / ".join(
            f"{row[e]:+.2f}".replace("+nan", "–")
            for e in ("apparent", "leaky", "bootstrap", "plus")
        )
        cells = [
            name,
            f"{row['cohorts']:,.0f}",
            f"{row['true']:.2f}",
            f"**{row['honest']:+.3f}** / {errors}",
            shares(row, "covered", "gain_covered"),
            tests(row, "signal", null[name]),
            tests(row, "added_value", null[name], "wald"),
            shares(row, "changed"),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    mean = means.mean()
    covers, changed = shares(mean, "covered", "gain_covered"), shares(mean, "changed")
    return "\n".join([*lines, f"| Mean of the designs | | | | {covers} | | | {changed} |"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--share", type=float, default=1.0, help="of each design's cohorts; may pass 1"
    )
    parser.add_argument("--rows", type=Path, default=Path("calibration.jsonl"))
    options = parser.parse_args()
    options.rows.touch()
    rows = [json.loads(line) for line in options.rows.read_text().splitlines()]
    done = {(row["design"], row["number"]) for row in rows}
    wanted = [(d, n) for d in DESIGNS for n in range(round(d.cohorts * options.share))]
    wanted.sort(key=lambda cohort: cohort[1] / cohort[0].cohorts)
    tasks = (delayed(one_cohort)(d, n) for d, n in wanted if (d.name, n) not in done)
    with options.rows.open("a", buffering=1) as file:
        for row in Parallel(-1, return_as="generator_unordered")(tasks):
            rows.append(row)
            print(json.dumps(row, default=float), file=file)
    asked = {(design.name, number) for design, number in wanted}
    print(markdown(summarise([row for row in rows if (row["design"], row["number"]) in asked])))


if __name__ == "__main__":
    main()
