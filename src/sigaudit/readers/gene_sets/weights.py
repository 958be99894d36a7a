"""Which column of a table weighs the genes, and what its numbers mean."""

import math
from dataclasses import dataclass
from itertools import combinations

from sigaudit.messages import InputError, counted, examples, mention
from sigaudit.readers.gene_sets.cells import is_missing, read_number
from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.headings import COEFFICIENTS, Kind, Scale
from sigaudit.readers.gene_sets.layout import Column
from sigaudit.readers.numbers import NumberStyle

_GLMNET_ZERO = "."
_SINGLE_PRECISION = 1e-6  # Numbers that are printed in full may still differ by this much.
_NAME_THE_WEIGHTS = "head their column 'coefficient' or 'hazard ratio', whichever they are"


@dataclass(frozen=True)
class WeightReader:
    """`columns` are all the table's columns but the one that names the genes."""

    genes: list[str]
    gene_heading: str
    columns: list[Column]
    style: NumberStyle
    source: str

    def read(self, choice: Choice) -> tuple[list[tuple[str, float]], str]:
        """Each gene with its weight, and a sentence that says how they were read."""
        place = choice.find([column.heading.text for column in self.columns])
        column = self._only_column(choice) if place is None else self.columns[place]
        scale, read_as = self._meaning(column, is_chosen=place is not None)
        rivals = [other for other in self.columns if other is not column and _may_weigh(other)]
        pairs, absent = [], []
        for row, (gene, cell) in enumerate(zip(self.genes, column.cells, strict=True)):
            weight = self._weight(cell, scale)
            # With a column for each model, a gap means that the gene is in another model.
            is_elsewhere = any(not is_missing(other.cells[row]) for other in rivals)
            if gene and weight is not None:
                pairs.append((gene, weight))
            elif place is not None and is_missing(cell) and is_elsewhere:
                absent.append(gene)
            else:
                needs = "a ratio above zero" if scale.is_ratio else "a number"
                raise InputError(
                    f"In {self.source}, the row {examples([gene, cell])} has no gene with a usable "
                    f"weight. Give it a name and {needs}, or delete it. If the row is the title "
                    "of another model, keep only one model."
                )
        if absent:
            read_as += (
                f" Left out {counted(len(absent), 'gene')} with no value there: {examples(absent)}."
            )
        return pairs, read_as

    def _only_column(self, choice: Choice) -> Column:
        possible = [column for column in self.columns if _may_weigh(column)]
        named = [column for column in self.columns if column.heading.kind is Kind.WEIGHT]
        # A heading such as "HR 95% CI" may stand over the intervals alone.
        named = [column for column in named if self._numbers(column)] or named
        if named and not any(column.heading.is_terse for column in named):
            possible = [c for c in possible if c.heading.kind is Kind.MODEL]
        else:
            possible = [c for c in possible if c.heading.kind is not Kind.WEIGHT]
        candidates = named + possible
        if not candidates:
            raise self._no_weights(self.columns)
        if len(candidates) == 1:
            return candidates[0]
        headings = [column.heading.text for column in candidates]
        if not any(headings):
            raise InputError(
                f"It is not clear which column of {self.source} weighs the genes, as they have no "
                f"headings. To use weights, {_NAME_THE_WEIGHTS}."
            )
        scales = [column.heading.scale for column in candidates if column.heading.scale]
        if len(scales) < len(candidates) or any(a.is_like(b) for a, b in combinations(scales, 2)):
            problem = f"It is not clear which column of {self.source} weighs the genes"
            raise choice.question(headings, problem)
        # Coefficients come first, as a ratio near 1 keeps few of their digits.
        best, *rest = sorted(candidates, key=_preference)
        for other in rest:
            if gene := self._first_disagreement(best, other):
                raise choice.question(
                    [best.heading.text, other.heading.text],
                    f"Two columns of {self.source} contradict each other, as for {gene!r}",
                    "They may come from different models.",
                )
        return best

    def _meaning(self, column: Column, *, is_chosen: bool) -> tuple[Scale, str]:
        heading = column.heading
        subject = f"The column {heading.text!r} of {self.source}"
        if heading.kind is Kind.WEIGHT and heading.scale and not heading.may_be_exponentiated:
            if heading.is_doubtful and not is_chosen:
                raise InputError(
                    f"{subject} may hold {heading.scale.holds}, but the rest of its heading could "
                    "change that. If it does hold them, confirm with "
                    f"{mention('gene_set', heading.text)}. Or, to use weights, {_NAME_THE_WEIGHTS}."
                )
            return heading.scale, f"{subject} holds {heading.scale.holds}."
        if heading.kind is not Kind.WEIGHT and not _may_weigh(column):
            raise self._no_weights([column])
        # Nothing says what these numbers are. Negative ones are at least no ratios or p-values.
        has_negative = any(number < 0 for number in self._numbers(column))
        if heading.kind is Kind.WEIGHT:
            may_be_coefficients = heading.scale is not None and (
                is_chosen or not heading.is_doubtful
            )
        else:
            may_be_coefficients = is_chosen or heading.kind is Kind.UNNAMED
        if may_be_coefficients and has_negative:
            where = f"The numbers in {self.source}"
            if heading.kind is not Kind.UNNAMED:
                where = f"The numbers under {heading.text!r} in {self.source}"
            return COEFFICIENTS, f"{where} are taken as coefficients, since some are negative."
        if heading.kind is Kind.UNNAMED:
            problem = (
                f"The numbers in {self.source} have no heading, and none is negative. They could "
                "be coefficients, hazard ratios or p-values."
            )
        elif may_be_coefficients:
            problem = f"{subject} has no negative number: it could hold coefficients or ratios."
        else:
            problem = f"{subject} has a heading that does not say what its numbers are."
        raise InputError(f"{problem} If they weigh the genes, {_NAME_THE_WEIGHTS}. {self._as_list}")

    def _no_weights(self, columns: list[Column]) -> InputError:
        headings = examples((column.heading.text for column in columns), 8)
        return InputError(
            f"{self.source} has no weights under {headings}. To use weights, add them and "
            f"{_NAME_THE_WEIGHTS}. {self._as_list}"
        )

    @property
    def _as_list(self) -> str:
        option = f", or give {mention('gene_set', self.gene_heading)}" if self.gene_heading else ""
        return f"To go on without weights, list the genes alone{option}."

    def _numbers(self, column: Column) -> list[float]:
        printed = (read_number(cell, self.style) for cell in column.cells)
        return [number.value for number in printed if number]

    def _weight(self, cell: str, scale: Scale) -> float | None:
        if cell == _GLMNET_ZERO and not scale.is_ratio:
            return 0.0
        number = read_number(cell, self.style)
        if number is None or (scale.is_ratio and number.value <= 0):
            return None
        return scale.weight(number.value)

    def _first_disagreement(self, first: Column, second: Column) -> str | None:
        for row, gene in enumerate(self.genes):
            one, other = self._range(first, row), self._range(second, row)
            if one and other and max(one[0], other[0]) > min(one[1], other[1]) + _SINGLE_PRECISION:
                return gene
        return None

    def _range(self, column: Column, row: int) -> tuple[float, float] | None:
        """The weights that could have been printed as this cell."""
        number, scale = read_number(column.cells[row], self.style), column.heading.scale
        if number is None or scale is None:
            return None
        # Ratios get a whole digit, because authors cut them short as well as round them.
        margin = number.last_digit if scale.is_ratio else number.last_digit / 2
        ends = [number.value - margin, number.value + margin]
        if scale.is_ratio:
            ends = [max(end, math.ulp(0.0)) for end in ends]
        low, high = sorted(map(scale.weight, ends))
        return low, high


def _may_weigh(column: Column) -> bool:
    kinds = (Kind.WEIGHT, Kind.MODEL, Kind.UNKNOWN, Kind.UNNAMED)
    return column.heading.kind in kinds and column.is_numeric


def _preference(column: Column) -> tuple[bool, bool]:
    heading = column.heading
    is_ratio = heading.scale is not None and heading.scale.is_ratio
    return heading.is_doubtful or heading.may_be_exponentiated, is_ratio
