"""Genes without weights: a plain list, or the sets of a GMT file."""

import re

from sigaudit.messages import InputError, fold_text
from sigaudit.readers.gene_sets.cells import gene_name
from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.headings import Kind, read_heading
from sigaudit.readers.gene_sets.model import GeneSet, unweighted, weighted

_DIRECTION_SUFFIX = re.compile(r"_(up|dn|down)$", re.I)
# A decimal number, a sign of arithmetic or a direction, none of which a list may drop unseen.
_NO_GENE = re.compile(r"(?<![\w.-])-?\d*\.\d|^[-+(]|[=×*]|^(up|down|protective)$", re.I)


def after_the_heading(lines: list[str]) -> list[str]:
    """Without a heading such as 'Gene symbol', or the titles above it."""
    for place, line in enumerate(lines):
        text = line.strip('",;\t :')
        kind = read_heading(text).kind
        is_one_cell = not re.search(r"[,;\t]", text)
        if (kind is Kind.GENE and is_one_cell) or (kind is Kind.UNNAMED and place == 0):
            return lines[place + 1 :]
        if " " not in text:
            break
    return lines


def from_list(lines: list[str], source: str) -> GeneSet:
    words = [gene_name(word) for line in lines for word in re.split(r"[\s,;]+", line)]
    genes = [word for word in words if word and not word.startswith("#")]
    if not genes:
        raise InputError(f"{source} lists no genes.")
    for gene in genes:
        if _NO_GENE.search(gene):
            raise InputError(
                f"{source} looks like a list of genes, but {gene!r} is no gene. List the genes "
                "alone, or give columns headed 'gene' and 'coefficient', or write a formula such "
                "as 0.2 * TP53 - 0.4 * MYC."
            )
        if read_heading(gene).kind is Kind.GENE and gene.casefold().startswith(("gene", "symbol")):
            raise InputError(
                f"{source} has the heading {gene!r} among its genes. Keep one list, with nothing "
                "but gene names."
            )
    return unweighted(genes)


def from_gmt(lines: list[str], source: str, choice: Choice) -> GeneSet:
    rows = [[cell.strip().strip('"') for cell in line.split("\t")] for line in lines]
    if not rows:
        raise InputError(f"{source} lists no genes.")
    names = [row[0] for row in rows]
    sets = [list(dict.fromkeys(filter(None, row[2:]))) for row in rows]
    if (place := choice.find(names)) is not None:
        return unweighted(sets[place])

    places = {fold_text(name): place for place, name in enumerate(names)}
    pairs = {}
    for stem in dict.fromkeys(_DIRECTION_SUFFIX.sub("", name) for name in names):
        key = fold_text(stem)
        up, down = places.get(f"{key}_up"), places.get(f"{key}_dn", places.get(f"{key}_down"))
        if up is not None and down is not None:
            pairs[stem] = (up, down)
    place = choice.find(list(pairs))
    if place is None and not (pairs and len(names) == 2):
        return unweighted(sets[choice.one_of(names, f"{source} holds several sets")])
    up, down = list(pairs.values())[place or 0]
    return weighted(
        [(gene, 1.0) for gene in sets[up]] + [(gene, -1.0) for gene in sets[down]],
        f"The genes of {names[up]!r} in {source} are added, and those of {names[down]!r} "
        "subtracted.",
        signs_only=True,
    )
