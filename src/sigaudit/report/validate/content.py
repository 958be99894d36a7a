"""A validation in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted, p_value
from sigaudit.report.names import Numbers, limits, number, present
from sigaudit.report.text import paragraph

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


def headline(results: Numbers) -> str:
    cohort, count = results["cohort"], len(results["cohorts"])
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
        f"A signature of {counted(results['cohorts'][0]['genes'], 'gene')}, on "
        f"{counted(cohort['patients'], 'patient')}{where} with "
        f"{counted(cohort['events'], 'event')}."
        + (f" {results['read_as']}" if results["read_as"] else "")
        + scored[results["form"]]
        + " Genes were standardised within each cohort." * bool(results["settings"]["standardise"])
    )


def lines(results: Numbers, width: int) -> Iterator[str]:
    for found in results["cohorts"]:
        yield "\n" + paragraph(
            f"{found['name']}, up to the time {found['at']:g} {found['time_unit'] or ''}", width, ""
        )
        models = present(found["concordance"])
        yield f"{'':14}" + "".join(f"{label:<22}" for _, label, _ in models)
        rows = {label: found[name] for name, label in MEASURES.items()}
        rows["Slope"] = {role: found["calibration"][role]["slope"] for role, _, _ in models}
        for label, by_model in rows.items():
            if any(cells := [by_model[role] for role, _, _ in models]):
                yield f"  {label:12}" + "".join(f"{_estimate(cell):<22}" for cell in cells)
        if found["gain"]:
            gain = _estimate(found["gain"]["concordance"], "+.3f")
            yield f"  Gain in C over the clinical model: {gain}"
        if adjusted := found["adjusted"]:
            way = ", in the other direction" * (adjusted["z"] < 0)
            yield f"  Gene score given the clinical variables: {p_value(adjusted['p'])}{way}"
        if found["random"]:
            whose = " That is the score of the genes alone." if len(models) > 1 else ""
            yield paragraph(found["random"]["summary"] + whose, width)
    for answer in _answers(results):
        yield f"\n{answer['question']} {answer['label'].upper()}"
        yield paragraph(answer["sentence"], width)


def _answers(results: Numbers) -> list[Numbers]:
    return [
        {
            "question": QUESTIONS[name],
            "verdict": verdict or "",
            "label": (verdict or ("" if results["format"] == 1 else "not tested")).capitalize(),
            "sentence": results["findings"][name],
        }
        for name, verdict in results["verdicts"].items()
        if results["findings"][name] is not None
    ]


def page_values(results: Numbers) -> Numbers:
    return {"verdict_boxes": _answers(results)}


def _estimate(found: Numbers | None, form: str = ".2f") -> str:
    if found is None:
        return "–"
    return f"{number(found['value'], form)} ({limits(found['low'], found['high'], form)})"


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    rows: dict[str, list[Numbers]] = {name: [] for name in TABLES}
    for found in results["cohorts"]:
        where = {"cohort": found["name"], "at": found["at"]}
        for name in MEASURES:
            rows["measures"] += [
                {**where, "measure": name, "model": r, **v} for r, _, v in present(found[name])
            ]
            if gain := (found["gain"] or {}).get(name):
                rows["measures"].append(
                    {**where, "measure": name, "model": "combined less clinical", **gain}
                )
        for role, _, calibration in present(found["calibration"]):
            if calibration["slope"]:
                rows["measures"].append(
                    {**where, "measure": "slope", "model": role, **calibration["slope"]}
                )
            rows["calibration"] += [
                {**where, "model": role, **point} for point in calibration["points"]
            ]
        rows["decision_curves"] += [{**where, **point} for point in found["decision_curves"] or []]
        if random := found["random"]:
            pairs = zip(random["plain"]["random"], random["adjusted"]["random"], strict=True)
            rows["random_signatures"] += [
                {"cohort": found["name"], "c": a, "c_adjusted": b} for a, b in pairs
            ]
    if len(results["cohorts"]) > 1:
        for name in ("concordance", "auc", "calibration_slope"):
            rows["measures"] += [
                {"cohort": "pooled", "measure": name.removeprefix("calibration_"), "model": r, **v}
                for r, _, v in present(results[name])
            ]
    return rows
