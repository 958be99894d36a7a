"""A published signature: a list of genes, a GMT file, a table of weights or a formula.

The numbers are someone else's, so their meaning is never guessed. It is read from a heading, or
the user is asked.
"""

from pathlib import Path

from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.files import from_file
from sigaudit.readers.gene_sets.model import GeneSet
from sigaudit.readers.gene_sets.objects import from_object

__all__ = ["GeneSet", "as_gene_set"]


def as_gene_set(given: object, name: str | None = None) -> GeneSet:
    """From a file, a list of genes, a mapping from gene to coefficient, a Series or a DataFrame.

    `name` chooses a set, sheet, model, column or formula, where there are several.
    """
    if isinstance(given, GeneSet):
        return given
    choice = Choice(name)
    if isinstance(given, str | Path):
        gene_set = from_file(Path(given), choice)
    else:
        gene_set = from_object(given, choice)
    choice.refuse_unused()
    return gene_set
