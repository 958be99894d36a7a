"""Are new patients' covariates in the units and levels that a model was built with?"""

import numpy as np

from sigaudit.cohort.covariates import Covariate, level_key
from sigaudit.cohort.groups import FEWEST_TO_COMPARE
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.terms import Categories, Curve, Grades, Term
from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.messages import InputError, examples, mention
from sigaudit.recipes.signature import Signature

# Past these shares of a cohort, strange values are another coding and not a few odd patients.
_MOST_STRANGE = {Curve: 0.1, Grades: 0.1, Categories: 0.25}
# Distances from the middle of the training quartiles, in units of the gap between them.
_FAR_FOR_MOST_PATIENTS, _FAR_FOR_ANY_PATIENT = 4, 20
_FEWEST_FOR_A_MAJORITY = 5
_SMALLER_UNIT = 3  # The upper quartile is this many times below the training lower one.


def strange_values(model: Signature, patients: Patients) -> tuple[Flags, list[str]]:
    """Who has a value that the model cannot weigh, and which values those are.

    A covariate in another coding would weaken the clinical model, and so flatter the genes. It is
    refused. Among a few patients, one strange value is enough for that.
    """
    covariates = {covariate.name: covariate for covariate in patients.covariates}
    anyone, found = np.zeros(len(patients), np.bool_), []
    for term in model.coding.terms:
        covariate = covariates[term.name]
        term.columns(covariate)  # This refuses text where a number belongs.
        known = np.flatnonzero(~np.isnan(covariate.values))
        if term.width == 0 or len(known) == 0:
            continue
        labels = _labels(covariate, covariate.values[known])
        if isinstance(term, Curve):
            strange = _out_of_range(term, covariate.values[known])
        else:
            keys = set(map(level_key, _levels(term)))
            strange = np.array([level_key(label) not in keys for label in labels], np.bool_)
        if not strange.any():
            continue
        odd = examples(dict.fromkeys(np.array(labels)[strange]))
        text = f"{term.name!r} has {odd} here, but the signature was built with {_usual(term)}."
        if len(known) < FEWEST_TO_COMPARE or strange.mean() > _MOST_STRANGE[type(term)]:
            raise InputError(
                f"{text} Recode it, or use the genes alone with {mention('covariates', None)}."
            )
        anyone[known[strange]] = True
        found.append(text)
    return anyone, found


def _out_of_range(term: Curve, values: Floats) -> Flags:
    low, high = term.quartiles
    distance = np.abs(values - (low + high) / 2) / (high - low)
    if len(values) >= _FEWEST_FOR_A_MAJORITY:
        far = distance > _FAR_FOR_MOST_PATIENTS
        if far.mean() > 0.5:
            return far
    if (
        len(values) >= _FEWEST_FOR_A_MAJORITY
        and 0 < np.quantile(values, 0.75) < low / _SMALLER_UNIT
    ):
        return values < low
    if term.limits is None:  # Format 1 has none.
        return distance > _FAR_FOR_ANY_PATIENT
    return (values < term.limits[0]) | (values > term.limits[1])


def _labels(covariate: Covariate, values: Floats) -> list[str]:
    levels = covariate.levels
    return [f"{value:g}" if levels is None else levels[int(value)] for value in values]


def _levels(term: Grades | Categories) -> list[str]:
    return [f"{v:g}" if isinstance(v, float) else v for group in term.groups for v in group]


def _usual(term: Term) -> str:
    if isinstance(term, Curve):
        return f"quartiles of {term.quartiles[0]:g} and {term.quartiles[1]:g}"
    return examples(_levels(term), 8)
