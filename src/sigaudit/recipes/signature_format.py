"""The layout of `signature.json`, now and in earlier formats (docs/outputs.md)."""

from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.terms import Term
from sigaudit.recipes.origin import Estimate, Origin
from sigaudit.recipes.training_patients import Band

Role: TypeAlias = Literal["genes", "clinical", "combined"]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


def _rising(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if (np.diff(np.array([(0.0, 0.0), *points]), axis=0) < 0).any():
        raise ValueError("its times and hazards must rise from 0")
    return points


_Baseline: TypeAlias = Annotated[list[tuple[float, float]], AfterValidator(_rising)]


class StoredColumn(_Stored):
    weight: float
    centre: float
    sd: Annotated[float, Field(ge=0)]
    unbounded: bool


class StoredGene(StoredColumn):
    gene: str
    fill: float


class StoredCovariate(_Stored):
    coding: Annotated[Term, Field(discriminator="kind")]
    columns: list[StoredColumn]

    @model_validator(mode="after")
    def _widths_agree(self) -> Self:
        if len(self.columns) != self.coding.width:
            raise ValueError(f"its coding needs {self.coding.width} columns")
        return self


class StoredChances(_Stored):
    shrinkage: Annotated[float, Field(ge=0, le=1)] | None
    baseline_hazard: _Baseline
    group_baselines: dict[str, _Baseline] = Field(default_factory=dict)


class StoredModel(_Stored):
    genes: list[StoredGene]
    covariates: list[StoredCovariate]
    cutpoint: float
    chances: StoredChances
    preparation: Preparation
    details: dict[str, int | float | str]
    importance: list[float] | None = None
    group_means: dict[str, list[float | None]] | None = None

    @model_validator(mode="after")
    def _genes_are_sound(self) -> Self:
        if len({gene.gene for gene in self.genes}) < len(self.genes):
            raise ValueError("a gene is listed twice")
        if self.importance is not None and len(self.importance) != len(self.genes):
            raise ValueError("each gene needs one importance")
        if any(len(means) != len(self.genes) for means in (self.group_means or {}).values()):
            raise ValueError("each gene needs a mean in each group")
        return self


class StoredFile(_Stored):
    format: Literal[2]
    sigaudit: str
    models: dict[Role, StoredModel] = Field(min_length=1)
    origin: Origin | None = None


class ModelOfFormat1(StoredModel):
    """In format 1 the baselines were the steps as fitted, and were not gathered under `chances`."""

    @model_validator(mode="before")
    @classmethod
    def _gather_chances(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        moved = {name: content[name] for name in StoredChances.model_fields if name in content}
        rest = {name: value for name, value in content.items() if name not in moved}
        return {**rest, "chances": {**moved, "shrinkage": None}}


class _OriginOfFormat1(_Stored):
    patients: int
    events: int
    bands: tuple[Band, ...] = ()
    audit: dict[str, Estimate] = Field(default_factory=dict)


class FileOfFormat1(_Stored):
    format: Literal[1]
    sigaudit: str
    models: dict[Role, ModelOfFormat1] = Field(min_length=1)
    origin: _OriginOfFormat1 | None = None
