"""A signature that is already built, in any form that users have it, and files read for it."""

from pathlib import Path
from typing import Any

from sigaudit.readers.clinical import MissingColumnError
from sigaudit.readers.files import Reading, read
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


def read_for(
    signature: Signatures | GeneSet, expression: Path, clinical: Path | None, **options: Any
) -> Reading:
    """With the signature's transform, covariates and group, unless `options` name others.

    The value "none" for `covariates` or `group` leaves the signature's out.
    """
    if isinstance(signature, GeneSet):
        return read(expression, clinical, signature.genes, **options)
    preparation = signature.main.preparation
    inherited: dict[str, Any] = {"transform": preparation.transform}
    if "covariates" not in options and signature.covariates:
        inherited |= {"covariates": signature.covariates, "categorical": signature.categorical}
    if "group" not in options and preparation.group_column:
        inherited["group"] = preparation.group_column
    for name in ("covariates", "group"):
        if name in options and str(options[name]).casefold() == "none":
            del options[name]
    while True:  # The signature's own columns are used only where the files have them.
        try:
            return read(expression, clinical, signature.all_genes, **inherited | options)
        except MissingColumnError as error:
            if error.column in inherited.get("covariates", ()):
                del inherited["covariates"], inherited["categorical"]
            elif error.column == inherited.get("group"):
                del inherited["group"]
            else:
                raise
