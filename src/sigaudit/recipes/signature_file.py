"""`signature.json` (docs/outputs.md)."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.groups import GroupMeans
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.terms import Categories, Term
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.recipes.baseline import Baseline, Baselines
from sigaudit.recipes.origin import Estimate, Origin, typical_time
from sigaudit.recipes.private_file import load_private, private_json, private_path
from sigaudit.recipes.signature import Block, Signature
from sigaudit.recipes.training_patients import Band, TrainingPatients
from sigaudit.storage import SIGNATURE_FORMAT, read_json, validated, write_whole
from sigaudit.version import __version__

ROLES = ("genes", "clinical", "combined")
_Role: TypeAlias = Literal["genes", "clinical", "combined"]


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


class _Chances(_Stored):
    shrinkage: Annotated[float, Field(ge=0, le=1)] | None
    baseline_hazard: _Baseline
    group_baselines: dict[str, _Baseline] = Field(default_factory=dict)


class _Model(_Stored):
    genes: list[_Gene]
    covariates: list[_Covariate]
    cutpoint: float
    chances: _Chances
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


class _File(_Stored):
    format: Literal[2]
    sigaudit: str
    models: dict[_Role, _Model] = Field(min_length=1)
    origin: Origin | None = None


class _ModelOfFormat1(_Model):
    """Its baselines were the steps as fitted, and stood beside the other fields."""

    @model_validator(mode="before")
    @classmethod
    def _gather_chances(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        moved = {name: content[name] for name in _Chances.model_fields if name in content}
        rest = {name: value for name, value in content.items() if name not in moved}
        return {**rest, "chances": {**moved, "shrinkage": None}}


class _OriginOfFormat1(_Stored):
    patients: int
    events: int
    bands: tuple[Band, ...] = ()
    audit: dict[str, Estimate] = Field(default_factory=dict)


class _FileOfFormat1(_Stored):
    format: Literal[1]
    sigaudit: str
    models: dict[_Role, _ModelOfFormat1] = Field(min_length=1)
    origin: _OriginOfFormat1 | None = None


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
        """The text of `signature.json`, which holds nothing of a single patient."""
        models = {role: _store(getattr(self, role)) for role in ROLES if getattr(self, role)}
        head = {"format": SIGNATURE_FORMAT, "sigaudit": __version__}
        stored = _File.model_validate({**head, "models": models, "origin": self.main.origin})
        return stored.model_dump_json(indent=1) + "\n"

    def files(self, name: str) -> dict[str, str]:
        """The signature under this name and, if it knows its patients, the private file."""
        files = {name: self.to_json()}
        if private := private_json(self.main):
            files[private_path(Path(name)).name] = private
        return files

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        path = Path(path)
        private = [private_path(path).name]
        files = self.files(path.name)
        write_whole(path.parent, files, overwrite=overwrite, stale=private, private=private)


def load_signature(path: str | Path) -> Signatures:
    """Open a `signature.json`, with the private file beside it if there is one."""
    path = Path(path)
    content = read_json(path, SIGNATURE_FORMAT)
    problem = f"{str(path)!r} is not a valid signature file"
    if content["format"] == 1:
        return _from_format_1(validated(_FileOfFormat1, content, problem))
    stored = validated(_File, content, problem)
    models = {str(role): _restore(model) for role, model in stored.models.items()}
    return _with_origin(models, stored.origin, load_private(path, Signatures(**models).main))


def _from_format_1(stored: _FileOfFormat1) -> Signatures:
    models = {str(role): _restore(model) for role, model in stored.models.items()}
    event_times, origin = Signatures(**models).main.baselines.overall.times, None
    if stored.origin is not None:
        counts = stored.origin.model_dump(exclude={"bands"})
        origin = Origin(**counts, typical_event_time=typical_time(event_times))
    bands = stored.origin.bands if stored.origin else ()
    patients = TrainingPatients(bands=bands, event_times=tuple(event_times.tolist()))
    return _with_origin(models, origin, patients)


def _with_origin(
    models: dict[str, Signature], origin: Origin | None, patients: TrainingPatients | None
) -> Signatures:
    return Signatures(
        **{r: replace(m, origin=origin, training_patients=patients) for r, m in models.items()}
    )


def _store(signature: Signature) -> _Model:
    clinical, baselines = _columns(signature.clinical_block), signature.baselines.rounded()
    genes = zip(signature.genes, signature.fill, _columns(signature.gene_block), strict=True)
    group_means = None
    if signature.group_means is not None:
        group_means = {
            name: [None if np.isnan(mean) else mean for mean in means.tolist()]
            for name, means in signature.group_means.means.items()
        }
    return _Model(
        genes=[_Gene(gene=gene, fill=fill, **dict(column)) for gene, fill, column in genes],
        covariates=[
            _Covariate(coding=term, columns=clinical[span])
            for term, span in signature.coding.spans()
        ],
        cutpoint=_round_cutpoint(signature.cutpoint),
        chances=_Chances(
            shrinkage=signature.shrinkage,
            baseline_hazard=_points(baselines.overall),
            group_baselines={name: _points(own) for name, own in baselines.by_group.items()},
        ),
        preparation=signature.preparation,
        details=signature.details,
        importance=None if signature.importance is None else signature.importance.tolist(),
        group_means=group_means,
    )


def _restore(model: _Model) -> Signature:
    def baseline(points: list[tuple[float, float]]) -> Baseline:
        times, hazard = np.array(points, np.float64).reshape(-1, 2).T
        # Format 1 does not say how many events a step had, so each counts as the fewest.
        events = np.ones(len(times), np.int64) if isinstance(model, _ModelOfFormat1) else None
        return Baseline(times, hazard, events)

    by_group = {name: baseline(points) for name, points in model.chances.group_baselines.items()}
    group_means = None
    if model.group_means is not None:
        group_means = GroupMeans({n: np.array(m, np.float64) for n, m in model.group_means.items()})
    return Signature(
        genes=tuple(gene.gene for gene in model.genes),
        fill=np.array([gene.fill for gene in model.genes], np.float64),
        gene_block=_block(list(model.genes)),
        coding=ClinicalCoding(tuple(covariate.coding for covariate in model.covariates)),
        clinical_block=_block([column for term in model.covariates for column in term.columns]),
        baselines=Baselines(baseline(model.chances.baseline_hazard), by_group),
        cutpoint=model.cutpoint,
        preparation=model.preparation,
        details=model.details,
        importance=None if model.importance is None else np.array(model.importance),
        shrinkage=model.chances.shrinkage,
        group_means=group_means,
    )


def _round_cutpoint(cutpoint: float) -> float:
    """One from format 1 is a patient's very score. Any other is round already."""
    return cutpoint if cutpoint == round(cutpoint, 9) else round(cutpoint, 2)


def _points(baseline: Baseline) -> list[tuple[float, float]]:
    return list(zip(baseline.times, baseline.hazard, strict=True))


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
