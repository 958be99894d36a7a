"""The genes of a published signature, and their weights if it has any."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from sigaudit.messages import InputError, counted, examples
from sigaudit.storage import Settings, validated


class GeneSet(Settings):
    """`weights`, if known, are log hazard ratios. With `signs_only` they are just directions.

    `read_as` tells the user how the source was understood. It is neither stored nor compared.
    """

    genes: Annotated[tuple[str, ...], Field(min_length=1)]
    weights: tuple[Annotated[float, Field(allow_inf_nan=False)], ...] | None = None
    signs_only: bool = False
    read_as: str | None = Field(default=None, exclude=True, repr=False)

    @model_validator(mode="after")
    def _a_weight_each(self) -> Self:
        if self.weights is not None and len(self.weights) != len(self.genes):
            raise ValueError("each gene needs a weight")
        if repeated := [gene for gene, count in Counter(self.genes).items() if count > 1]:
            raise ValueError(f"{examples(repeated)} is listed twice")
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GeneSet) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash((self.genes, self.weights, self.signs_only))


def unweighted(genes: Iterable[str], read_as: str | None = None) -> GeneSet:
    distinct = list(dict.fromkeys(genes))
    if not distinct:
        raise InputError("The signature lists no genes.")
    return validated(GeneSet, {"genes": distinct, "read_as": read_as}, "Bad signature")


def weighted(
    pairs: Sequence[tuple[str, float]], read_as: str, *, signs_only: bool = False
) -> GeneSet:
    """Genes of weight zero are left out.

    A lasso lists every gene that it was offered. To count those would set the signature beside
    random ones many times its size.
    """
    if not any(weight for _, weight in pairs):
        raise InputError("The signature has no gene with a weight other than zero.")
    genes, weights = zip(*pairs, strict=True)
    # Checked with the zeros in place: a gene that is listed twice is a sign of two models.
    validated(GeneSet, {"genes": genes, "weights": weights}, "Bad signature")
    kept = {gene: weight for gene, weight in pairs if weight != 0}
    if len(kept) < len(pairs):
        read_as += f" Left out {counted(len(pairs) - len(kept), 'gene')} with a weight of zero."
    return GeneSet(
        genes=tuple(kept), weights=tuple(kept.values()), signs_only=signs_only, read_as=read_as
    )
