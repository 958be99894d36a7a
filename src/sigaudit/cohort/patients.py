"""Patients without their outcome: all that a model sees when it scores them."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sigaudit.cohort.alignment import aligned
from sigaudit.cohort.covariates import Covariate, covariate_from_series
from sigaudit.cohort.groups import Groups
from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.values import as_floats, frozen
from sigaudit.kernels.arrays import Flags, Floats, Ints
from sigaudit.kernels.columns import gather
from sigaudit.messages import InputError, counted, examples


@dataclass(frozen=True, eq=False)
class Expression:
    """The matrix, patients × genes, that every subset of a cohort shares. NaN is missing."""

    matrix: Floats
    ids: tuple[str, ...]
    genes: tuple[str, ...]
    preparation: Preparation = Preparation()  # noqa: RUF009
    transform_was_guessed: bool = False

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
    """Ids, expression and any clinical covariates, with no outcome.

    Parameters
    ----------
    expression
        Patients × genes, as an array or a DataFrame. It is taken on the scale given.
    clinical
        A column for each covariate. Text and categorical columns are levels. Labelled tables are
        joined by label.
    group
        Each patient's site or cohort, for a signature that was built within groups.

    Examples
    --------
    >>> sa.Patients(np.eye(3))
    Patients(3 patients, 3 genes)
    """

    table: Expression
    rows: Ints
    covariates: tuple[Covariate, ...]
    groups: Groups | None

    def __init__(
        self,
        expression: ArrayLike | Expression,
        clinical: pd.DataFrame | Sequence[Covariate] | None = None,
        *,
        group: ArrayLike | None = None,
    ) -> None:
        table = expression if isinstance(expression, Expression) else _checked(expression)
        if isinstance(clinical, pd.DataFrame):
            frame = aligned(expression=expression, clinical=clinical)[1]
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
        rows = frozen(np.arange(len(table.ids)))
        vars(self).update(table=table, rows=rows, covariates=covariates, groups=None)
        if group is not None:
            labels = aligned(expression=expression, group=group)[1]
            vars(self).update(groups=self.with_groups(Groups.from_labels(labels)).groups)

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
    def clinical(self) -> pd.DataFrame:
        """A copy of the covariates, with levels as categories."""
        columns = {covariate.name: covariate.to_array() for covariate in self.covariates}
        return pd.DataFrame(columns, index=self.ids)

    @property
    def has_all_covariates(self) -> Flags:
        complete = np.ones(len(self), np.bool_)
        for covariate in self.covariates:
            complete &= ~np.isnan(covariate.values)
        return complete

    def values(self, columns: Ints) -> Floats:
        """Patients × these columns of the matrix, with NaN for what is missing."""
        return gather(self.table.matrix, self.rows, columns, np.full(len(columns), np.nan))

    @property
    def groups_or_one(self) -> Groups:
        """Patients who name no groups are all in one, which is not known."""
        return self.groups or Groups.unknown(len(self))

    def take(self, rows: Ints) -> Self:
        return self._replace(
            rows=frozen(self.rows[rows]),
            covariates=tuple(covariate.take(rows) for covariate in self.covariates),
            groups=None if self.groups is None else self.groups.take(rows),
        )

    def with_groups(self, groups: Groups) -> Self:
        if len(groups.codes) != len(self):
            raise InputError(f"group needs a value for each of the {len(self):,} patients.")
        return self._replace(groups=groups)

    def with_table(self, table: Expression) -> Self:
        """The same patients with other expression, which has a row for each, in their order."""
        return self._replace(table=table, rows=frozen(np.arange(len(self))))

    def without_covariates(self) -> Self:
        return self._replace(covariates=())

    def with_genes(self, genes: Sequence[str]) -> Self:
        table = self.table
        matrix = table.matrix.take(table.columns(genes), axis=1)
        return self._replace(table=replace(table, matrix=matrix, genes=tuple(genes)))


def _checked(expression: ArrayLike) -> Expression:
    matrix = as_floats(expression, "expression")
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
