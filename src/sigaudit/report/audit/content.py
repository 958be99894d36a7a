"""An audit in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import COMPARED, QUESTIONS, Numbers, number, present, verdict_label
from sigaudit.report.text import C_COLUMNS, c_cells, cohort_headline, paragraph

TABLES = (
    *("concordance", "signature_genes", "clinical_effects", "permutations"),
    *("fragility_splits", "fragility_settings", "fragility_genes", "fragility_candidates"),
    "learning_curve",
)
FIGURES = (
    *(
        "concordance",
        "calibration",
        "ladder",
        "rho2",
        "signal_shuffles",
        "curves_apparent",
        "curves_honest",
    ),
    *("curves_shuffled_apparent", "curves_shuffled_honest", "curves_test_set"),
    *("added_value_gain", "added_value_shuffles", "fragility_splits", "fragility_settings"),
    *("fragility_genes", "learning_curve", "learning_overlap"),
    *(
        "candidate_pairs",
        "candidate_singles",
        "candidate_pairs_swapped",
        "candidate_singles_swapped",
    ),
)
PRIVATE_FILE = "signature.private.json"
OTHER_FILES = ("signature.json", PRIVATE_FILE, "study.toml")


def headline(results: Numbers) -> str:
    text = cohort_headline(results)
    signature = results["signature"]["genes"]
    size = f", which kept {counted(len(signature['genes']), 'gene')}" if signature else ""
    won = "".join(
        f" Winner, {COMPARED[role].lower()}: {w}." for role, w in results["winners"].items()
    )
    return f"{text} Recipe: {results['settings']['recipe_label']}{size}.{won}"


def lines(results: Numbers, width: int) -> Iterator[str]:
    yield f"\n{'':10}{C_COLUMNS}rho2: apparent, honest"
    for role, label, c in present(results["concordance"]):
        rho2 = results["rho2"][role]
        yield f"{label:10}{c_cells(c)}{number(rho2['apparent']):>14}{number(rho2['honest']):>8}"
    for name, question in QUESTIONS.items():
        if answer := results[name]:
            yield f"\n{question} {verdict_label(answer).upper()}"
            yield paragraph(answer["summary"], width)
        elif name in results["settings"]["questions"]:
            yield f"\n{question} Not tested: there are no covariates."


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    concordance = [
        {"model": role, **c, **{f"rho2_{kind}": v for kind, v in results["rho2"][role].items()}}
        for role, _, c in present(results["concordance"])
    ]
    genes = [
        {"model": role, **gene}
        for role, _, signature in present(results["signature"])
        for gene in signature["genes"]
    ]
    permutations = [
        {"question": name, "shuffle": shuffle, "statistic": value}
        for name in ("signal", "added_value")
        if results[name]
        for shuffle, value in enumerate([results[name]["observed"], *results[name]["shuffled"]])
    ]
    return {
        "concordance": concordance,
        "signature_genes": genes,
        "clinical_effects": (results["clinical_model"] or {}).get("effects", []),
        "permutations": permutations,
        **(_fragility_tables(results["fragility"]) if results["fragility"] else {}),
    }


def _fragility_tables(found: Numbers) -> dict[str, list[Numbers]]:
    splits = found["splits"]
    candidates = [
        {"swapped": search["swapped"], "kind": kind, "training_p": first, "test_p": second}
        for search in found["candidates"]
        for kind in ("pairs", "singles")
        if search[kind]["test_p"]
        for first, second in zip(search[kind]["training_p"], search[kind]["test_p"], strict=True)
    ]
    return {
        "fragility_splits": [
            *({"split": name, **splits[name]} for name in ("original", "swapped") if splits["own"]),
            *({"split": f"fresh {k}", **split} for k, split in enumerate(splits["fresh"], 1)),
        ],
        "fragility_settings": [
            {name: value for name, value in row.items() if name != "choices"}
            for row in found["settings"]
        ],
        "fragility_genes": (found["stability"] or {}).get("genes", []),
        "fragility_candidates": candidates,
        "learning_curve": found["learning_curve"],
    }
