"""The summary for a terminal."""

import textwrap
from collections.abc import Iterator

from sigaudit.messages import counted, printable
from sigaudit.report.names import (
    COMPARED,
    QUESTIONS,
    Numbers,
    limits,
    number,
    present,
    verdict_label,
)

_COLUMNS = f"{'Apparent C':>11}{'Honest C':>10}  {'95% interval':<14}"


def summary_text(results: Numbers, width: int = 88) -> str:
    notes = [*(note["text"] for note in results["cohort"]["log"]), *cautions(results)]
    lines = [
        _paragraph(headline(results), width, ""),
        *(_paragraph(n, width, "  - ") for n in notes),
    ]
    lines += (_audit if results["kind"] == "audit" else _comparison)(results, width)
    return "\n".join(line.rstrip() for line in lines)


def _audit(results: Numbers, width: int) -> Iterator[str]:
    yield f"\n{'':10}{_COLUMNS}rho2: apparent, honest"
    for role, label, c in present(results["concordance"]):
        rho2 = results["rho2"][role]
        yield f"{label:10}{_cells(c)}{number(rho2['apparent']):>14}{number(rho2['honest']):>8}"
    for name, question in QUESTIONS.items():
        if answer := results[name]:
            yield f"\n{question} {verdict_label(answer).upper()}"
            yield _paragraph(answer["summary"], width)
        elif name in results["settings"]["questions"]:
            yield f"\n{question} Not tested: there are no covariates."


def _comparison(results: Numbers, width: int) -> Iterator[str]:
    labels = [printable(recipe["label"]) for recipe in results["recipes"]]
    for role, title in COMPARED.items():
        if found := results["comparison"][role]:
            margin = max(map(len, [*labels, title]))
            yield f"\n{title:{margin}}{_COLUMNS}"
            for label, recipe in zip(labels, results["recipes"], strict=True):
                yield f"{label:{margin}}{_cells(recipe['concordance'][role])}"
            yield "\n" + _paragraph(found["summary"], width)


def _cells(c: Numbers) -> str:
    return (
        f"{number(c['apparent']):>11}{number(c['honest']):>10}  {limits(c['low'], c['high']):<14}"
    )


def _paragraph(text: str, width: int, first: str = "  ") -> str:
    indent = " " * len(first)
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def headline(results: Numbers) -> str:
    cohort = results["cohort"]
    text = (
        f"{counted(cohort['patients'], 'patient')}, {counted(cohort['events'], 'event')}, "
        f"{counted(cohort['genes'], 'gene')}."
    )
    if cohort["training"]["patients"] < cohort["patients"]:
        text += f" Models were built on the {cohort['training']['patients']:,} training patients."
    if results["kind"] != "audit":
        return text
    signature = results["signature"]["genes"]
    size = f", which kept {counted(len(signature['genes']), 'gene')}" if signature else ""
    won = "".join(
        f" Winner, {COMPARED[role].lower()}: {w}." for role, w in results["winners"].items()
    )
    return f"{text} Recipe: {results['settings']['recipe_label']}{size}.{won}"


def cautions(results: Numbers) -> list[str]:
    """What happened on the way that a reader must not miss."""
    texts = []
    if failures := results["failures"]:
        texts.append(
            f"{counted(len(failures), 'trial')} failed, first in {failures[0]['stage']}: "
            f"{failures[0]['message']}"
        )
    signatures = [signature for signature in results.get("signature", {}).values() if signature]
    if any(signature["unbounded"] for signature in signatures):
        texts.append(
            "Some coefficients are unbounded: there are too few events to limit them. They have "
            "no hazard ratio, and are kept out of rho2."
        )
    if any(signature["details"].get("at_step_limit") for signature in signatures):
        texts.append(
            "The recipe reached most_steps before its own stopping point. Consider raising it."
        )
    if signatures and (flat := signatures[0]["details"].get("genes_flat")):
        texts.append(f"Skipped {counted(flat, 'gene')} that varied in no more than one patient.")
    return texts
