"""The best pair of gene clusters: the recipe of Dave and others (2004)."""

from dataclasses import replace
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.cox import UNBOUNDED
from sigaudit.kernels.pairs import pair_likelihoods
from sigaudit.recipes.candidates import Candidates
from sigaudit.recipes.recipe import Nearby, SignatureRecipe
from sigaudit.recipes.signature import Signature
from sigaudit.recipes.training import NO_GENES, Training
from sigaudit.stats.clusters import Cohesion, Linkage, tight_clusters
from sigaudit.stats.cox import maximise
from sigaudit.stats.genes import GeneScreen

Size = Annotated[int, Field(ge=2)]


class Supergenes(SignatureRecipe):
    """The best pair of gene clusters, each averaged into one "supergene".

    Genes that pass a filter are clustered on correlation, those of each sign apart. Every pair of
    cluster averages is fitted with the covariates. The signature's `candidates` holds the clusters
    and pairs that were tried.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> recipe = sa.recipes.Supergenes(z=0.5, smallest=2, largest=5, correlation=0.0)
    >>> len(recipe.fit(cohort).candidates.chosen)
    2
    """

    name: ClassVar[str] = "supergenes"
    z: Annotated[float, Field(ge=0, allow_inf_nan=False)] = Field(
        default=1.5,
        description="The filter: a gene's score test must lie beyond plus or minus this.",
    )
    smallest: Size = Field(default=25, description="The fewest genes in a cluster.")
    largest: Size = Field(default=50, description="The most genes in a cluster.")
    correlation: Annotated[float, Field(ge=-1, le=1)] = Field(
        default=0.5,
        description="The least internal correlation of a cluster, measured as `cohesion` says.",
    )
    linkage: Linkage = Field(
        default="centroid",
        description=(
            "How clusters are joined. 'centroid' goes by the correlation of their mean profiles."
        ),
    )
    cohesion: Cohesion = Field(
        default="merge",
        description=(
            "'merge' takes the lowest correlation at which the cluster or a part of it was "
            "joined. The others take the mean or the minimum over its pairs of genes."
        ),
    )
    nested: bool = Field(
        default=True, description="Also count the clusters that lie inside others."
    )

    @model_validator(mode="after")
    def _sizes_in_order(self) -> Self:
        if self.smallest > self.largest:
            raise ValueError("smallest must not exceed largest")
        return self

    def _refit(
        self, chosen: Signature, training: Training, rng: np.random.Generator
    ) -> Signature | None:
        if chosen.candidates is None:
            return None
        table = training.cohort.patients.table
        clusters = [table.columns(chosen.candidates.clusters[k]) for k in chosen.candidates.chosen]
        return _signature(training, clusters)

    def _build(self, training: Training, rng: np.random.Generator) -> Signature:
        sets = training.outcome.risk_sets("breslow")  # As published.
        z = GeneScreen(training.survey, sets, training.clinical[:, :0]).z()
        clusters: list[Ints] = []
        for genes in (np.flatnonzero(z > self.z), np.flatnonzero(z < -self.z)):
            values, sizes = training.survey.values(genes), (self.smallest, self.largest)
            tight = tight_clusters(
                values, self.linkage, sizes, self.correlation, self.cohesion, nested=self.nested
            )
            clusters += [genes[members] for members in tight]

        pairs = np.column_stack(np.triu_indices(len(clusters), 1))
        logliks = pair_likelihoods(training.clinical, _means(training, clusters), training.sets)
        chi_squared = 2.0 * np.maximum(logliks - training.clinical_fit.loglik, 0.0)
        # With fewer than two clusters there is no pair, and a lone cluster is used alone.
        chosen = tuple(pairs[chi_squared.argmax()].tolist() if len(pairs) else range(len(clusters)))
        training.details["genes_screened_in"] = int((np.abs(z) > self.z).sum())
        training.details["clusters"] = len(clusters)
        names = training.cohort.genes
        named = tuple(tuple(names[gene] for gene in cluster) for cluster in clusters)
        # On two degrees of freedom, the p-value of chi-squared is exp(-chi-squared / 2).
        candidates = Candidates(named, pairs, np.exp(-chi_squared / 2), chosen)
        return replace(_signature(training, [clusters[k] for k in chosen]), candidates=candidates)

    def resized(self, factor: float) -> Self:
        """Make a copy with both limits on a cluster's size multiplied by `factor`."""
        smallest, largest = (max(round(size * factor), 2) for size in (self.smallest, self.largest))
        return self.changed(smallest=smallest, largest=largest)

    def neighbours(self) -> list[Self]:
        sizes = [self.resized(0.8), self.resized(1.2)]
        return [recipe for recipe in sizes if recipe != self] + super().neighbours()

    def _nearby(self) -> Nearby:
        return {
            "z": [max(self.z - 0.25, 0.0), self.z + 0.25],
            "correlation": [
                round(max(self.correlation - 0.1, -1), 6),
                round(min(self.correlation + 0.1, 1), 6),
            ],
            "linkage": ["centroid", "average", "complete"],
            "cohesion": ["merge", "mean"],
            "nested": [True, False],
        }

    def _steps(self) -> str:
        return (
            f"Genes with a Cox score beyond ±{self.z:g} were clustered on correlation "
            f"({self.linkage} linkage), each sign apart. Every {'' if self.nested else 'maximal '}"
            f"cluster of {self.smallest} to {self.largest} genes with a {self.cohesion} "
            f"correlation of at least {self.correlation:g} was averaged, and the pair of averages "
            "with the best Cox model was kept."
        )


def _means(training: Training, clusters: list[Ints]) -> Floats:
    means = np.empty((len(training.outcome), len(clusters)))
    for column, cluster in enumerate(clusters):
        means[:, column] = training.survey.values(cluster).mean(axis=1)
    return means


def _signature(training: Training, clusters: list[Ints]) -> Signature:
    if not clusters:
        return training.cox_signature(NO_GENES)
    fit = maximise(np.hstack((training.clinical, _means(training, clusters))), training.sets)
    genes, width = np.unique(np.concatenate(clusters)), training.coding.width
    shares = np.array([np.isin(genes, cluster) / len(cluster) for cluster in clusters])
    unbounded = fit.status == UNBOUNDED
    return training.signature(
        genes,
        np.append(fit.coef[:width], fit.coef[width:] @ shares),
        np.append(unbounded[:width], unbounded[width:] @ shares > 0),
    )
