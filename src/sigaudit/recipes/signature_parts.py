"""What a signature holds. Its files are written from this, and `Signature` scores with it."""

from dataclasses import dataclass, field

import numpy as np

from sigaudit.cohort.coding import ClinicalCoding
from sigaudit.cohort.groups import GroupMeans
from sigaudit.cohort.provenance import Preparation
from sigaudit.cohort.values import frozen
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.recipes.baseline import Baselines
from sigaudit.recipes.candidates import Candidates
from sigaudit.recipes.origin import Origin
from sigaudit.recipes.training_patients import TrainingPatients
from sigaudit.stats.cox import weighted_sum

# A megabyte of values. Scored in one piece, a model of all genes would copy the matrix twice.
_CELLS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class Block:
    """Columns of a linear model: the score is the sum of weight × (value - centre).

    Where a column is `unbounded` the data put no limit on its weight. The weight kept still ranks
    patients as the limit would, but is no hazard ratio.
    """

    weights: Floats
    centres: Floats
    sd: Floats
    unbounded: Flags

    def __post_init__(self) -> None:
        for array in vars(self).values():
            frozen(array)

    def score(self, values: Floats) -> Floats:
        step = max(_CELLS_AT_ONCE // max(values.shape[1], 1), 1)
        if len(values) > step:
            return np.concatenate(
                [self.score(values[k : k + step]) for k in range(0, len(values), step)]
            )
        return weighted_sum(values - self.centres, self.weights)


@dataclass(frozen=True, eq=False, repr=False)
class SignatureParts:
    """The fields of a `Signature`, whose docstring describes them."""

    genes: tuple[str, ...]
    fill: Floats
    gene_block: Block
    coding: ClinicalCoding
    clinical_block: Block
    baselines: Baselines
    cutpoint: float
    preparation: Preparation
    details: dict[str, int | float | str] = field(default_factory=dict)
    importance: Floats | None = None
    candidates: Candidates | None = None
    shrinkage: float | None = None
    group_means: GroupMeans | None = None
    gene_offset: float = 0.0
    origin: Origin | None = None
    training_patients: TrainingPatients | None = None
