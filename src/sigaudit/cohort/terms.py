"""The ways in which one covariate becomes columns of a Cox model."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from sigaudit.cohort.covariates import Covariate, level_key
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, examples


class Contrast(NamedTuple):
    """A comparison that a hazard ratio can be quoted for, as weights on the term's columns."""

    label: str
    weights: Floats


def _numbers(covariate: Covariate) -> Floats:
    if covariate.levels is not None:
        raise InputError(
            f"The model takes {covariate.name!r} as a number, but here it holds "
            f"{examples(covariate.levels)}."
        )
    return covariate.values


def _level_form(labels: list[str]) -> str:
    if len(labels) < 2:
        return "left out, since fewer than two levels have enough patients and events"
    return f"levels {', '.join(labels)}"


def _level_contrasts(labels: list[str]) -> list[Contrast]:
    rows = np.eye(len(labels) - 1)
    return [Contrast(f"{b} against {labels[0]}", w) for b, w in zip(labels[1:], rows, strict=True)]


@dataclass(frozen=True)
class Curve:
    """A straight line or, with knots, a restricted cubic spline.

    `limits` are round numbers well outside the training values. A new value beyond them is taken
    for an error, such as another unit.
    """

    name: str
    knots: tuple[float, ...]
    quartiles: tuple[float, float]
    limits: tuple[float, float] | None = None
    kind: Literal["curve"] = "curve"

    @property
    def width(self) -> int:
        return max(1, len(self.knots) - 1)

    @property
    def form(self) -> str:
        knots = ", ".join(f"{knot:.4g}" for knot in self.knots)
        return f"restricted cubic spline, knots at {knots}" if self.knots else "linear"

    def columns(self, covariate: Covariate) -> Floats:
        return self._basis(_numbers(covariate))

    def contrasts(self) -> list[Contrast]:
        low, high = self._basis(np.array(self.quartiles))
        return [Contrast(f"{self.quartiles[1]:.4g} against {self.quartiles[0]:.4g}", high - low)]

    def _basis(self, x: Floats) -> Floats:
        if not self.knots:
            return x[:, None]
        knots = np.array(self.knots)
        cubes = np.maximum(x[:, None] - knots, 0.0) ** 3
        # The last two cubes cancel the curvature beyond the last knot.
        last_share = (knots[-2] - knots[:-2]) / (knots[-1] - knots[-2])
        bends = cubes[:, :-2] - cubes[:, -2:-1] * (1 + last_share) + cubes[:, -1:] * last_share
        return np.column_stack((x, bends / (knots[-1] - knots[0]) ** 2))


@dataclass(frozen=True)
class Grades:
    """Groups of a few whole numbers, the first being the reference. Others count as the nearest."""

    name: str
    groups: tuple[tuple[float, ...], ...]
    kind: Literal["grades"] = "grades"

    @property
    def width(self) -> int:
        return len(self.groups) - 1

    @property
    def form(self) -> str:
        return _level_form(self._labels())

    def columns(self, covariate: Covariate) -> Floats:
        x = _numbers(covariate)[:, None]
        distances = [np.abs(x - np.array(group)).min(axis=1) for group in self.groups]
        indicators = np.eye(len(self.groups))[np.argmin(distances, axis=0), 1:]
        return np.where(np.isnan(x), np.nan, indicators)

    def contrasts(self) -> list[Contrast]:
        return _level_contrasts(self._labels())

    def _labels(self) -> list[str]:
        return [" or ".join(f"{value:g}" for value in group) for group in self.groups]


@dataclass(frozen=True)
class Categories:
    """Groups of levels, the first being the reference.

    A level in no group gets `shares`, the training patients' average over the other groups. That
    way a rare or unseen level is not mistaken for the reference.
    """

    name: str
    groups: tuple[tuple[str, ...], ...]
    shares: tuple[float, ...]
    kind: Literal["categories"] = "categories"

    @property
    def width(self) -> int:
        return len(self.groups) - 1

    @property
    def form(self) -> str:
        others = "; any rarer level gets their average" if self.width else ""
        return _level_form(self._labels()) + others

    def columns(self, covariate: Covariate) -> Floats:
        known = ~np.isnan(covariate.values)
        distinct, position = np.unique(covariate.values[known], return_inverse=True)
        levels = covariate.levels
        labels = [str(value) if levels is None else levels[int(value)] for value in distinct]
        group_of = {level_key(label): g for g, group in enumerate(self.groups) for label in group}
        groups = np.array([group_of.get(level_key(label), -1) for label in labels], np.int64)
        rows = np.vstack((np.eye(len(self.groups))[:, 1:], self.shares))
        out = np.full((len(known), self.width), np.nan)
        out[known] = rows[groups[position]]
        return out

    def contrasts(self) -> list[Contrast]:
        return _level_contrasts(self._labels())

    def _labels(self) -> list[str]:
        return [" or ".join(group) for group in self.groups]


Term: TypeAlias = Curve | Grades | Categories
