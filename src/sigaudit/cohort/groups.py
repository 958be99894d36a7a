"""Sites or cohorts, and expression measured from the mean of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sigaudit.cohort.covariates import level_key
from sigaudit.cohort.values import as_cells, frozen
from sigaudit.kernels.arrays import Floats, Ints
from sigaudit.kernels.columns import centre_within_groups
from sigaudit.messages import InputError, examples

# The mean of fewer patients says more about them than about their platform.
FEWEST_TO_COMPARE = 20


@dataclass(frozen=True, eq=False)
class Groups:
    """Each patient's group, as a position in `names`. The name None is for those not known."""

    codes: Ints
    names: tuple[str | None, ...]

    @classmethod
    def from_labels(cls, labels: ArrayLike | Sequence[str | None]) -> Self:
        """Spellings such as 'Leeds' and 'leeds ' are one group."""
        cells = as_cells(np.asarray(labels, object))
        spellings = {level_key(cell): cell for cell in sorted(filter(None, set(cells)))[::-1]}
        code_of = {key: code for code, key in enumerate(sorted(spellings))}
        codes = [len(code_of) if cell is None else code_of[level_key(cell)] for cell in cells]
        names: list[str | None] = [spellings[key] for key in code_of]
        if None in cells:
            names.append(None)
        return cls(frozen(np.array(codes, np.int64)), tuple(names))

    @classmethod
    def unknown(cls, patients: int) -> Self:
        return cls(np.zeros(patients, np.int64), (None,))

    def take(self, rows: Ints) -> Self:
        return replace(self, codes=self.codes[rows])

    def members(self) -> list[tuple[str | None, Ints]]:
        """The name and the rows of each group that has any patient."""
        codes = np.unique(self.codes).tolist()
        return [(self.names[code], np.flatnonzero(self.codes == code)) for code in codes]


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """The mean of each gene in each group's training patients. NaN where none had a value.

    `cohort_groups` are all those of the cohort that the training patients came from.
    """

    means: dict[str, Floats]
    cohort_groups: tuple[str, ...] = ()

    @cached_property
    def _by_key(self) -> dict[str, Floats]:
        return {level_key(name): means for name, means in self.means.items()}

    def of(self, group: str | None) -> Floats | None:
        return None if group is None else self._by_key.get(level_key(group))

    def of_genes(self, columns: Ints) -> Self:
        return replace(self, means={name: means[columns] for name, means in self.means.items()})

    def subtract_from(self, values: Floats, groups: Groups) -> None:
        """Centre patients × genes in place. A group that is new is centred on its own patients."""
        for name, rows in groups.members():
            means = self.of(name)
            if means is None:
                # A fold may hold out all of a tiny group, and must still be scored.
                if len(rows) < FEWEST_TO_COMPARE and name not in self.cohort_groups:
                    raise InputError(
                        "The model measures each gene from its mean in the patient's group, and "
                        f"knows the groups {examples(self.means, 8)}. Name these patients' groups, "
                        f"as in Patients(X, group=...), or give {FEWEST_TO_COMPARE} or more of "
                        "each new one."
                    )
                values[rows] = centre_within_groups(values, rows, np.zeros_like(rows), 1)[0]
            else:
                values[rows] -= means
