"""A published signature: a list of genes, a GMT file, or a table of genes and coefficients."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from sigaudit.cohort.values import fold_text, parse_number
from sigaudit.messages import InputError, examples
from sigaudit.readers.delimited import as_table
from sigaudit.readers.formats import open_source
from sigaudit.readers.genes import read_gene_list
from sigaudit.readers.numbers import number_style
from sigaudit.readers.options import CohortOptions
from sigaudit.readers.text import TextFile, open_text
from sigaudit.storage import Settings, validated

_GENE_HEADING = re.compile(
    r"(genes?|symbols?|probes?|features?|variables?|names?|ids?|gene.?(symbols?|names?|ids?))", re.I
)
_COEFFICIENT = re.compile(r"(?<!\()\b(coef|beta|β|weight|estimate|(log|ln).?\(?(hr|hazard))", re.I)
_RATIO = re.compile(r"^(hr|hazard.?ratio|exp\((coef|b\w*|β)\))\b|^exp\(", re.I)
_NOT_THE_ESTIMATE = re.compile(r"\b(se|std|error|lower|upper|low|high)\b|se\(|\.95", re.I)
_TERM = re.compile(
    r"\s*([+−–-]?)\s*\(?\s*([+−–-]?)\s*(\d*\.?\d+)\s*\)?\s*[×*x·]\s*"
    r"(?:expression(?: level)?(?: of)? )?([\w.-]*\w)(?: expression)?\s*\)?"
)


class GeneSet(Settings):
    """`weights`, if known, are log hazard ratios. With `signs_only` they are just directions."""

    genes: Annotated[tuple[str, ...], Field(min_length=1)]
    weights: tuple[Annotated[float, Field(allow_inf_nan=False)], ...] | None = None
    signs_only: bool = False

    @model_validator(mode="after")
    def _a_weight_each(self) -> Self:
        if self.weights is not None and len(self.weights) != len(self.genes):
            raise ValueError("each gene needs a weight")
        if repeated := [gene for gene, count in Counter(self.genes).items() if count > 1]:
            raise ValueError(f"{examples(repeated)} is listed twice")
        return self


def as_gene_set(given: Any, name: str | None = None) -> GeneSet:
    """From a file, a list of genes, or a mapping from gene to coefficient."""
    if isinstance(given, GeneSet):
        return given
    if isinstance(given, str | Path):
        return _read(Path(given), name)
    if isinstance(given, Mapping) or (
        hasattr(given, "index") and getattr(given, "dtype", None) == "float64"
    ):
        return _checked(list(map(str, given.keys())), [given[gene] for gene in given.keys()])  # noqa: SIM118
    if not hasattr(given, "__iter__"):
        raise InputError(
            f"{given!r} is no signature, file, list of genes or mapping to coefficients."
        )
    return _checked(list(dict.fromkeys(map(str, given))))


def _checked(
    genes: list[str], weights: list[float] | None = None, *, signs_only: bool = False
) -> GeneSet:
    content = {"genes": genes, "weights": weights, "signs_only": signs_only}
    return validated(GeneSet, content, "Bad signature")


def _read(path: Path, name: str | None) -> GeneSet:
    if path.suffix.casefold() in (".xlsx", ".xls", ".ods"):
        options = CohortOptions(clinical_table=name)
        part = open_source(path, options).clinical_part(options, required=True)
        assert part is not None and part.clinical is not None  # noqa: PT018
        table = part.clinical()
        return _from_rows(path.name, [table.names, *table.rows], "")
    text = open_text(path)
    if ".gmt" in map(str.casefold, path.suffixes):
        return _from_gmt(text, name)
    with text.open() as stream:
        lines = [line.strip() for line in stream if line.strip() and not line.startswith("#")]
    if formula := _from_formula(" ".join(lines)):
        return formula
    cells = [cell.strip('"') for line in lines for cell in re.split(r"[\s,;|]+", line)]
    is_number = [parse_number(cell.replace("–", "-")) is not None for cell in cells if cell]
    # Entrez ids are numbers too, but then nothing else is listed.
    if (
        len(lines) < len(cells)
        and any(is_number)
        and (any("." in c or c[:1] in "-−–" for c in cells if c) or not all(is_number))
        and 3 * sum(is_number) > len(lines) // 2
    ):
        table_text = as_table(text)
        rows = [row for row in table_text.rows() if not row[0].startswith("#")]
        return _from_rows(path.name, rows, table_text.delimiter)
    listed = [
        word
        for entry in read_gene_list(text)
        for word in ([entry] if _GENE_HEADING.fullmatch(entry) else entry.split())
    ]
    return _checked(list(dict.fromkeys(listed[bool(_GENE_HEADING.fullmatch(listed[0])) :])))


def _from_gmt(text: TextFile, name: str | None) -> GeneSet:
    with text.open() as stream:
        rows = [[cell.strip() for cell in line.split("\t")] for line in stream if line.strip()]
    sets = {fold_text(row[0]): list(dict.fromkeys(filter(None, row[2:]))) for row in rows}
    stems = {re.sub(r"_(up|dn|down)$", "", key) for key in sets}
    wanted = (
        fold_text(name)
        if name
        else next(iter(sets if len(sets) == 1 else stems), "")
        if len(stems) == 1
        else ""
    )
    if wanted in sets:
        return _checked(sets[wanted])
    up, down = sets.get(f"{wanted}_up"), sets.get(f"{wanted}_dn") or sets.get(f"{wanted}_down")
    if not up or not down:
        raise InputError(
            f"Choose a set of {text.name!r} with --gene-set. It has "
            f"{examples(row[0] for row in rows)}."
        )
    return _checked(up + down, [1.0] * len(up) + [-1.0] * len(down), signs_only=True)


def _from_formula(text: str) -> GeneSet | None:
    """As in: risk score = 0.21 × TP53 − 0.4 × MYC."""
    formula = text.partition("=")[2].strip().rstrip(".;") if "=" in text else text
    if not re.search(r"[×*·]|\d x ", formula):
        return None
    terms = list(_TERM.finditer(formula))
    if not terms or _TERM.sub("", formula).strip(" ()") or not all(term[1] for term in terms[1:]):
        raise InputError(
            "Cannot read the signature's formula. Give a gene and its coefficient on each line."
        )
    signs = [(-1) ** sum(sign not in ("", "+") for sign in term.group(1, 2)) for term in terms]
    return _checked(
        [term[4] for term in terms],
        [sign * float(term[3]) for sign, term in zip(signs, terms, strict=True)],
    )


def _from_rows(file: str, rows: list[list[str]], delimiter: str) -> GeneSet:
    style = number_style((cell for row in rows for cell in row), delimiter, None, file)

    def number(cell: str) -> float | None:
        # A hazard ratio may have its interval after it.
        return parse_number(
            style.plain(re.sub(r"\s*[(\[].*", "", cell).replace("–", "-").replace("- ", "-"))
        )

    start = next(
        (k for k, row in enumerate(rows) if any(number(c) is not None for c in row[1:])), 0
    )
    body = [row for row in rows[start:] if sum(map(bool, row)) > 1 or " " not in "".join(row)]
    width = max(map(len, body), default=0)
    header = (
        rows[start - 1] if start and sum(map(bool, rows[start - 1])) >= min(width - 1, 2) else []
    )
    header = [""] * (width - len(header)) + header if header else [""] * width
    body = [(row + [""] * width)[:width] for row in body]
    numeric = [
        k for k in range(width) if 2 * sum(number(row[k]) is not None for row in body) > len(body)
    ]
    named = [k for k in range(width) if _GENE_HEADING.fullmatch(header[k])]
    named.sort(
        key=lambda k: (
            k in numeric,
            "symbol" not in header[k].casefold(),
            "gene" not in header[k].casefold(),
        )
    )
    gene = next(iter(named + [k for k in range(width) if k not in numeric]), 0)
    numeric = [k for k in numeric if k != gene and not _NOT_THE_ESTIMATE.search(header[k])]
    ratios = [k for k in numeric if _RATIO.search(header[k])]
    columns = [k for k in numeric if _COEFFICIENT.search(header[k]) and k not in ratios] or ratios
    if (
        not columns
        and len(numeric) == 1
        and not re.search(r"\b(p|q|fdr|id|entrez|rank|no)\b", header[numeric[0]], re.I)
    ):
        columns = numeric
        values = [number(row[numeric[0]]) or 0.0 for row in body]
        if min(values) > 0 and max(values) > 1:
            columns = []  # These could as well be hazard ratios.
    if len(columns) != 1:
        raise InputError(
            f"It is not clear which column of {file!r} weighs the genes. Head one column "
            "'coefficient' or 'hazard ratio', or list the genes alone."
        )
    weights = []
    for row in body:
        value = number(row[columns[0]])
        if value is None or not row[gene] or (columns == ratios and value <= 0):
            raise InputError(
                f"In {file!r}, the row {examples(row)} has no gene with a usable weight."
            )
        weights.append(math.log(value) if columns == ratios else value)
    return _checked([row[gene] for row in body], weights)
