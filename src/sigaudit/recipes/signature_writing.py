"""Write `signature.json`, and the private file beside it."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sigaudit.recipes.baseline import Baseline
from sigaudit.recipes.private_file import private_json, private_path
from sigaudit.recipes.signature_format import (
    StoredChances,
    StoredColumn,
    StoredCovariate,
    StoredFile,
    StoredGene,
    StoredModel,
)
from sigaudit.recipes.signature_parts import Block, SignatureParts
from sigaudit.storage import SIGNATURE_FORMAT, write_whole
from sigaudit.version import __version__


def role_of(model: SignatureParts) -> str:
    """The name that a file gives to this model when it holds no other."""
    if not model.coding.terms:
        return "genes"
    return "combined" if model.genes else "clinical"


def models_json(models: Mapping[str, SignatureParts], main: SignatureParts) -> str:
    """The text of `signature.json`. `models` are by role, and `main` gives the file its origin."""
    content = {
        "format": SIGNATURE_FORMAT,
        "sigaudit": __version__,
        "models": {role: _store(model) for role, model in models.items()},
        "origin": main.origin,
    }
    return StoredFile.model_validate(content).model_dump_json(indent=1) + "\n"


def model_files(
    models: Mapping[str, SignatureParts], main: SignatureParts, name: str
) -> dict[str, str]:
    """The text of each file, by its name. The private file needs `main` to know its patients."""
    files = {name: models_json(models, main)}
    if private := private_json(main):
        files[private_path(Path(name)).name] = private
    return files


def save_models(
    models: Mapping[str, SignatureParts], main: SignatureParts, path: Path, *, overwrite: bool
) -> None:
    private = [private_path(path).name]
    files = model_files(models, main, path.name)
    write_whole(path.parent, files, overwrite=overwrite, stale=private, private=private)


def _store(signature: SignatureParts) -> StoredModel:
    clinical, baselines = _columns(signature.clinical_block), signature.baselines.rounded()
    genes = zip(signature.genes, signature.fill, _columns(signature.gene_block), strict=True)
    group_means = None
    if signature.group_means is not None:
        group_means = {
            name: [None if np.isnan(mean) else mean for mean in means.tolist()]
            for name, means in signature.group_means.means.items()
        }
    return StoredModel(
        genes=[StoredGene(gene=gene, fill=fill, **dict(column)) for gene, fill, column in genes],
        covariates=[
            StoredCovariate(coding=term, columns=clinical[span])
            for term, span in signature.coding.spans()
        ],
        cutpoint=_round_cutpoint(signature.cutpoint),
        chances=StoredChances(
            shrinkage=signature.shrinkage,
            baseline_hazard=_points(baselines.overall),
            group_baselines={
                name: _points(baseline) for name, baseline in baselines.by_group.items()
            },
        ),
        preparation=signature.preparation,
        details=signature.details,
        importance=None if signature.importance is None else signature.importance.tolist(),
        group_means=group_means,
    )


def _round_cutpoint(cutpoint: float) -> float:
    """A cut-point read from format 1 is one patient's exact score. Any other is round already."""
    return cutpoint if cutpoint == round(cutpoint, 9) else round(cutpoint, 2)


def _points(baseline: Baseline) -> list[tuple[float, float]]:
    return list(zip(baseline.times, baseline.hazard, strict=True))


def _columns(block: Block) -> list[StoredColumn]:
    rows = zip(block.weights, block.centres, block.sd, block.unbounded.tolist(), strict=True)
    return [StoredColumn(weight=w, centre=c, sd=s, unbounded=u) for w, c, s, u in rows]
