"""An inspection in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted, examples, printable
from sigaudit.report.names import Numbers, number
from sigaudit.report.text import cohort_headline, paragraph

TABLES = ("flow",)
FIGURES = ()


def headline(results: Numbers) -> str:
    cohort, followed = results["cohort"], results["follow_up"]
    if followed is None:
        return f"{counted(cohort['patients'], 'patient')}, {counted(cohort['genes'], 'gene')}."
    median, longest, survival = (
        "not reached" if followed[name] is None else number(followed[name], ",.4g")
        for name in ("median", "longest", "median_survival")
    )
    unit = f" in {followed['unit']}" if followed["unit"] else ""
    return (
        f"{cohort_headline(results, built=False)} Follow-up{unit}: median {median}, "
        f"longest {longest}. "
        f"Median time to the event: {survival}."
    )


def lines(results: Numbers, width: int) -> Iterator[str]:
    yield "\nPatient flow"
    for step in results["cohort"]["flow"]:
        change = f"{step['change']:,}" if step["change"] < 0 else ""
        yield paragraph(step["text"], width, f"{change:>8}{step['remaining']:>8,}  ")
    if results["likely_outcomes"]:
        yield "\nColumns that look like an outcome"
    for guess in results["likely_outcomes"][:8]:
        names = ", ".join(
            f"{role.replace('_', ' ')} {name!r}" for role, name in guess["options"].items()
        )
        events = "events unclear" if guess["events"] is None else counted(guess["events"], "event")
        yield paragraph(
            f"{names}: {counted(guess['patients'], 'patient')}, {events}", width, "  - "
        )
    if results["command"]:
        yield f"\nNext, run:\n  {printable(results['command'])}"
    elif results["follow_up"] is None and not results["likely_outcomes"]:
        columns = results["columns"][1:]
        has = (
            f"The clinical columns are {examples(columns, 20)}."
            if columns
            else "There are no clinical columns."
        )
        yield "\n" + paragraph(
            f"No pair of columns looks like a survival time and its status. {has} Name them with "
            "--time and --event, or give a clinical file that has them.",
            width,
            "",
        )


def tables(results: Numbers) -> dict[str, list[Numbers]]:
    return {"flow": results["cohort"]["flow"]}
