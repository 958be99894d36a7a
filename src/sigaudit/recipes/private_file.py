"""The file beside a `signature.json` that recognises its training patients."""

import hashlib
import os
from pathlib import Path
from typing import Literal

from sigaudit.recipes.signature_parts import SignatureParts
from sigaudit.recipes.training_patients import TrainingPatients
from sigaudit.storage import SIGNATURE_FORMAT, Settings, read_json, validated

_WARNING = "This file is about single patients. Keep it with the data, and do not publish it."


class _PrivateFile(Settings):
    format: Literal[2]
    warning: str
    signature: str  # a digest, so that a file left over from another signature is not used
    training_patients: TrainingPatients


def private_path(signature_path: Path) -> Path:
    return signature_path.with_name(f"{signature_path.stem}.private.json")


def private_json(model: SignatureParts) -> str | None:
    if model.training_patients is None:
        return None
    stored = _PrivateFile(
        format=2,
        warning=_WARNING,
        signature=_digest(model),
        training_patients=model.training_patients,
    )
    return stored.model_dump_json(indent=1) + "\n"


def load_private(signature_path: Path, model: SignatureParts) -> TrainingPatients | None:
    """Read the file. None if it is absent, may not be read, or belongs to another model."""
    path = private_path(signature_path)
    if not (path.is_file() and os.access(path, os.R_OK)):
        return None
    stored = validated(_PrivateFile, read_json(path, SIGNATURE_FORMAT), f"{str(path)!r} is damaged")
    return stored.training_patients if stored.signature == _digest(model) else None


def _digest(model: SignatureParts) -> str:
    weights = model.gene_block.weights.tolist(), model.clinical_block.weights.tolist()
    return hashlib.sha256(repr((model.genes, weights)).encode()).hexdigest()
