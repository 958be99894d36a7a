"""The re-analysis of supergenes in words and tables."""

from sigaudit.report.studies import claim_lines, claims_table
from sigaudit.report.tables import Row
from sigaudit.results.reanalysis import (
    AS_GIVEN,
    LARGER,
    LARGER_SWAPPED,
    MAXIMAL_SWAPPED,
    SWAPPED,
    ReanalysisRecord,
)

# Each of the published figures, as the search that it shows and the kind of candidate.
PANELS = {
    "figure1": (AS_GIVEN, "pairs"),
    "figure2": (AS_GIVEN, "singles"),
    "figure3": (SWAPPED, "pairs"),
    "figure4": (SWAPPED, "singles"),
    "figure5": (LARGER, "pairs"),
    "figure5_swapped": (LARGER_SWAPPED, "pairs"),
    "figure6": (MAXIMAL_SWAPPED, "pairs"),
}
TABLES = ("claims", "searches", "resplits")
FIGURES = tuple(
    f"{case}_{panel}"
    for case in ("own", "lymphoma", "no_effect", "real_effect", "synergy")
    for panel in (*PANELS, "sam", "resplits")
)

lines = claim_lines


def headline(record: ReanalysisRecord) -> str:
    cases = " ".join(
        f"{case.title}; {case.patients:,} patients, {case.genes:,} genes ({case.name})."
        for case in record.cases
    )
    return (
        "Tibshirani's re-analysis of Dave and others (2004). Their data are not used, so his "
        f"counts are not checked: each claim says whether the same is seen here. {cases} "
        + (record.skipped or "")
    )


def tables(record: ReanalysisRecord) -> dict[str, list[Row]]:
    searches: list[Row] = [
        {
            "data": case.name,
            **search.model_dump(include={"label", "swapped", "genes_screened_in", "clusters"}),
            "kind": kind,
            **tried.model_dump(include={"count", "significant", "expected", "p"}),
            **(tried.chosen[0].to_dict() if kind == "pairs" and tried.chosen else {}),
        }
        for case in record.cases
        for search in case.searches
        for kind, tried in search.by_kind().items()
    ]
    resplits: list[Row] = [
        {"data": case.name, "split": number, "model": model, **score.to_dict()}
        for case in record.cases
        for number, split in enumerate(case.resplits, 1)
        for model, score in (("frozen", split.frozen), ("rebuilt", split.rebuilt))
    ]
    return {"claims": claims_table(record), "searches": searches, "resplits": resplits}
