"""A screen in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted, p_value
from sigaudit.report.names import Numbers, by_row, limits, number, short
from sigaudit.report.text import cohort_headline, paragraph

TABLES = ("genes", "sam_deltas")
FIGURES = ("volcano", "p_values", "shrinkage", "sam")


def headline(results: Numbers) -> str:
    covariates = ", ".join(results["cohort"]["covariates"])
    adjusted = f"Each gene is adjusted for {covariates}." if covariates else "Each gene is alone."
    return f"{cohort_headline(results)} {adjusted}"


def lines(results: Numbers, width: int) -> Iterator[str]:
    yield "\n" + paragraph(results["screen"]["summary"], width, "")
    yield f"SAM calls {counted(results['sam']['discoveries'], 'gene')} at the same rate."
    for name, label in (("alone", "Global test"), ("adjusted", "Given the covariates")):
        if test := (results["global_test"] or {}).get(name):
            yield f"{label}: {p_value(test['p'])}."
    yield f"\n{'Hazard ratios per SD':20}{'Naive':>7}  {'95% interval':<15}{'Corrected':>9}{'q':>9}"
    for gene in by_row(results["genes"], min(results["screen"]["tested"], 10)):
        yield (
            f"{short(gene['gene'], 20):20}{number(gene['hazard_ratio']):>7}  "
            f"{limits(gene['low'], gene['high']):<15}{number(gene['hazard_ratio_shrunk']):>9}"
            f"{gene['q']:>9.2g}"
        )


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    return {"genes": by_row(results["genes"]), "sam_deltas": results["sam"]["deltas"]}
