"""`signature.json` (docs/outputs.md)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.terms import Term
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.recipes.signature import Block, Signature
from sigaudit.storage import read_json, validated, write_whole
from sigaudit.version import __version__

ROLES = ("genes", "clinical", "combined")


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class _Column(_Stored):
    weight: float
    centre: float
    sd: float
    unbounded: bool


class _Gene(_Column):
    gene: str
    fill: float


class _Covariate(_Stored):
    coding: Annotated[Term, Field(discriminator="kind")]
    columns: list[_Column]

    @model_validator(mode="after")
    def _widths_agree(self) -> Self:
        if len(self.columns) != self.coding.width:
            raise ValueError(f"its coding needs {self.coding.width} columns")
        return self


class _Model(_Stored):
    genes: list[_Gene]
    covariates: list[_Covariate]
    cutpoint: float
    baseline_hazard: list[tuple[float, float]]
    preparation: Preparation
    details: dict[str, int | float | str]
    importance: list[float] | None = None


class _File(_Stored):
    format: Literal[1]
    sigaudit: str
    models: dict[Literal["genes", "clinical", "combined"], _Model] = Field(min_length=1)


@dataclass(frozen=True)
class Signatures:
    """The models of one file: genes alone and, with covariates, clinical alone and both."""

    genes: Signature | None = None
    clinical: Signature | None = None
    combined: Signature | None = None

    def risk(self, patients: Patients | Cohort) -> Floats:
        """The score of the genes alone, or of the only model that there is."""
        model = self.genes or self.combined or self.clinical
        if model is None:
            raise InputError("There is no model to score with.")
        return model.risk(patients)

    def to_json(self) -> str:
        models = {role: _store(getattr(self, role)) for role in ROLES if getattr(self, role)}
        stored = _File.model_validate({"format": 1, "sigaudit": __version__, "models": models})
        return stored.model_dump_json(indent=1) + "\n"

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        path = Path(path)
        write_whole(path.parent, {path.name: self.to_json()}, overwrite=overwrite)


def load_signature(path: str | Path) -> Signatures:
    """Open a `signature.json`."""
    stored = validated(_File, read_json(Path(path)), f"{str(path)!r} is not a valid signature file")
    return Signatures(**{role: _restore(model) for role, model in stored.models.items()})


def _store(signature: Signature) -> _Model:
    clinical = _columns(signature.clinical_block)
    genes = zip(signature.genes, signature.fill, _columns(signature.gene_block), strict=True)
    return _Model(
        genes=[_Gene(gene=gene, fill=fill, **dict(column)) for gene, fill, column in genes],
        covariates=[
            _Covariate(coding=term, columns=clinical[span])
            for term, span in signature.coding.spans()
        ],
        cutpoint=signature.cutpoint,
        baseline_hazard=list(zip(signature.baseline_times, signature.baseline_hazard, strict=True)),
        preparation=signature.preparation,
        details=signature.details,
        importance=None if signature.importance is None else signature.importance.tolist(),
    )


def _restore(model: _Model) -> Signature:
    times, hazard = np.array(model.baseline_hazard).reshape(-1, 2).T
    return Signature(
        genes=tuple(gene.gene for gene in model.genes),
        fill=np.array([gene.fill for gene in model.genes], np.float64),
        gene_block=_block(list(model.genes)),
        coding=ClinicalCoding(tuple(covariate.coding for covariate in model.covariates)),
        clinical_block=_block([column for term in model.covariates for column in term.columns]),
        baseline_times=times,
        baseline_hazard=hazard,
        cutpoint=model.cutpoint,
        preparation=model.preparation,
        details=model.details,
        importance=None if model.importance is None else np.array(model.importance),
    )


def _columns(block: Block) -> list[_Column]:
    rows = zip(block.weights, block.centres, block.sd, block.unbounded.tolist(), strict=True)
    return [_Column(weight=w, centre=c, sd=s, unbounded=u) for w, c, s, u in rows]


def _block(columns: list[_Column]) -> Block:
    return Block(
        weights=np.array([column.weight for column in columns], np.float64),
        centres=np.array([column.centre for column in columns], np.float64),
        sd=np.array([column.sd for column in columns], np.float64),
        unbounded=np.array([column.unbounded for column in columns], np.bool_),
    )
