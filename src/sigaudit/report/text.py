"""Words that the reports of every kind share."""

import textwrap

from sigaudit.messages import counted, printable
from sigaudit.report.names import Numbers, limits, number

C_COLUMNS = f"{'Apparent C':>11}{'Honest C':>10}  {'95% interval':<14}"


def c_cells(c: Numbers) -> str:
    return (
        f"{number(c['apparent']):>11}{number(c['honest']):>10}  {limits(c['low'], c['high']):<14}"
    )


def paragraph(text: str, width: int, first: str = "  ") -> str:
    indent = " " * len(first)
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def cohort_headline(results: Numbers, *, built: bool = True) -> str:
    cohort = results["cohort"]
    text = (
        f"{counted(cohort['patients'], 'patient')}, {counted(cohort['events'], 'event')}, "
        f"{counted(cohort['genes'], 'gene')}."
    )
    if cohort["training"]["patients"] < cohort["patients"]:
        lead = "Models were built on the" if built else "There are"
        text += f" {lead} {cohort['training']['patients']:,} training patients."
    return text


def cautions(results: Numbers) -> list[str]:
    """What happened on the way that a reader must not miss."""
    cohorts = results.get("cohorts", [])
    texts = [*filter(None, [results.get("warning")]), *results.get("cautions", [])]
    texts += [
        f"{one['name']}: " * (len(cohorts) > 1) + text
        for one in cohorts
        for text in one["cautions"]
    ]
    own_code = results["settings"].get("recipe") if results.get("groups") else None
    if own_code and own_code["name"] in ("function", "command") and results["format"] > 1:
        texts.append(
            "Your code was given each gene less its mean in the patient's group. Steps that need "
            "the level of expression, such as a filter or a ratio, belong before the audit."
        )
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
