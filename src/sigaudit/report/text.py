"""The summary for a terminal."""

import textwrap

from sigaudit.messages import counted, printable
from sigaudit.report.names import QUESTIONS, Numbers, limits, number, present, verdict_label


def summary_text(results: Numbers, width: int = 88) -> str:
    def paragraph(text: str, first: str = "  ") -> str:
        indent = " " * len(first)
        return textwrap.fill(printable(text), width, initial_indent=first, subsequent_indent=indent)

    lines = [paragraph(headline(results), "")]
    lines += [paragraph(note["text"], "  - ") for note in results["cohort"]["log"]]
    lines += [paragraph(text, "  - ") for text in cautions(results)]
    lines += [
        "",
        f"{'':10}{'Apparent C':>11}{'Honest C':>10}  {'95% interval':<14}rho2: apparent, honest",
    ]
    for role, label, c in present(results["concordance"]):
        rho2 = results["rho2"][role]
        lines.append(
            f"{label:10}{number(c['apparent']):>11}{number(c['honest']):>10}  "
            f"{limits(c['low'], c['high']):<14}{number(rho2['apparent']):>14}"
            f"{number(rho2['honest']):>8}"
        )
    for name, question in QUESTIONS.items():
        if answer := results[name]:
            lines += ["", f"{question} {verdict_label(answer).upper()}".strip()]
            lines.append(paragraph(answer["summary"]))
    return "\n".join(lines)


def headline(results: Numbers) -> str:
    cohort, signature = results["cohort"], results["signature"]["genes"]
    text = (
        f"{counted(cohort['patients'], 'patient')}, {counted(cohort['events'], 'event')}, "
        f"{counted(cohort['genes'], 'gene')}. Recipe: {results['settings']['recipe']['name']}"
    )
    text += f", which chose {counted(len(signature['genes']), 'gene')}" if signature else ""
    if results["test_set"]:
        text += f" on the {cohort['training']['patients']:,} training patients"
    return f"{text}."


def cautions(results: Numbers) -> list[str]:
    """What happened during the audit that a reader must not miss."""
    texts = []
    if failures := results["failures"]:
        texts.append(
            f"{counted(len(failures), 'trial')} failed, first in {failures[0]['stage']}: "
            f"{failures[0]['message']}"
        )
    signatures = [signature for signature in results["signature"].values() if signature]
    if any(signature["unbounded"] for signature in signatures):
        texts.append(
            "Some coefficients are unbounded: there are too few events to limit them. They have "
            "no hazard ratio, and are kept out of rho2."
        )
    if signatures and (flat := signatures[0]["details"].get("genes_flat")):
        texts.append(f"Skipped {counted(flat, 'gene')} that varied in no more than one patient.")
    return texts
