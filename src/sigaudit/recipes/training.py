"""The training patients as a recipe sees them, and the steps that all recipes share."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from sigaudit.cohort.coding import learn_coding
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.outcome import Outcome, Ties
from sigaudit.cohort.patients import Patients
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.columns import gather
from sigaudit.kernels.cox import UNBOUNDED, Maximum
from sigaudit.recipes.baseline import estimate_baselines
from sigaudit.recipes.signature import Block, Signature
from sigaudit.sampling.folds import stratified_folds
from sigaudit.stats.cox import maximise
from sigaudit.stats.curves import best_cutpoint
from sigaudit.stats.genes import GeneScreen, GeneSurvey, survey_genes

Cutpoint: TypeAlias = Literal["median", "search"]
NO_GENES: Ints = np.empty(0, np.int64)
# Patients with the same outcome are put in order by this many genes, which is ample to tell them
# apart. The values are rounded first, as a filled value's last bits depend on the row order.
_ORDERING_GENES, _ORDERING_DECIMALS = 16, 9
# Standard deviations are taken in strips of genes, to avoid a temporary copy of the whole matrix.
_GENES_AT_ONCE = 1024


class Training:
    """One rebuild's training patients. Nothing here is learnt from any other patient.

    Genes are columns of the cohort's matrix, and a design has the clinical columns, then genes.
    With groups, `cohort` is centred within them, and only `measured` is as it was given.
    """

    def __init__(self, cohort: Cohort, ties: Ties = "efron", cutpoint: Cutpoint = "median") -> None:
        self.measured, self.outcome, self.cutpoint = cohort, cohort.outcome, cutpoint
        self.cohort, self.group_means = cohort.within_groups()
        self.ties, self.sets = ties, cohort.outcome.risk_sets(ties)
        self.coding = learn_coding(cohort.patients.covariates, cohort.outcome)
        self.clinical = self.coding.design(cohort.patients)
        self.details: dict[str, int | float | str] = {}

    @cached_property
    def survey(self) -> GeneSurvey:
        survey = survey_genes(self.cohort.patients)
        self.details["genes_mostly_missing"] = int(survey.mostly_missing.sum())
        self.details["genes_flat"] = int(survey.flat.sum())
        return survey

    def screen(self, *, adjusted: bool) -> GeneScreen:
        return GeneScreen(
            self.survey, self.sets, self.clinical if adjusted else self.clinical[:, :0]
        )

    def design(self, genes: Ints) -> Floats:
        return (
            np.hstack((self.clinical, self.survey.values(genes))) if len(genes) else self.clinical
        )

    def usable_genes(self) -> Ints:
        return np.flatnonzero(self.survey.usable)

    @property
    def room_for_genes(self) -> int:
        """The most genes that leave an unpenalised model with fewer parameters than events."""
        return max(self.outcome.events - self.coding.width - 1, 0)

    @cached_property
    def canonical_order(self) -> Ints:
        """An order of the rows that depends only on their data, and not on how they were given."""
        keys = self.design(self.usable_genes()[:_ORDERING_GENES]).round(_ORDERING_DECIMALS)
        group = () if self.outcome.group is None else (self.outcome.group,)
        return np.lexsort((*keys.T, self.outcome.event, self.outcome.time, *group))

    def shuffled_order(self, rng: np.random.Generator) -> Ints:
        """A random order for the user's code, whose folds may be blocks of consecutive rows."""
        return self.canonical_order[rng.permutation(len(self.outcome))]

    def inner_folds(self, folds: int, rng: np.random.Generator) -> Ints:
        self.outcome.require_events(3, "tuning by cross-validation")
        order, folds = self.canonical_order, min(folds, self.outcome.events)
        fold = np.empty(len(order), np.int64)
        fold[order] = stratified_folds(self.outcome.take(order), folds, rng)
        return fold

    @cached_property
    def clinical_fit(self) -> Maximum:
        return maximise(self.clinical, self.sets)

    def weighted_signature(self, genes: Ints, weights: Floats) -> Signature:
        """Give the genes these weights, and fit the covariates around them."""
        genes, weights = genes[weights != 0], weights[weights != 0]
        fit = self.clinical_fit
        if len(genes) and self.coding.width:
            fit = maximise(self.clinical, self.sets, offset=self.survey.values(genes) @ weights)
        unbounded = np.append(fit.status == UNBOUNDED, np.zeros(len(genes), np.bool_))
        return self.signature(genes, np.append(fit.coef, weights), unbounded)

    def cox_signature(self, genes: Ints) -> Signature:
        """Fit the covariates and these genes in one unpenalised Cox model."""
        fit = maximise(self.design(genes), self.sets)
        return self.signature(genes, fit.coef, fit.status == UNBOUNDED)

    def signature(self, genes: Ints, coef: Floats, unbounded: Flags) -> Signature:
        """Freeze a fit of `design(genes)`. Genes without weight are left out."""
        width = self.coding.width
        kept = coef[width:] != 0
        genes, table = genes[kept], self.cohort.patients.table
        values = self.survey.values(genes) if len(genes) else self.clinical[:, :0]
        gene_block = _block(values, coef[width:][kept], unbounded[width:][kept])
        clinical_block = _block(self.clinical, coef[:width], unbounded[:width])
        risk = gene_block.score(values) + clinical_block.score(self.clinical)
        return Signature(
            genes=tuple(table.genes[gene] for gene in genes),
            fill=self._fill(values),
            gene_block=gene_block,
            coding=self.coding,
            clinical_block=clinical_block,
            baselines=estimate_baselines(risk, self.outcome, self.ties, self.sets),
            cutpoint=learn_cutpoint(risk, self.outcome, self.cutpoint),
            preparation=table.preparation,
            details=dict(self.details),
        )

    def gene_reader(self, genes: Ints) -> Callable[[Patients], Floats]:
        """A function that reads these genes from any patients, by name, and fills as here."""
        names = [self.cohort.genes[gene] for gene in genes]
        fill = self._fill(self.survey.values(genes))
        return lambda new: gather(new.table.matrix, new.rows, new.table.columns(names), fill)

    def _fill(self, values: Floats) -> Floats:
        # Filling with the mean keeps the mean, and filling at the floor keeps the floor.
        at_floor = self.cohort.patients.table.preparation.fill == "floor"
        fill: Floats = values.min(axis=0) if at_floor else values.mean(axis=0)
        return fill


def _block(values: Floats, coef: Floats, unbounded: Flags) -> Block:
    strips = np.array_split(values, values.shape[1] // _GENES_AT_ONCE + 1, axis=1)
    sd = np.concatenate([strip.std(axis=0, ddof=1) for strip in strips])
    return Block(coef.copy(), values.mean(axis=0), sd, unbounded.copy())


def learn_cutpoint(risk: Floats, outcome: Outcome, rule: Cutpoint) -> float:
    return best_cutpoint(risk, outcome) if rule == "search" else float(np.median(risk))


def clinical_model(cohort: Cohort, ties: Ties = "efron") -> Signature:
    return Training(cohort.with_genes(()), ties).cox_signature(NO_GENES)


def strongest(z: Floats, most: int | None, passing: Flags | None = None) -> Ints:
    """Up to `most` of the tested genes that pass, in order from the largest |z| down."""
    magnitudes = np.abs(z)
    genes = np.flatnonzero(~np.isnan(magnitudes) if passing is None else passing)
    if most is not None and 0 < most < len(genes):
        genes = genes[magnitudes[genes] >= np.partition(magnitudes[genes], -most)[-most]]
    return genes[np.argsort(-magnitudes[genes], kind="stable")][:most]
