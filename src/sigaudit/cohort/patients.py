"""Patients without their outcome: all that a model sees when it scores them."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sigaudit.cohort.covariates import Covariate, covariate_from_series
from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.values import frozen
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.messages import InputError, counted, examples


@dataclass(frozen=True, eq=False)
class Expression:
    """The matrix, patients × genes, that every subset of a cohort shares. NaN is missing."""

    matrix: Floats
    ids: tuple[str, ...]
    genes: tuple[str, ...]
    preparation: Preparation = Preparation()  # noqa: RUF009

    def __post_init__(self) -> None:
        frozen(self.matrix)

    @cached_property
    def has_missing(self) -> bool:
        return bool(np.isnan(self.matrix.min(initial=0.0)))

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return {gene: column for column, gene in enumerate(self.genes)}

    def columns(self, genes: Sequence[str]) -> Ints:
        absent = [gene for gene in genes if gene not in self._column_of]
        if absent:
            raise InputError(f"The data lack {counted(len(absent), 'gene')}: {examples(absent)}.")
        return np.array([self._column_of[gene] for gene in genes], np.int64)


class Frozen:
    """Attributes are set once; a changed copy is made without validating it again."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed; make a new one.")

    def _replace(self, **changes: object) -> Self:
        changed = copy.copy(self)
        vars(changed).update(changes)
        return changed


class Patients(Frozen):
    """Ids, expression and optional clinical covariates.

    `expression` is patients × genes, as an array or a DataFrame, and is taken on the scale given.
    Text and categorical columns of `clinical` are levels. Two labelled tables are joined by label.
    """

    table: Expression
    rows: Ints
    covariates: tuple[Covariate, ...]

    def __init__(
        self,
        expression: ArrayLike | Expression,
        clinical: pd.DataFrame | Sequence[Covariate] | None = None,
    ) -> None:
        table = expression if isinstance(expression, Expression) else _checked(expression)
        if isinstance(clinical, pd.DataFrame):
            frame = aligned(clinical, labels_of(expression), "clinical")
            names = _unique(frame.columns, "covariate")
            clinical = [covariate_from_series(n, frame.iloc[:, k]) for k, n in enumerate(names)]
        covariates = () if clinical is None else tuple(clinical)
        for covariate in covariates:
            if not isinstance(covariate, Covariate):
                raise InputError("clinical must be a DataFrame, with a column for each covariate.")
            if len(covariate.values) != len(table.ids):
                raise InputError(
                    f"clinical has {len(covariate.values):,} rows, but expression has "
                    f"{len(table.ids):,} patients in its rows."
                )
        vars(self).update(
            table=table, rows=frozen(np.arange(len(table.ids))), covariates=covariates
        )

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"Patients({counted(len(self), 'patient')}, {counted(len(self.genes), 'gene')})"

    @property
    def ids(self) -> list[str]:
        return [self.table.ids[row] for row in self.rows]

    @property
    def genes(self) -> tuple[str, ...]:
        return self.table.genes

    @property
    def expression(self) -> pd.DataFrame:
        """A copy, patients × genes."""
        return pd.DataFrame(self.table.matrix[self.rows], index=self.ids, columns=list(self.genes))

    @property
    def has_all_covariates(self) -> Flags:
        complete = np.ones(len(self), np.bool_)
        for covariate in self.covariates:
            complete &= ~np.isnan(covariate.values)
        return complete

    def take(self, rows: Ints) -> Self:
        covariates = tuple(covariate.take(rows) for covariate in self.covariates)
        return self._replace(rows=frozen(self.rows[rows]), covariates=covariates)

    def without_covariates(self) -> Self:
        return self._replace(covariates=())

    def with_genes(self, genes: Sequence[str]) -> Self:
        table = self.table
        matrix = table.matrix.take(table.columns(genes), axis=1)
        return self._replace(table=Expression(matrix, table.ids, tuple(genes), table.preparation))


def labels_of(*tables: object) -> "pd.Index[Any] | None":
    """The row labels of the first pandas object."""
    return next((t.index for t in tables if isinstance(t, pd.DataFrame | pd.Series)), None)


def aligned(values: Any, labels: "pd.Index[Any] | None", name: str) -> Any:
    """A pandas object in the order of `labels`. Row numbers are matched by position instead."""
    own = labels_of(values)
    if own is None or labels is None or own.equals(labels):
        return values
    own, labels = own.astype(str), labels.astype(str)
    if own.is_unique and labels.isin(own).all():
        return values.iloc[own.get_indexer(labels)]
    numbered = pd.RangeIndex(len(labels)).astype(str)
    if own.equals(numbered) or labels.equals(numbered):
        return values
    unmatched = own[own.duplicated()].union(labels.difference(own))
    raise InputError(f"{name} has no row, or several, for the patients {examples(unmatched)}.")


def _checked(expression: ArrayLike) -> Expression:
    try:
        matrix = np.array(expression, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"expression must hold only numbers: {error}.") from None
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"expression must be patients × genes, but has shape {matrix.shape}.")
    if isinstance(expression, pd.DataFrame):
        ids, genes = _unique(expression.index, "patient"), _unique(expression.columns, "gene")
    else:
        ids = tuple(str(row) for row in range(matrix.shape[0]))
        genes = tuple(str(column) for column in range(matrix.shape[1]))
    if np.isinf(matrix).any():
        row, column = np.argwhere(np.isinf(matrix))[0]
        raise InputError(f"Gene {genes[column]!r} is infinite in patient {ids[row]!r}.")
    return Expression(matrix, ids, genes)


def _unique(labels: Iterable[object], noun: str) -> tuple[str, ...]:
    names = tuple(str(label) for label in labels)
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"Each {noun} needs its own name, but these repeat: {examples(repeated)}.")
    return names
