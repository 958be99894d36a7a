"""`signature.json` (docs/outputs.md)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.terms import Categories, Term
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.recipes.origin import Origin
from sigaudit.recipes.signature import Block, Signature
from sigaudit.storage import read_json, validated, write_whole
from sigaudit.version import __version__

ROLES = ("genes", "clinical", "combined")


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


def _rising(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if (np.diff(np.array([(0.0, 0.0), *points]), axis=0) < 0).any():
        raise ValueError("its times and hazards must rise from 0")
    return points


_Baseline: TypeAlias = Annotated[list[tuple[float, float]], AfterValidator(_rising)]


class _Column(_Stored):
    weight: float
    centre: float
    sd: Annotated[float, Field(ge=0)]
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
    baseline_hazard: _Baseline
    preparation: Preparation
    details: dict[str, int | float | str]
    importance: list[float] | None = None
    group_baselines: dict[str, _Baseline] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _genes_are_sound(self) -> Self:
        if len({gene.gene for gene in self.genes}) < len(self.genes):
            raise ValueError("a gene is listed twice")
        if self.importance is not None and len(self.importance) != len(self.genes):
            raise ValueError("each gene needs one importance")
        return self


class _File(_Stored):
    format: Literal[1]
    sigaudit: str
    models: dict[Literal["genes", "clinical", "combined"], _Model] = Field(min_length=1)
    origin: Origin | None = None


@dataclass(frozen=True)
class Signatures:
    """The models of one file: genes alone and, with covariates, clinical alone and both."""

    genes: Signature | None = None
    clinical: Signature | None = None
    combined: Signature | None = None

    @classmethod
    def of(cls, model: Signature) -> Self:
        role = "genes" if not model.coding.terms else "combined" if model.genes else "clinical"
        return cls(**{role: model})

    @property
    def main(self) -> Signature:
        """The genes alone, or the only model that there is."""
        model = self.genes or self.combined or self.clinical
        if model is None:
            raise InputError("There is no model to score with.")
        return model

    @property
    def all_genes(self) -> set[str]:
        return {gene for model in (self.genes, self.combined) if model for gene in model.genes}

    @property
    def covariates(self) -> list[str]:
        return [term.name for term in (self.combined or self.clinical or self.main).coding.terms]

    @property
    def categorical(self) -> list[str]:
        terms = (self.combined or self.clinical or self.main).coding.terms
        return [term.name for term in terms if isinstance(term, Categories)]

    def risk(self, patients: Patients | Cohort) -> Floats:
        return self.main.risk(patients)

    def to_json(self) -> str:
        models = {role: _store(getattr(self, role)) for role in ROLES if getattr(self, role)}
        stored = _File.model_validate(
            {"format": 1, "sigaudit": __version__, "models": models, "origin": self.main.origin}
        )
        return stored.model_dump_json(indent=1) + "\n"

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        path = Path(path)
        write_whole(path.parent, {path.name: self.to_json()}, overwrite=overwrite)


def load_signature(path: str | Path) -> Signatures:
    """Open a `signature.json`."""
    stored = validated(_File, read_json(Path(path)), f"{str(path)!r} is not a valid signature file")
    return Signatures(
        **{role: _restore(model, stored.origin) for role, model in stored.models.items()}
    )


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
        group_baselines={
            name: list(zip(*own, strict=True)) for name, own in signature.group_baselines.items()
        },
    )


def _restore(model: _Model, origin: Origin | None) -> Signature:
    times, hazard = _unzipped(model.baseline_hazard)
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
        group_baselines={name: _unzipped(points) for name, points in model.group_baselines.items()},
        origin=origin,
    )


def _unzipped(points: list[tuple[float, float]]) -> tuple[Floats, Floats]:
    times, hazard = np.array(points, np.float64).reshape(-1, 2).T
    return times, hazard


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
