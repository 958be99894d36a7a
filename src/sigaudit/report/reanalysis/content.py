"""The re-analysis of supergenes in words and tables."""

from sigaudit.report.names import Numbers
from sigaudit.report.studies import claim_lines, claims_table

# Each of the published figures, as the search that it shows and the kind of candidate.
PANELS = {
    "figure1": (0, "pairs"),
    "figure2": (0, "singles"),
    "figure3": (1, "pairs"),
    "figure4": (1, "singles"),
    "figure5": (2, "pairs"),
    "figure5_swapped": (3, "pairs"),
    "figure6": (4, "pairs"),
}
TABLES = ("claims", "searches", "resplits")
FIGURES = tuple(
    f"{case}_{panel}"
    for case in ("own", "lymphoma", "no_effect", "real_effect", "synergy")
    for panel in (*PANELS, "sam", "resplits")
)

lines = claim_lines


def headline(results: Numbers) -> str:
    cases = " ".join(
        f"{case['title']}; {case['patients']:,} patients, {case['genes']:,} genes ({case['name']})."
        for case in results["cases"]
    )
    return (
        "Tibshirani's re-analysis of Dave and others (2004). Their data are not used, so his "
        f"counts are not checked: each claim says whether the same is seen here. {cases} "
        + (results["skipped"] or "")
    )


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    searches = [
        {
            "data": case["name"],
            **{
                name: search[name] for name in ("label", "swapped", "genes_screened_in", "clusters")
            },
            "kind": kind,
            **{name: search[kind][name] for name in ("count", "significant", "expected", "p")},
            **(search[kind]["chosen"][0] if kind == "pairs" and search[kind]["chosen"] else {}),
        }
        for case in results["cases"]
        for search in case["searches"]
        for kind in ("pairs", "singles")
    ]
    resplits = [
        {"data": case["name"], "split": number, "model": model, **found}
        for case in results["cases"]
        for number, split in enumerate(case["resplits"], 1)
        for model, found in split.items()
    ]
    return {"claims": claims_table(results), "searches": searches, "resplits": resplits}
