"""A validation in words and tables."""

from collections.abc import Iterator
from typing import NamedTuple

from sigaudit.messages import counted, p_value
from sigaudit.report.names import limits, number, present
from sigaudit.report.tables import Row
from sigaudit.report.text import failure_cautions, paragraph
from sigaudit.results.by_model import of_model
from sigaudit.results.estimates import Estimate
from sigaudit.results.validate import ValidateRecord
from sigaudit.results.validated_cohort import Measures, ValidatedCohort

MEASURES = {
    "concordance": "Harrell's C",
    "uno_concordance": "Uno's C",
    "auc": "AUC",
    "brier": "Brier score",
}
QUESTIONS = {
    "ranking": "Does it rank the patients?",
    "chances": "Are its chances right?",
    "added_value": "Do the genes add to the clinical variables?",
}
PANELS = ("curves", "calibration", "decisions", "random", "random_adjusted")
TABLES = ("measures", "calibration", "decision_curves", "random_signatures")
FIGURES = ("forest", *(f"{panel}_{number}" for number in range(1, 31) for panel in PANELS))


def headline(record: ValidateRecord) -> str:
    cohort, count = record.cohort, len(record.cohorts)
    where = f" in {count} cohorts" if count > 1 else ""
    scored = {
        "signature": "",
        "weights": " It has no cut-point of its own, so risk groups are at each cohort's median.",
        "list": (
            " It has no weights, so its score is the genes' first principal component, higher for "
            "higher expression, and risk groups are at each cohort's median."
        ),
    }
    return (
        f"A signature of {counted(record.cohorts[0].genes, 'gene')}, on "
        f"{counted(cohort.patients, 'patient')}{where} with "
        f"{counted(cohort.events, 'event')}."
        + (f" {record.read_as}" if record.read_as else "")
        + scored[record.form]
        + " Genes were standardised within each cohort." * bool(record.settings.standardise)
    )


def cautions(record: ValidateRecord) -> list[str]:
    texts = [record.warning] if record.warning else []
    texts += record.cautions
    for cohort in record.cohorts:
        where = f"{cohort.name}: " if len(record.cohorts) > 1 else ""
        texts += [where + text for text in cohort.cautions]
    return texts + failure_cautions(record)


def lines(record: ValidateRecord, width: int) -> Iterator[str]:
    for cohort in record.cohorts:
        yield from _cohort_lines(cohort, width)
    for box in _verdict_boxes(record):
        yield f"\n{box.question} {box.label.upper()}"
        yield paragraph(box.sentence, width)


def _cohort_lines(cohort: ValidatedCohort, width: int) -> Iterator[str]:
    title = f"{cohort.name}, up to the time {cohort.at:g} {cohort.time_unit or ''}"
    yield "\n" + paragraph(title, width, "")
    models = present(cohort.concordance)
    yield f"{'':14}" + "".join(f"{label:<22}" for _, label, _ in models)
    rows = {
        MEASURES[name]: [of_model(by_model, role) for role, _, _ in models]
        for name, by_model in _measures(cohort).items()
    }
    rows["Slope"] = [calibration.slope for _, _, calibration in present(cohort.calibration)]
    for label, cells in rows.items():
        if any(cells):
            yield f"  {label:12}" + "".join(f"{_estimate(cell):<22}" for cell in cells)
    if cohort.gain:
        yield f"  Gain in C over the clinical model: {_estimate(cohort.gain.concordance, '+.3f')}"
    if (adjusted := cohort.adjusted) and adjusted.z is not None and adjusted.p is not None:
        way = ", in the other direction" if adjusted.z < 0 else ""
        yield f"  Gene score given the clinical variables: {p_value(adjusted.p)}{way}"
    if cohort.random:
        whose = " That is the score of the genes alone." if len(models) > 1 else ""
        yield paragraph(cohort.random.summary + whose, width)


def _measures(cohort: ValidatedCohort) -> dict[str, Measures]:
    return {name: getattr(cohort, name) for name in MEASURES}


class VerdictBox(NamedTuple):
    question: str
    verdict: str
    label: str
    sentence: str


def _verdict_boxes(record: ValidateRecord) -> list[VerdictBox]:
    # Format 1 gave no verdicts, which is not to say that nothing was tested.
    no_verdict = "" if record.format == 1 else "not tested"
    return [
        VerdictBox(QUESTIONS[name], verdict or "", (verdict or no_verdict).capitalize(), sentence)
        for name, verdict in record.verdicts
        if (sentence := getattr(record.findings, name)) is not None
    ]


def page_values(record: ValidateRecord) -> dict[str, object]:
    return {"verdict_boxes": _verdict_boxes(record)}


def _estimate(estimate: Estimate | None, form: str = ".2f") -> str:
    if estimate is None:
        return "–"
    return f"{number(estimate.value, form)} ({limits(estimate.low, estimate.high, form)})"


def tables(record: ValidateRecord) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {name: [] for name in TABLES}
    for cohort in record.cohorts:
        where = {"cohort": cohort.name, "at": cohort.at}
        rows["measures"] += [
            {**where, "measure": name, "model": model, **estimate.to_dict()}
            for name, model, estimate in _estimates(cohort)
        ]
        rows["calibration"] += [
            {**where, "model": role, **point.to_dict()}
            for role, _, calibration in present(cohort.calibration)
            for point in calibration.points
        ]
        rows["decision_curves"] += [
            {**where, **point.to_dict()} for point in cohort.decision_curves or ()
        ]
        if random := cohort.random:
            rows["random_signatures"] += [
                {"cohort": cohort.name, "c": plain, "c_adjusted": adjusted}
                for plain, adjusted in zip(random.plain.random, random.adjusted.random, strict=True)
            ]
    if len(record.cohorts) > 1:
        pooled = {
            "concordance": record.concordance,
            "auc": record.auc,
            "slope": record.calibration_slope,
        }
        rows["measures"] += [
            {"cohort": "pooled", "measure": name, "model": role, **estimate.to_dict()}
            for name, by_model in pooled.items()
            for role, _, estimate in present(by_model)
        ]
    return rows


def _estimates(cohort: ValidatedCohort) -> Iterator[tuple[str, str, Estimate]]:
    """(measure, model, estimate) for each that this cohort has."""
    for name, by_model in _measures(cohort).items():
        for role, _, estimate in present(by_model):
            yield name, role, estimate
        if cohort.gain and (gain := getattr(cohort.gain, name)):
            yield name, "combined less clinical", gain
    for role, _, calibration in present(cohort.calibration):
        if calibration.slope:
            yield "slope", role, calibration.slope
