"""The models of one `signature.json`, and how that file is opened (docs/outputs.md)."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.groups import GroupMeans
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.terms import Categories
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError
from sigaudit.recipes.baseline import Baseline, Baselines
from sigaudit.recipes.origin import Origin, typical_time
from sigaudit.recipes.private_file import load_private
from sigaudit.recipes.signature import Block, Signature
from sigaudit.recipes.signature_format import (
    FileOfFormat1,
    ModelOfFormat1,
    StoredColumn,
    StoredFile,
    StoredModel,
)
from sigaudit.recipes.signature_writing import model_files, models_json, role_of, save_models
from sigaudit.recipes.training_patients import TrainingPatients
from sigaudit.results.by_model import ROLES
from sigaudit.storage import SIGNATURE_FORMAT, read_json, validated


@dataclass(frozen=True)
class Signatures:
    """The models of one audit, or of one `signature.json`.

    Parameters
    ----------
    genes : Signature, optional
        The model of the genes alone.
    clinical : Signature, optional
        The model of the covariates alone.
    combined : Signature, optional
        The model of both.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
    >>> signature.save("signature.json")
    >>> models = sa.load_signature("signature.json")
    >>> models.genes, models.clinical
    (Signature(genes=5, covariates=[]), None)
    """

    genes: Signature | None = None
    clinical: Signature | None = None
    combined: Signature | None = None

    @classmethod
    def of(cls, model: Signature) -> Self:
        """Hold a single model.

        Parameters
        ----------
        model : Signature
            It counts as `genes`, `clinical` or `combined`, by what it uses.

        Returns
        -------
        Signatures

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> from sigaudit.recipes.signature_file import Signatures
        >>> Signatures.of(signature).genes is signature
        True
        """
        return cls(**{role_of(model): model})

    @property
    def main(self) -> Signature:
        """The model of the genes alone or, without one, the combined or the clinical model."""
        model = self.genes or self.combined or self.clinical
        if model is None:
            raise InputError("There is no model to score with.")
        return model

    @property
    def all_genes(self) -> set[str]:
        """The genes that any of the models uses."""
        return {gene for model in (self.genes, self.combined) if model for gene in model.genes}

    @property
    def covariates(self) -> list[str]:
        """The names of the covariates that the models use."""
        return [term.name for term in (self.combined or self.clinical or self.main).coding.terms]

    @property
    def categorical(self) -> list[str]:
        """The names of those covariates that are categories."""
        terms = (self.combined or self.clinical or self.main).coding.terms
        return [term.name for term in terms if isinstance(term, Categories)]

    def risk(self, patients: Patients | Cohort) -> Floats:
        """Score patients with the `main` model.

        Parameters
        ----------
        patients : Patients or Cohort
            The patients to score. Their genes are matched by name.

        Returns
        -------
        ndarray of shape (patients,)
            Higher means higher hazard.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.save("signature.json")
        >>> models = sa.load_signature("signature.json")
        >>> models.risk(cohort).shape
        (80,)
        """
        return self.main.risk(patients)

    def to_json(self) -> str:
        """Give the text of `signature.json`, which holds nothing of a single patient.

        Returns
        -------
        str

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.save("signature.json")
        >>> models = sa.load_signature("signature.json")
        >>> '"cutpoint"' in models.to_json()
        True
        """
        return models_json(self._by_role, self.main)

    def files(self, name: str) -> dict[str, str]:
        """Give the text of the files that `save` would write.

        Parameters
        ----------
        name : str
            The name of the signature's file.

        Returns
        -------
        dict of str
            Each file's text, by its name. There is a private file if the training patients are
            known.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.save("signature.json")
        >>> models = sa.load_signature("signature.json")
        >>> list(models.files("mine.json"))
        ['mine.json', 'mine.private.json']
        """
        return model_files(self._by_role, self.main, name)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a `signature.json` that holds all the models, and its private file.

        Parameters
        ----------
        path : str or Path
            The file to write. The private file goes beside it, with `.private` before `.json`.
        overwrite : bool, default False
            Whether to replace files that are already there.

        Examples
        --------
        >>> cohort = sa.simulate(80, genes=30).cohort
        >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
        >>> signature.save("signature.json")
        >>> models = sa.load_signature("signature.json")
        >>> models.save("signature.json", overwrite=True)
        """
        save_models(self._by_role, self.main, Path(path), overwrite=overwrite)

    @property
    def _by_role(self) -> dict[str, Signature]:
        return {role: getattr(self, role) for role in ROLES if getattr(self, role)}


def load_signature(path: str | Path) -> Signatures:
    """Open a `signature.json`, with the private file beside it if there is one.

    Parameters
    ----------
    path : str or Path
        The file, as an audit or `Signature.save` wrote it. Earlier formats open too.

    Returns
    -------
    Signatures
        Its `genes`, `clinical` and `combined` are each a signature or None.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> signature = sa.recipes.TopGenes(k=5).fit(cohort)
    >>> signature.save("signature.json")
    >>> models = sa.load_signature("signature.json")
    >>> np.allclose(models.genes.risk(cohort), signature.risk(cohort))
    True
    """
    path = Path(path)
    content = read_json(path, SIGNATURE_FORMAT)
    problem = f"{str(path)!r} is not a valid signature file"
    if content["format"] == 1:
        return _from_format_1(validated(FileOfFormat1, content, problem))
    stored = validated(StoredFile, content, problem)
    models = {str(role): _restore(model) for role, model in stored.models.items()}
    return _with_origin(models, stored.origin, load_private(path, Signatures(**models).main))


def _from_format_1(stored: FileOfFormat1) -> Signatures:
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
        **{
            role: replace(model, origin=origin, training_patients=patients)
            for role, model in models.items()
        }
    )


def _restore(model: StoredModel) -> Signature:
    def baseline(points: list[tuple[float, float]]) -> Baseline:
        times, hazard = np.array(points, np.float64).reshape(-1, 2).T
        # Format 1 does not say how many events a step had, so each counts as the fewest.
        events = np.ones(len(times), np.int64) if isinstance(model, ModelOfFormat1) else None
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


def _block(columns: list[StoredColumn]) -> Block:
    return Block(
        weights=np.array([column.weight for column in columns], np.float64),
        centres=np.array([column.centre for column in columns], np.float64),
        sd=np.array([column.sd for column in columns], np.float64),
        unbounded=np.array([column.unbounded for column in columns], np.bool_),
    )
