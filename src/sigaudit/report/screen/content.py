"""A screen in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted, p_value
from sigaudit.report.names import limits, number, short
from sigaudit.report.tables import Row, as_rows, by_row
from sigaudit.report.text import cohort_headline, paragraph
from sigaudit.results.screen import ScreenRecord

TABLES = ("genes", "sam_deltas")
FIGURES = ("volcano", "p_values", "shrinkage", "sam")


def headline(record: ScreenRecord) -> str:
    covariates = ", ".join(record.cohort.covariates)
    adjusted = f"Each gene is adjusted for {covariates}." if covariates else "Each gene is alone."
    return f"{cohort_headline(record.cohort)} {adjusted}"


def lines(record: ScreenRecord, width: int) -> Iterator[str]:
    yield "\n" + paragraph(record.screen.summary, width, "")
    yield f"SAM calls {counted(record.sam.discoveries, 'gene')} at the same rate."
    if tests := record.global_test:
        yield f"Global test: {p_value(tests.alone.p)}."
        if tests.adjusted:
            yield f"Given the covariates: {p_value(tests.adjusted.p)}."
    yield f"\n{'Hazard ratios per SD':20}{'Naive':>7}  {'95% interval':<15}{'Corrected':>9}{'q':>9}"
    genes = record.genes
    for row, name in enumerate(genes.gene[: min(record.screen.tested, 10)]):
        interval = limits(genes.low[row], genes.high[row])
        yield (
            f"{short(name, 20):20}{number(genes.hazard_ratio[row]):>7}  "
            f"{interval:<15}{number(genes.hazard_ratio_shrunk[row]):>9}{genes.q[row]:>9.2g}"
        )


def tables(record: ScreenRecord) -> dict[str, list[Row]]:
    return {"genes": by_row(record.genes), "sam_deltas": as_rows(record.sam.deltas)}
