"""A signature written out, as in: risk score = 0.21 × TP53 − 0.4 × MYC."""

import re
from dataclasses import dataclass

from sigaudit.messages import InputError
from sigaudit.readers.gene_sets.cells import plain_text
from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.linear_sums import read_sum
from sigaudit.readers.gene_sets.model import GeneSet, weighted

_TIMES = re.compile(r"[×·]| [xX] |\\times|\\cdot")
_ATTACHED_X = re.compile(r"(?<![\w.])(\d*\.\d+\)?)x(?=[A-Z(])")  # 0.5xTP53
# A star with a space on its right alone is a footnote mark, unless a bracket stands beside it.
_STAR = r"(?:\*(?! )| +\* *|(?<=\))\* +|\* +(?=\())"
_WEIGHT_FIRST = re.compile(
    rf"(?<![\w.])[\d.]*\d(?:e[+-]?\d+)?[ )\]]*?{_STAR}[ (\[`]*\d*[^\W\d]", re.I
)
_GENE_FIRST = re.compile(rf"[^\W\d][\w.`-]*[ )\]]*?{_STAR}[ (\[+-]*\.?\d")
_LABEL = re.compile(r"=|:(?!\w)")


@dataclass
class _Formula:
    name: str
    text: str


def has_formula(lines: list[str]) -> bool:
    return any(_has_product(_with_stars(line)) for line in lines)


def from_formula(lines: list[str], source: str, choice: Choice) -> GeneSet:
    """`lines` include the comments, which may divide two formulas."""
    formulas = _formulas(lines, source)
    names = [formula.name or f"formula {k}" for k, formula in enumerate(formulas, 1)]
    place = choice.one_of(names, f"{source} holds several formulas")
    pairs, remarks = read_sum(formulas[place].text.strip(" .;,"), source)
    which = f"the formula {names[place]!r}" if len(formulas) > 1 else "the formula"
    return weighted(pairs, " ".join([f"The weights are those of {which} in {source}.", *remarks]))


def _with_stars(line: str) -> str:
    return _TIMES.sub(" * ", _ATTACHED_X.sub(r"\1*", plain_text(line)))


def _has_product(text: str) -> bool:
    if "=" in text:
        text = text.replace("* ", " * ")
    return bool(_WEIGHT_FIRST.search(text) or _GENE_FIRST.search(text))


def _formulas(lines: list[str], source: str) -> list[_Formula]:
    formulas = [_Formula("", "")]
    for line in lines:
        if line.startswith("#"):
            formulas.append(_Formula(line.lstrip("# "), ""))
            continue
        for part in _with_stars(line).strip('",\t').replace("<-", "=").split(";"):
            *labels, text = _LABEL.split(part)
            if any(map(_has_product, labels)):
                raise InputError(
                    f"In {source}, a line has terms on the left of '=' or ':'. Write one formula "
                    "on a line, such as: score = 0.2 * TP53 - 0.4 * MYC."
                )
            if labels:
                name = labels[0].strip() or formulas[-1].text.strip()
                formulas.append(_Formula(name, text))
            elif _is_title(formulas[-1], text):
                formulas[-1].name = text.strip()
            else:
                formulas[-1].text += " " + text
    # What is left out here is a remark, such as "cut-off = 1.5".
    return [
        formula for formula in formulas if "*" in formula.text or "+" in formula.text
    ] or formulas


def _is_title(current: _Formula, text: str) -> bool:
    """Words alone, before any term and under no 'score ='."""
    is_first = not current.text.strip() and not current.name
    return is_first and not re.search(r"[*+(\[]|\d\.\d|^ *-|- *$", text)
