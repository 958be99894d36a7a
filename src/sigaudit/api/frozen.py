"""A signature that is already built, in any form that users have it."""

from pathlib import Path

from sigaudit.readers.gene_sets import GeneSet, as_gene_set
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.signature_file import Signatures, load_signature


def as_frozen(signature: object, gene_set: str | None = None) -> Signatures | GeneSet:
    """From a signature, its file or an audit's folder; or from any form of a gene set."""
    if isinstance(signature, Signature):
        return Signatures.of(signature)
    if isinstance(signature, Signatures):
        return signature
    if isinstance(signature, str | Path) and Path(signature).is_dir():
        signature = Path(signature) / "signature.json"
    if isinstance(signature, str | Path) and Path(signature).suffix.casefold() == ".json":
        return load_signature(signature)
    return as_gene_set(signature, gene_set)
